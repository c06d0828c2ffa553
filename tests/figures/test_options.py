"""A figure's options are the same in a plan, in its signature and for a type checker."""

import inspect

import pytest
from scenarios import Scenario

import betweenarms as ba
from betweenarms.signatures import descriptions
from betweenarms.style.options import (
    ChangeKeywords,
    CumulativeOptions,
    CurveKeywords,
    CurveOptions,
    FigureKeywords,
    ForestKeywords,
    ForestOptions,
    ShareOptions,
    WaterfallOptions,
)


@pytest.mark.parametrize(
    ("function", "options", "keywords"),
    [
        (ba.kaplan_meier, CurveOptions, CurveKeywords),
        (ba.forest, ForestOptions, ForestKeywords),
        (ba.shares, ShareOptions, FigureKeywords),
        (ba.waterfall, WaterfallOptions, ChangeKeywords),
        (ba.cumulative_distributions, CumulativeOptions, ChangeKeywords),
    ],
)
def test_the_keywords_are_the_options_with_their_defaults_and_meanings(function, options, keywords):
    assert list(keywords.__annotations__) == list(options.model_fields)
    parameters = inspect.signature(function).parameters
    assert {name: parameters[name].default for name in options.model_fields} == dict(options())
    text = " ".join(function.__doc__.split())
    assert [name for name, meaning in descriptions(options).items() if f"{name} {meaning}" not in text] == []


def test_a_misspelt_option_is_refused_with_the_right_name():
    with pytest.raises(ba.InputError, match="difference"):
        ba.kaplan_meier(Scenario(patients=60).result(), diference=True)
