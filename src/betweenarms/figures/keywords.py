"""A figure's options, shown one by one in its function's signature."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from betweenarms.signatures import signature
from betweenarms.style.options import FigureOptions

_Function = TypeVar("_Function", bound=Callable[..., object])


def shows_options(options: type[FigureOptions]) -> Callable[[_Function], _Function]:
    """Make `help()` and `inspect.signature` show each option and its default, in place of `**options`."""

    def spell_out(function: _Function) -> _Function:
        written = inspect.signature(function)
        named = [key for key in written.parameters.values() if key.kind is not key.VAR_KEYWORD]
        vars(function)["__signature__"] = written.replace(
            parameters=[*named, *signature(options).parameters.values()]
        )
        return function

    return spell_out
