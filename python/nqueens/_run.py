"""Waits for the library's work, and meanwhile attends to Ctrl-C, the time limit and the progress callback."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterator
from numbers import Real
from typing import TYPE_CHECKING, TypeVar

from ._arguments import optional_whole

if TYPE_CHECKING:
    from ._native import Job

Result = TypeVar("Result")
Progress = Callable[[int], object] | None

MOST_THREADS = 4096
SECONDS_BETWEEN_POLLS = 0.05
SECONDS_TO_STOP = 0.7

logger = logging.getLogger("nqueens")


class Run:
    """The threads, time limit and progress of one call, which may do several jobs."""

    __slots__ = ("_deadline", "_percent", "_progress", "threads")

    def __init__(self, threads: int | None, time_limit: float | None, progress: Progress) -> None:
        if time_limit is not None and not isinstance(time_limit, Real):
            raise TypeError(f"time_limit must be a number of seconds, not {type(time_limit).__name__}")
        if time_limit is not None and not time_limit >= 0:
            raise ValueError(f"time_limit must be 0 or more, not {time_limit}")
        if progress is not None and not callable(progress):
            raise TypeError("progress must be a function, such as the update method of tqdm(total=100)")
        self.threads = optional_whole("threads", threads, MOST_THREADS, least=1)
        self._deadline = math.inf if time_limit is None else time.monotonic() + time_limit
        self._progress = progress
        self._percent = 0

    def check_time(self) -> None:
        if time.monotonic() >= self._deadline:
            raise TimeoutError("the time limit came before the work was done")

    def advance(self, done: float) -> None:
        """Reports that this share of the work is done."""
        step = int(100 * done) - self._percent
        if step > 0 and self._progress is not None:
            self._percent += step
            self._progress(step)

    def only_result(self, job: "Job[Result]", *, shows_progress: bool = True) -> Result | None:
        """The result of a job that has one or none."""
        results = list(Results(job, self, shows_progress=shows_progress))
        return results[0] if results else None


class Results(Iterator[Result]):
    """The results of a job. Any exception stops the job.

    A generator would end quietly when it is asked again after an exception, and so pass a cut list off as a whole one.
    """

    def __init__(self, job: "Job[Result]", run: Run, *, shows_progress: bool = True) -> None:
        self._job, self._run, self._shows_progress = job, run, shows_progress
        self._process = os.getpid()
        self._has_ended = self._is_stopped = False

    def __next__(self) -> Result:
        if self._has_ended:
            raise StopIteration
        if self._is_stopped:
            raise RuntimeError("this iterator was stopped before its end")
        if self._process != os.getpid():
            raise RuntimeError("an iterator does not survive a fork; make it in the process that uses it")
        try:
            result = self._wait()
        except BaseException:
            self.close()
            raise
        if result is None:
            raise StopIteration
        return result

    def close(self) -> None:
        """Stops the work."""
        self._is_stopped = True
        self._job.stop(SECONDS_TO_STOP)

    def _wait(self) -> Result | None:
        """The next result, or None at the end."""
        result = None
        while result is None and not self._has_ended:
            self._run.check_time()
            try:
                result = self._job.poll(SECONDS_BETWEEN_POLLS)
            except StopIteration:
                self._has_ended = True
            done, notes = self._job.reports()
            for note in notes:
                logger.info("%s", note)
            if self._shows_progress:
                self._run.advance(1 if self._has_ended else min(done, 0.99))
        return result
