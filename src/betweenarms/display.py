"""Short forms of objects, for a console."""

import reprlib
from collections.abc import Mapping


class _Abridged(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxstring, self.maxother = 80, 200

    def repr_instance(self, value: object, level: int) -> str:
        # Arrays and data frames are long, and may hold patients' values.
        if shape := getattr(value, "shape", None):
            return f"<{type(value).__name__} of {' × '.join(map(str, shape))}>"
        return super().repr_instance(value, level)


def short_repr(instance: object, attributes: Mapping[str, object]) -> str:
    """Write an object as a call of its class, with long values cut short."""
    keywords = (f"{name}={_Abridged().repr(value)}" for name, value in attributes.items())
    return f"{type(instance).__name__}({', '.join(keywords)})"
