"""American spelling of the built-in sentences, which are written in British English."""

import re
from functools import cache

_AMERICAN = {
    "ageing": "aging",
    "analyse": "analyze",
    "analysed": "analyzed",
    "analysing": "analyzing",
    "behaviour": "behavior",
    "centre": "center",
    "centred": "centered",
    "centres": "centers",
    "colour": "color",
    "coloured": "colored",
    "colours": "colors",
    "enrolment": "enrollment",
    "favour": "favor",
    "favourable": "favorable",
    "favoured": "favored",
    "favouring": "favoring",
    "favours": "favors",
    "grey": "gray",
    "honour": "honor",
    "judgement": "judgment",
    "labelled": "labeled",
    "modelled": "modeled",
    "modelling": "modeling",
    "neighbouring": "neighboring",
    "non-inferior": "noninferior",
    "non-inferiority": "noninferiority",
    "towards": "toward",
    "unfavourable": "unfavorable",
    "unlabelled": "unlabeled",
}
_WORD = re.compile(r"\{\w+\}|(?:[Nn]on-)?[A-Za-z]+")  # A slot is matched whole, and so is never changed.


@cache
def american(sentence: str) -> str:
    """Respell a sentence of the catalogue before its slots are filled, so that no user's word is touched."""

    def respelt(match: re.Match[str]) -> str:
        word = match[0]
        if (spelling := _AMERICAN.get(word.lower())) is None:
            return word
        return spelling.capitalize() if word[0].isupper() else spelling

    return _WORD.sub(respelt, sentence)
