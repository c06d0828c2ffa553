"""Tables keep their numbers apart from their display, and a report can hold the user's."""

import pandas as pd
import pytest
from lxml import html
from scenarios import Scenario

import betweenarms as ba
from betweenarms.tables.results import results_table

FRAME = Scenario(patients=120).frame
CURE = ba.Binary("Cure", outcome="event", better="higher")
CODED = {"interim": True, "data_cut": "2026-03-31", "codes": {"Placebo": "B", "Low dose": "A"}}
SITES = pd.DataFrame({"Site": ["<b>Leeds</b>", "York"], "Opened": [2018, 2019], "Share": [2 / 3, None]})


def trial(**keys):
    return ba.Trial(FRAME, id="id", arm="arm", control="Placebo", **keys)


def tables_of(report):
    blocks = [block for _, section in report.document.outline for block in section.blocks]
    return {block.title: block.table for block in blocks if block.kind == "table"}


def test_the_results_table_holds_the_same_numbers_in_any_theme():
    result = trial().compare(CURE)
    plain, lancet = (results_table(result, theme=ba.Theme(name)) for name in ("default", "lancet"))
    assert plain.printed().lines != lancet.printed().lines
    for table in (plain, lancet):
        cells = table.to_frame().query("row == 'Odds ratio'")
        assert cells.dropna(subset="lower")[["estimate", "lower", "upper"]].to_numpy().tolist() == [
            [result.effect.estimate, result.effect.lower, result.effect.upper]
        ]
        assert cells["p"].dropna().tolist() == [result.effect.p]


def test_a_notebook_shows_a_table_and_its_text_stays_text():
    table = ba.Table.from_frame(SITES, caption="<i>Sites</i>", footnotes="<u>Late</u>")
    shown = html.fromstring(table._repr_html_())
    assert shown.findtext(".//caption") == "<i>Sites</i>"
    assert [[cell.text_content() for cell in row] for row in shown.iter("tr")] == [
        ["Site", "Opened", "Share"],
        ["<b>Leeds</b>", "2018", "0.666667"],
        ["York", "2019", ""],
        ["<u>Late</u>"],
    ]
    assert table.to_frame()["value"].tolist() == [2018, 2 / 3, 2019]


def test_a_users_table_is_in_every_format(tmp_path, text_of):
    table = ba.Table.from_frame(SITES, caption="Our sites.", footnotes="York opened late.")
    report = ba.Report().add(ba.OwnSection("Sites", table=table))
    for format in ("html", "pdf", "docx"):
        text = text_of(report.save(tmp_path / f"report.{format}"))
        assert "Table 1. Our sites." in text
        assert "York opened late." in text


def test_a_table_of_patients_is_refused():
    table = ba.Table.from_frame(FRAME[["id", "age"]].head(5))
    with pytest.raises(ba.InputError, match="a row per patient"):
        _ = ba.Report("Trial", trial()).add(ba.OwnSection("Listing", table=table)).document


@pytest.mark.parametrize("hidden", [CODED, {"blinded": True}], ids=["coded", "blinded"])
def test_a_table_of_the_hidden_arms_is_refused_under_any_printed_names(hidden):
    renamed = ba.Theme(arm_names={"Placebo": "Sugar pill", "Low dose": "The drug"})
    table = results_table(trial().compare(CURE), theme=renamed)
    with pytest.raises(ba.InputError, match="its table shows the arms"):
        _ = ba.Report("Trial", trial(**hidden)).add(ba.OwnSection("Early look", table=table)).document


def test_a_coded_report_takes_a_table_of_its_own_codes():
    coded = trial(**CODED)
    table = results_table(coded.compare(CURE), theme=ba.Theme())
    assert "Cure: B versus A." in tables_of(ba.Report("Trial", coded).add(ba.OwnSection("Look", table=table)))
