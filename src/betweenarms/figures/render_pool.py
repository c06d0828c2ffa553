"""Painting in another process, which imports matplotlib while this one reads and analyses the data."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing import parent_process
from signal import SIG_IGN, SIGINT, signal
from threading import Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from betweenarms.figures.layout.page import Page


@contextmanager
def render_pool() -> Iterator[Executor | None]:
    """Give a process to paint in, or None if the system cannot start one."""
    pool: Executor | None
    with ExitStack() as stack:
        try:
            pool = ProcessPoolExecutor(1, initializer=_start)
            stack.callback(pool.shutdown, cancel_futures=True)
            pool.submit(_warm_up)
        except (OSError, NotImplementedError):
            pool = None
        yield pool


def start(page: "Page", executor: Executor | None) -> Callable[[], str]:
    """Start painting a page, and give a function that waits for its SVG.

    The other process only saves time, so if it has died the page is painted in this one.
    """
    painting = None
    with suppress(BrokenExecutor):
        painting = executor.submit(svg, page) if executor else None

    @cache
    def finished() -> str:
        with suppress(BrokenExecutor):
            if painting:
                return painting.result()
        return svg(page)

    return finished


def svg(page: "Page") -> str:
    from betweenarms.figures import paint

    return paint.svg(page)


def _warm_up() -> None:
    import_module("betweenarms.figures.paint")


def _start() -> None:
    """Leave Ctrl-C to the main process, and end this one if that one is killed."""
    signal(SIGINT, SIG_IGN)
    Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
