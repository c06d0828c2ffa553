"""A report in a made-up language holds no English, so every word that a reader sees is in the catalogue.

The language spells English in Cyrillic letters, and the plans' own text is in Greek. So any word in Latin
letters came from the source code.
"""

import json
import re
import string
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.wording.catalogue import SLOT, english, slots_of

PLANS = Path(__file__).with_name("plans")
CYRILLIC = "авсгеғдніјкӏмпорцятьиѵшхуз"
SPELLING = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())
NAMES = {"betweenarms", "Python", "matplotlib", "numpy", "pandas", "scipy", "typst", "csv", "toml"}
"""A report names the programs and the files from which it was built."""


def translated(key, sentence):
    """Respell a sentence around its slots, and add the slots that only a rewording may use."""
    pieces = SLOT.split(sentence)
    pieces[::2] = [piece.translate(SPELLING) for piece in pieces[::2]]
    pieces[1::2] = [f"{{{slot}}}" for slot in pieces[1::2]]
    return "".join(pieces) + "".join(f" {{{slot}}}" for slot in slots_of(key) if f"{{{slot}}}" not in pieces)


class ReadersText(HTMLParser):
    """Collects what a page shows or reads aloud, in its figures too."""

    def __init__(self, page):
        super().__init__()
        self.texts, self.is_code = [], False
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.is_code = tag in ("script", "style")
        self.texts += [
            value for name, value in attributes if name in ("alt", "aria-label", "title") and value
        ]

    def handle_endtag(self, tag):
        self.is_code = False

    def handle_data(self, text):
        if not self.is_code:
            self.texts.append(text)


def english_in(text):
    return set(re.findall(r"[A-Za-z]{2,}", re.sub(r"\b[0-9a-f]{8,}\b", "", text))) - NAMES


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Write a trial's patients, their visits and their adverse events."""
    folder, random, size = tmp_path_factory.mktemp("trial"), np.random.default_rng(12), 240
    arm, age = np.arange(size) % 3, random.normal(60, 9, size).round()
    severity = (age - 60) / 15 - 0.7 * (arm == 1)

    def happened(share):
        return (random.random(size) < share).astype(int)

    patients = {
        "κωδ": np.arange(size) + 5001,
        "σκέλος": np.array(["Α", "Β", "Γ"])[arm],
        "ένταξη": pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(size), "D"),
        "ηλικία": np.where(happened(0.03), np.nan, age),
        "φύλο": np.where(happened(0.03), None, random.choice(["άνδρας", "γυναίκα"], size)),
        "τήρηση": happened(0.85),
        "διακοπή": np.where(happened(0.1), "απόφαση", None),
        "χρόνος": np.ceil(random.exponential(500 * np.exp(-severity))).clip(max=900),
        "θάνατος": happened(0.8),
        "αιτία": random.choice([0, 1, 1, 2], size),
        "υποτροπή": np.where(happened(0.05), np.nan, happened(1 / (1 + np.exp(-severity)))),
        "σπάνιο": happened(0.08) * (arm == 0),
        "πόνος": random.normal(20 + 4 * severity, 5).round(1),
        "βαθμός": np.digitize(severity + random.logistic(size=size), [-1, 0, 1]) + 1,
        "πτώσεις": random.poisson(np.exp(severity / 2)),
    }
    visits = [
        {
            "κωδ": patients["κωδ"],
            "ημέρα": day,
            "στάδιο": np.digitize(severity + random.logistic(size=size), [-1, 1]) + 1,
        }
        for day in range(4)
    ]
    events = {
        "κωδ": random.choice(patients["κωδ"], 150),
        "όρος": random.choice(["ναυτία", "εμετός", "διάρροια"], 150, p=[0.6, 0.38, 0.02]),
        "σύστημα": "πεπτικό",
        "σοβαρό": random.choice([0, 1], 150),
    }
    pd.DataFrame(patients).to_csv(folder / "1.csv", index=False)
    pd.concat(map(pd.DataFrame, visits)).to_csv(folder / "2.csv", index=False)
    pd.DataFrame(events).to_csv(folder / "3.csv", index=False)
    return folder


TRANSLATION = {key: translated(key, sentence) for key, sentence in english().items()}


def build(plan, wording, folder, formats):
    """Write a plan's report in some wording, and return the rows of its results.json."""
    lines = [f"{key} = {json.dumps(text)}" for key, text in wording.items()]
    path = folder / "0.toml"
    path.write_text("\n".join([plan.read_text(encoding="utf-8"), "[wording]", *lines]), encoding="utf-8")
    ba.Report.from_plan(path).write(folder, formats)
    return json.loads((folder / "results.json").read_bytes())["results"]


def leaks_in_page(folder):
    texts = ReadersText((folder / "report.html").read_text(encoding="utf-8")).texts
    return [f"{sorted(words)} in {text[:100]!r}" for text in texts if (words := english_in(text))]


@pytest.mark.parametrize("plan", sorted(PLANS.glob("*.toml")), ids=lambda plan: plan.stem)
def test_a_translated_report_has_no_english_and_the_same_results(plan, folder):
    results = build(plan, TRANSLATION, folder, ["html"])
    assert leaks_in_page(folder) == []
    assert results == build(plan, {}, folder, [])


def test_one_label_left_in_english_is_seen_even_inside_a_figure(folder):
    build(PLANS / "interim.toml", TRANSLATION | {"figures.kaplan_meier.time": "Time"}, folder, ["html"])
    assert any("Time" in leak for leak in leaks_in_page(folder))
