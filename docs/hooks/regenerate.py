"""Rewrites the files that are generated from the keys' definitions. Run it after changing a key."""

import plan_reference
import type_stub


def generated():
    """Return each generated file with the text that it should have."""
    return {plan_reference.PAGE: plan_reference.current(), type_stub.PATH: type_stub.current()}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
