"""Writes the stub from which editors and type checkers learn each public name and its keywords.

A key accepts more than it keeps: `adjust="age"` is kept as a tuple. The classes declare what is kept, so that
our own code is checked strictly, and the stub gives each a constructor that declares what is accepted.
"""

import inspect
import re
from pathlib import Path
from textwrap import indent

from betweenarms import api
from betweenarms.signatures import accepted_type
from betweenarms.spec import Spec

PATH = Path(__file__).parents[2] / "src/betweenarms/__init__.pyi"
_OPENING = """\
# Written by `python docs/hooks/regenerate.py`. To change it, change a key or api.py and run that again.

from collections.abc import Iterable, Mapping
from datetime import date
from os import PathLike
from typing import Any, Literal

from betweenarms import api
"""


def current():
    """Return the text that the stub should have."""
    public = {name: getattr(api, name) for name in api.__all__}
    specs = [name for name, value in public.items() if inspect.isclass(value) and issubclass(value, Spec)]
    others = [name for name in public if name not in (*specs, "demo_trial")]
    imports = [f"from betweenarms.api import {name} as {name}" for name in others]
    names = "".join(f'    "{name}",\n' for name in public)
    classes = [_class(name, specs) for name in specs]
    # It is declared again so that it returns the stub's own Trial, which users' annotations name.
    demo = f'def demo_trial() -> Trial:\n    """{api.demo_trial.__doc__}"""\n'
    return "\n".join([_OPENING, *imports, "", "__version__: str", f"__all__ = [\n{names}]\n", *classes, demo])


def _class(name, specs):
    spec, parameters = getattr(api, name), ["self"]
    for key in inspect.signature(spec).parameters.values():
        if key.kind is key.KEYWORD_ONLY and "*" not in parameters:
            parameters.append("*")
        accepted = re.sub(rf"\b({'|'.join(specs)})\b", r"api.\1", accepted_type(spec.model_fields[key.name]))
        parameters.append(f"{key.name}: {accepted}{_default(key)}")
    listed = "".join(f"    {parameter},\n" for parameter in parameters)
    body = f'r"""{spec.__doc__}\n"""\n\ndef __init__(\n{listed}) -> None: ...\n'
    return f"class {name}(api.{name}):\n{indent(body, '    ')}"


def _default(key):
    if key.default is key.empty:
        return ""
    return f" = {key.default!r}" if isinstance(key.default, str | int | float | None) else " = ..."
