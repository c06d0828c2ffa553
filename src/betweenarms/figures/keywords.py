"""A figure's options, shown in its function's signature and help."""

import inspect
import textwrap
from collections.abc import Callable
from typing import TypeVar, get_args

from betweenarms.style.options import FigureOptions

_Function = TypeVar("_Function", bound=Callable[..., object])


def shows_options(options: type[FigureOptions]) -> Callable[[_Function], _Function]:
    """Spell out a function's `**options: Unpack[...]`, with each option's default and meaning.

    The meanings go in its docstring, after the Parameters.
    """

    def spell_out(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *named, unpacked = signature.parameters.values()
        (keywords,) = get_args(unpacked.annotation)
        meanings = "Other Parameters\n----------------\n"
        for name, field in options.model_fields.items():
            default = field.get_default(call_default_factory=True)
            annotation = keywords.__annotations__[name]
            named.append(
                inspect.Parameter(name, unpacked.KEYWORD_ONLY, default=default, annotation=annotation)
            )
            meanings += f"{name}\n{textwrap.indent(field.description or '', '    ')}\n"
        before, returns, after = (inspect.getdoc(function) or "").partition("Returns\n---")
        function.__doc__ = f"{before}{meanings}\n{returns}{after}"
        vars(function)["__signature__"] = signature.replace(parameters=named)
        return function

    return spell_out
