"""Times the package beside the program, and how soon Ctrl-C takes effect. Usage: speed.py PROGRAM"""

import os
import signal
import subprocess
import sys
import threading
import time
import timeit
from collections.abc import Callable
from functools import partial

import nqueens

ROUNDS = 7
SECONDS_BEFORE_SIGNAL = 1.0


def compare_with_program(program: str, threads: int) -> None:
    def list_into_pipe() -> None:
        command = '"$0" list 16 --format bytes --threads "$1" | cat > /dev/null'
        subprocess.run(["bash", "-o", "pipefail", "-c", command, program, str(threads)], check=True)

    def list_into_array() -> None:
        assert len(nqueens.solutions(16, threads=threads)) == 14_772_512

    rounds = [[timeit.timeit(work, number=1) for work in (list_into_array, list_into_pipe)] for _ in range(ROUNDS)]
    array, pipe = map(min, zip(*rounds, strict=True))
    print(f"solutions(16), {threads} thread(s): {array:.3f} s; the program {pipe:.3f} s; ratio {array / pipe:.2f}")


def time_small_count() -> None:
    calls = 10_000
    seconds = min(timeit.repeat(partial(nqueens.count, 8), number=calls, repeat=ROUNDS)) / calls
    print(f"count(8): {1e6 * seconds:.1f} microseconds")


def time_interrupt(name: str, work: Callable[[], object]) -> None:
    threading.Timer(SECONDS_BEFORE_SIGNAL, os.kill, [os.getpid(), signal.SIGINT]).start()
    began = time.monotonic()
    try:
        work()
    except KeyboardInterrupt:
        print(f"Ctrl-C in {name}: {time.monotonic() - began - SECONDS_BEFORE_SIGNAL:.2f} s")
    else:
        sys.exit(f"{name} ended before it was interrupted")


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for threads in sorted({1, os.cpu_count() or 1}):
        compare_with_program(sys.argv[1], threads)
    time_small_count()
    time_interrupt("count(30)", partial(nqueens.count, 30))
    time_interrupt("sample(10000, 100)", partial(nqueens.sample, 10_000, 100))
    time_interrupt("a waiting iterator", lambda: next(nqueens.batches(28, skip=10**16)))


if __name__ == "__main__":
    main()
