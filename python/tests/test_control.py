"""Stopping work, following it, and doing it beside other threads and processes."""

import _thread
import io
import logging
import multiprocessing
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tqdm import tqdm

import nqueens


def find_in_a_hard_puzzle(**arguments):
    # With seven free squares a row, it is on the edge of having a solution.
    n, rng = 150, random.Random(0)
    blocked = [(row, column) for row in range(n) for column in range(n) if rng.random() > 7 / n]
    return nqueens.find(n, blocked=blocked, **arguments)


# None of these ends for a long time.
ENDLESS = {
    "count": lambda **arguments: nqueens.count(26, **arguments),
    "solutions": lambda **arguments: nqueens.solutions(28, skip=10**16, limit=1, **arguments),
    "batches": lambda **arguments: next(nqueens.batches(28, skip=10**16, **arguments)),
    "sample": lambda **arguments: nqueens.sample(26, 1, method="exact", **arguments),
    "rank": lambda **arguments: nqueens.rank(nqueens.find(28), **arguments),
    "puzzles": lambda **arguments: nqueens.puzzles(500, 1000, **arguments),
    "check": lambda **arguments: nqueens.check(np.broadcast_to(nqueens.find(8).columns, (10**9, 8)), **arguments),
    "find": find_in_a_hard_puzzle,
}


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_interrupts(name):
    # The timer runs only if the call has released the GIL.
    timer = threading.Timer(0.3, _thread.interrupt_main)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            ENDLESS[name](time_limit=60)
    finally:
        timer.cancel()


@pytest.mark.parametrize("name", ENDLESS)
def test_the_time_limit_raises(name):
    with pytest.raises(TimeoutError):
        ENDLESS[name](time_limit=0.1)


def test_a_stopped_iterator_never_looks_whole():
    batches = nqueens.batches(20, time_limit=0.2)
    with pytest.raises(TimeoutError):
        sum(map(len, batches))
    with pytest.raises(RuntimeError, match="stopped before its end"):
        next(batches)


def test_a_count_that_its_callback_stops_resumes_from_its_ledger(tmp_path):
    def fail(_):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        nqueens.count(18, ledger=tmp_path / "ledger", progress=fail, threads=1)
    assert nqueens.count(18, ledger=tmp_path / "ledger") == 666090624


@pytest.mark.parametrize(
    "call",
    [
        lambda progress: nqueens.count(8, progress=progress),
        lambda progress: nqueens.count(17, progress=progress),
        lambda progress: nqueens.solutions(14, skip=1000, progress=progress),
        lambda progress: list(nqueens.batches(13, progress=progress)),
        lambda progress: nqueens.sample(40, 100, progress=progress),
        lambda progress: nqueens.check(nqueens.solutions(14), progress=progress),
        lambda progress: nqueens.rank(nqueens.find(14), progress=progress),
    ],
)
def test_progress_fills_a_tqdm_bar(call):
    with tqdm(total=100, file=io.StringIO()) as bar:
        call(bar.update)
    assert bar.n == 100


def test_notes_are_logged(caplog):
    with caplog.at_level(logging.INFO, "nqueens"):
        drawn = nqueens.sample(40, 2)
    assert "uniform only in the limit" in caplog.text
    seed = next(int(message.split()[-1]) for message in caplog.messages if "seed" in message)
    assert np.array_equal(nqueens.sample(40, 2, seed), drawn)


def test_threads_may_call_at_once():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(nqueens.count, [13, 8, 12, 14])) == [73712, 92, 14200, 365596]


@pytest.mark.parametrize("start", multiprocessing.get_all_start_methods())
def test_workers_of_multiprocessing(start):
    # Its workers are alive when the process forks.
    running = nqueens.batches(20)
    next(running)
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map_async(nqueens.count, [13, 14]).get(60) == [73712, 365596]
        assert pool.apply_async(nqueens.solutions, [12]).get(60).shape == (14200, 12)
        assert pool.apply_async(nqueens.find, [nqueens.Board(8, "b4")]).get(60).flaw is None


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_a_child_that_was_forked_during_a_count_does_not_keep_its_ledger(tmp_path):
    child = multiprocessing.get_context("fork").Process(target=time.sleep, args=[60])

    def fork_once(_):
        if child.pid is None:
            child.start()

    try:
        assert nqueens.count(19, ledger=tmp_path / "ledger", progress=fork_once) == 4968057848
        assert child.is_alive()
        assert nqueens.count(19, ledger=tmp_path / "ledger") == 4968057848
    finally:
        child.kill()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
def test_an_iterator_refuses_to_wait_for_workers_that_a_fork_left_behind():
    def take_one():
        with pytest.raises(RuntimeError, match="fork"):
            next(running)

    running = nqueens.batches(20, time_limit=60)
    child = multiprocessing.get_context("fork").Process(target=take_one)
    child.start()
    child.join()
    assert child.exitcode == 0
