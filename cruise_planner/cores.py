"""Runs jobs that share nothing on several cores, where that is safe."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from multiprocessing.connection import Connection
from tempfile import TemporaryFile
from typing import TypeVar, cast

from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import POLL_S, UNWATCHED, Progress

T = TypeVar("T")
Job = Callable[[Progress], T]

_MOST_AT_ONCE = 4  # each takes some 40 MB of its own


def can_fork() -> bool:
    """A forked copy has only the thread that made it, so a lock that another held would never open."""
    return (
        sys.platform == "linux"
        and len(os.sched_getaffinity(0)) > 1
        and threading.active_count() == 1
        and "qgis.core" not in sys.modules
        and multiprocessing.parent_process() is None
        and not multiprocessing.active_children()  # the cores are taken
    )


def on_cores(jobs: Sequence[Job[T]], progress: Progress, meanwhile: Job[object] | None = None) -> list[T]:
    """As `in_forks` where that is safe and of use, and else one after the other."""
    every = [*jobs, *filter(None, [meanwhile])]
    if len(every) > 1 and can_fork():
        return in_forks(jobs, progress, meanwhile or id)
    return cast(list[T], [job(part) for job, part in progress.each(every)][: len(jobs)])


def in_forks(jobs: Sequence[Job[T]], progress: Progress, meanwhile: Callable[[Progress], object]) -> list[T]:
    """A process for each core takes the next job whenever it is free. This one runs `meanwhile` first.

    The others are copies of it, so only the results of their jobs come back.
    """
    copies = min(len(os.sched_getaffinity(0)) - 1, _MOST_AT_ONCE - 1, len(jobs))
    with ExitStack() as stack:
        # Forks share a file's position, which makes it a counter that needs no lock.
        counter = stack.enter_context(TemporaryFile()).fileno()

        def take_jobs(progress: Progress) -> dict[int, T]:
            results = {}
            while (at := os.lseek(counter, 1, os.SEEK_CUR) - 1) < len(jobs):
                results[at] = jobs[at](progress.part(at / len(jobs), (at + 1) / len(jobs)))
            return results

        pipes = [_start(take_jobs, stack) for _ in range(copies)]
        meanwhile(progress.part(0, 0.25))
        results = take_jobs(progress.part(0.25, 1))
        for pipe in pipes:
            while not pipe.poll(POLL_S):
                progress.check()
            try:
                share = pipe.recv()
            except EOFError:
                message = tr(
                    "The system ended the work, most likely for lack of memory. Close other programs, or "
                    "choose a smaller area."
                )
                raise InputError(message) from None
            if isinstance(share, Exception):
                raise share
            results |= share
    return [results[at] for at in range(len(jobs))]


def _start(job: Job[T], stack: ExitStack) -> Connection:
    reader, writer = multiprocessing.Pipe(duplex=False)

    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
        reader.close()
        try:
            writer.send(job(UNWATCHED))
        except BrokenPipeError:
            pass  # the parent is gone
        except Exception as error:
            writer.send(error)

    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    process.start()
    writer.close()
    for end in (process.join, process.kill, reader.close):
        stack.callback(end)
    return reader
