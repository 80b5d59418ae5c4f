"""Marking many submissions on all cores."""

import itertools
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass

from kmeans_grader.course.folder import Assignment
from kmeans_grader.errors import CourseError, Held
from kmeans_grader.grading.marking import Result, TooBusy, mark
from kmeans_grader.submission.intake import Listing, take_in


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    student: str
    listing: Listing
    fingerprint: str


# Workers are forked, and so inherit this with the masters already read and the tests warm.
_work: tuple[list[Job], socket.socket]


@contextmanager
def marking(
    jobs: list[Job], forkserver: socket.socket, count: int
) -> Iterator[Iterator[tuple[Job, Result]]]:
    """Results as they come. Leaving the block ends the workers at once."""
    global _work
    _work = jobs, forkserver
    count = min(count, len(jobs))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _prepare_worker)
    numbers = iter(range(len(jobs)))
    # Only a few are queued at a time, so that results never pile up in memory.
    running = {pool.submit(_mark, n): n for n in itertools.islice(numbers, 3 * count)}

    def results() -> Iterator[tuple[Job, Result]]:
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield jobs[running.pop(future)], future.result()
                running.update({pool.submit(_mark, n): n for n in itertools.islice(numbers, 1)})

    try:
        yield results()
    except BrokenProcessPool:
        raise CourseError("A grading process was killed. Run this again to carry on.") from None
    finally:
        if running:
            for worker in multiprocessing.active_children():
                worker.kill()
        # A worker killed while sending leaves half a message, on which the pool would wait.
        pool.shutdown(wait=not running, cancel_futures=True)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_grader, daemon=True).start()


def _end_with_grader() -> None:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
    if grader := multiprocessing.parent_process():
        grader.join()
    os._exit(1)


def _mark(number: int) -> Result:
    jobs, forkserver = _work
    job = jobs[number]
    try:
        return mark(take_in(job.listing, job.assignment), job.assignment, forkserver)
    except Held as held:
        return Result(str(held), retry=isinstance(held, TooBusy))
    except CourseError:
        raise
    except Exception as error:
        # Whatever one submission does, the rest of the class is graded.
        return Result(f"The grader failed on it ({type(error).__name__}: {error!s:.200}).", True)
