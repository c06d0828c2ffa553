"""Long and wide data, the order of the visits, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from repeated.simulate import WEEKS, long, wide

import betweenarms as ba
from betweenarms.prose.cautions import cautions
from betweenarms.prose.formatter import ResultFormatter

PEOPLE = wide()
RECORDS = long(PEOPLE).sample(frac=1, random_state=1)
COLUMNS = {week: f"y{week}" for week in WEEKS}
NAMES = {2: "Day 14", 4: "Month 1", 8: "Month 2", 12: "End of study"}


def compare(data, trial=None, **keys):
    usual = {} if isinstance(keys.get("outcome"), dict) else {"outcome": "y", "visit": "week"}
    endpoint = ba.LongitudinalContinuous("Pain", **usual | {"baseline": "before", "better": "lower"} | keys)
    return ba.Trial(data, id="id", arm="arm", **{"control": "Placebo"} | (trial or {})).compare(endpoint)


def is_as_wide(result):
    expected = compare(PEOPLE, outcome=COLUMNS).effect
    return (result.effect.lower, result.effect.upper) == approx((expected.lower, expected.upper))


def with_baseline_rows(records, visit):
    return pd.concat([records, records.drop_duplicates("id").assign(week=visit, y=lambda d: d.before)])


def test_long_data_in_any_order_and_in_a_file_of_their_own():
    assert is_as_wide(compare(RECORDS))
    endpoint = ba.LongitudinalContinuous(
        "Pain",
        data=RECORDS[["id", "week", "y", "before"]].dropna(),
        outcome="y",
        visit="week",
        baseline="before",
        better="lower",
    )
    assert is_as_wide(
        ba.Trial(PEOPLE[["id", "arm"]], id="id", arm="arm", control="Placebo").compare(endpoint)
    )


def test_week_12_follows_week_2_whatever_the_order_given():
    named = RECORDS.assign(week=pd.Categorical("Week " + RECORDS.week.astype(str)))
    columns = {f"Week {week}": f"y{week}" for week in (12, 2, 4, 8)}
    for result in (compare(named), compare(PEOPLE, outcome=columns)):
        assert result.summary.visits.names == ("Week 2", "Week 4", "Week 8", "Week 12")
        assert is_as_wide(result)


def test_names_that_show_no_order_need_one_from_elsewhere():
    named, order = RECORDS.assign(week=RECORDS.week.map(NAMES)), list(NAMES.values())
    for data in (named, named.astype({"week": "category"})):
        with pytest.raises(ba.InputError, match=r"order of .* cannot be told.*`visits`"):
            compare(data)
    assert is_as_wide(compare(named, visits=order))
    assert is_as_wide(compare(named, {"levels": {"week": order}}))
    assert is_as_wide(compare(named.assign(AVISIT=named.week, AVISITN=RECORDS.week), visit="AVISIT"))


def test_baseline_rows_are_never_follow_up():
    named = RECORDS.assign(week="Week " + RECORDS.week.astype(str))
    for data in (with_baseline_rows(RECORDS, 0), with_baseline_rows(named, "Baseline")):
        assert is_as_wide(compare(data))
        assert is_as_wide(compare(data.drop(columns="before"), baseline="y"))
        with pytest.raises(ba.InputError, match='write baseline = "y"'):
            compare(data, baseline=None)
    assert is_as_wide(compare(with_baseline_rows(RECORDS, 1), baseline="y", baseline_visit=1))


def test_visits_that_are_left_out_are_named():
    remarks = compare(RECORDS, visits=[4, 12]).summary.remarks
    assert "Records at week 2 and week 8 are not analysed." in map(str, remarks)


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (
            pd.concat([RECORDS, RECORDS.dropna().head(1)], ignore_index=True),
            {},
            "only one outcome at a visit",
        ),
        (RECORDS.query("week < 12 or arm == 'Active'"), {}, 'arm "Placebo" has an outcome at visit "12"'),
        (RECORDS.query("week < 12 or id in (2, 3, 4)"), {}, 'patients have an outcome at visit "12"'),
        (long(wide(40).dropna().head(6)), {}, "6 patients cannot support an unstructured covariance"),
        (long(wide(9, seed=48)), {"impute": "at-random"}, "too poorly to impute"),
        (RECORDS.query("week == 2"), {}, "takes from 2 to 40"),
        (RECORDS.assign(before=RECORDS.before + RECORDS.week), {}, "a patient has one baseline"),
        (RECORDS, {"visits": [12, 2]}, "from first to last"),
        (RECORDS, {"primary_visit": 6}, '"6" is not one of the visits'),
        (RECORDS, {"visit": None}, "`visit` is required"),
        (RECORDS, {"impute": {"assume": "at-random", "auxiliary": ["sex"]}}, "takes no `auxiliary`"),
        (PEOPLE, {"outcome": COLUMNS, "adjust": "y2"}, "endpoint's own `outcome`"),
        (PEOPLE.assign(y4=1.0), {"outcome": COLUMNS, "covariance": "unstructured"}, "did not converge"),
    ],
)
def test_what_is_refused(data, keys, message):
    with pytest.raises(ba.InputError, match=message):
        compare(data, **keys)


def test_a_covariance_that_is_fallen_back_on_is_named():
    """No patient attends both of two visits, so nothing determines their covariance."""
    odd = PEOPLE.id % 2 == 1
    apart = PEOPLE.assign(y2=PEOPLE.y2.where(odd), y4=PEOPLE.y4.where(~odd))
    result = compare(apart, outcome=COLUMNS)
    assert result.effect == compare(apart, outcome=COLUMNS, covariance="heterogeneous-toeplitz").effect
    said = " ".join(cautions(ResultFormatter(result, ba.Theme())))
    assert "did not converge with an unstructured covariance, so it has a heterogeneous Toeplitz one" in said
    with pytest.raises(ba.InputError, match="did not converge"):
        compare(apart, outcome=COLUMNS, covariance="unstructured")


def test_a_covariance_that_only_a_population_falls_back_on_is_named():
    odd, few = PEOPLE.id % 2 == 1, PEOPLE.id <= 60
    apart = PEOPLE.assign(y2=PEOPLE.y2.mask(few & odd), y4=PEOPLE.y4.mask(few & ~odd), few=few)
    result = compare(apart, {"populations": {"Early": {"few": True}}}, outcome=COLUMNS, populations="Early")
    (said,) = (text for text in cautions(ResultFormatter(result, ba.Theme())) if "converge" in text)
    assert said.startswith("Population “Early”")


def test_a_subgroup_with_no_treated_patient_at_the_primary_visit_has_no_estimate():
    gone = (PEOPLE.site == "West") & (PEOPLE.arm == "Active")
    (site,) = compare(PEOPLE.assign(y12=PEOPLE.y12.mask(gone)), outcome=COLUMNS).subgroups("site").variables
    assert [np.isnan(level.effect.estimate) for level in site.levels] == [False, False, True]


def test_coded_arms_have_no_reference_to_jump_to():
    coded = {
        "control": None,
        "interim": True,
        "data_cut": "2026-01-01",
        "codes": {"Active": "A", "Placebo": "B"},
    }
    assert compare(RECORDS, coded).effect.treatment == "B"
    with pytest.raises(ba.InputError, match="cannot go with `codes`"):
        compare(RECORDS, coded, impute="jump-to-reference")
