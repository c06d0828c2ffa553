"""Reads a sampler's delimited text, which may have comment lines, warm-up draws, or a single column."""

import re

import pandas as pd

from betweenarms.data.dataset import Dataset
from betweenarms.data.formats import delimited
from betweenarms.encoding import decoded
from betweenarms.errors import InputError

_COMMENT = re.compile(r'\s*"?#(?![A-Z][A-Z/0]+[!?]?([,;\t|"]|$))')
"""The start of a comment, as against a spreadsheet's error in the first cell, such as #DIV/0!."""
_WITH_DRAWS = ("sample", "generate_quantities", "laplace", "pathfinder")
"""The methods of CmdStan for which every row of the output is a draw."""


def read(content: bytes, source: str) -> Dataset:
    lines = dict(enumerate(decoded(content, source)[0].splitlines(), 1))
    comments = {number: line for number, line in lines.items() if _COMMENT.match(line)}
    filled = [number for number, line in lines.items() if number not in comments and line.strip()]
    warm_up_ends = _end_of_warm_up(comments, source)
    kept = filled[:1] + [number for number in filled[1:] if number > warm_up_ends]
    texts = [lines[number] for number in kept]
    if not any(re.search(r"[,;\t|]", text) for text in [*texts[:1], *texts[-1:]]):
        texts = [f"{'.line' if k == 0 else k},{text}" for k, text in enumerate(texts)]  # A table needs two.
    table = delimited.read("\n".join([*texts, ""]).encode(), source)
    table.frame.index = pd.Index([kept[row - 1] for row in table.frame.index])  # Messages cite these.
    return table


def _end_of_warm_up(comments: dict[int, str], source: str) -> int:
    """Return the line before which CmdStan saved its warm-up, or 0."""
    settings = dict(reversed(re.findall(r"(\w+) *= *(\w+)", "\n".join(comments.values()))))
    if "stan_version_major" in settings and settings.get("method", "sample") not in _WITH_DRAWS:
        raise InputError(
            f'{source} comes from CmdStan\'s method "{settings["method"]}", whose rows are not all draws. '
            'Use the method "sample".'
        )
    ends = [number for number, line in comments.items() if "Adaptation terminated" in line]
    if len(ends) > 1:
        raise InputError(f"{source} joins several of CmdStan's files. Give them as a list, one to a chain.")
    if not ends and settings.get("save_warmup") in ("1", "true") and settings.get("num_warmup") != "0":
        raise InputError(f"{source} does not mark where its warm-up ends. Sample without `save_warmup`.")
    return ends[0] if ends else 0
