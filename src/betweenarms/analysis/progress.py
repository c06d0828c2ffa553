"""How long work deep in an analysis tells a progress bar that it is under way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_LISTENER: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


@contextmanager
def announcing_to(listener: Callable[[str], None]) -> Iterator[None]:
    """Pass every step that is announced within this block to a listener."""
    token = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(token)


def announce(step: str) -> None:
    """Name the step that is under way, if anyone is listening."""
    if listener := _LISTENER.get():
        listener(step)
