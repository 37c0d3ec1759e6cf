"""Runs jobs that share nothing on several cores, where that is safe."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from multiprocessing.connection import Connection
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
    )


def on_cores(jobs: Sequence[Job[T]], progress: Progress, meanwhile: Job[object] | None = None) -> list[T]:
    """As `in_forks` where that is safe and of use, and else one after the other."""
    every = [*jobs, *filter(None, [meanwhile])]
    if len(every) > 1 and can_fork():
        return in_forks(jobs, progress, meanwhile or id)
    return cast(list[T], [job(part) for job, part in progress.each(every)][: len(jobs)])


def in_forks(jobs: Sequence[Job[T]], progress: Progress, meanwhile: Callable[[Progress], object]) -> list[T]:
    """The jobs run in copies of this process, one for each core, so only their results come back.

    `meanwhile` runs here.
    """
    count = min(len(os.sched_getaffinity(0)), len(jobs), _MOST_AT_ONCE)
    with ExitStack() as stack:
        pipes, shares = [_start(jobs[first::count], stack) for first in range(count)], []
        meanwhile(progress.part(0, 0.5))
        for pipe, part in progress.part(0.5, 1).each(pipes):
            while not pipe.poll(POLL_S):
                part.check()
            try:
                shares.append(pipe.recv())
            except EOFError:
                message = tr(
                    "The system ended the work, most likely for lack of memory. Close other programs, or "
                    "choose a smaller area."
                )
                raise InputError(message) from None
            if isinstance(shares[-1], Exception):
                raise shares[-1]
    return [shares[at % count][at // count] for at in range(len(jobs))]


def _start(jobs: Sequence[Job[T]], stack: ExitStack) -> Connection:
    reader, writer = multiprocessing.Pipe(duplex=False)

    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
        reader.close()
        try:
            writer.send([job(UNWATCHED) for job in jobs])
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
