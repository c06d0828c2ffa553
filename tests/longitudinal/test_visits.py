"""Which records make transitions, and what is refused."""

import numpy as np
import pandas as pd
import pytest
from longitudinal.simulate import DAILY, trial, visits, written

from betweenarms.analysis.trial import Trial
from betweenarms.errors import InputError

FRAME = visits(120, 6)


def numbers(frame, endpoint=DAILY, **changes):
    result = trial(frame).compare(endpoint, **changes)
    return [result.effect.estimate, result.effect.upper, result.summary.absolute.upper]


def test_the_order_of_the_rows_and_rows_after_death_change_nothing():
    dead = FRAME[FRAME.state == "dead"].assign(day=lambda rows: rows.day + 1).query("day <= 6")
    assert len(dead)
    assert numbers(pd.concat([FRAME, dead]).sample(frac=1, random_state=1)) == pytest.approx(numbers(FRAME))


@pytest.mark.parametrize("baseline", [None, "day0"])
def test_the_baseline_may_be_a_visit(baseline):
    first = FRAME.drop_duplicates("id").assign(day=0, state=lambda rows: rows.day0)
    assert numbers(pd.concat([first, FRAME]), baseline=baseline) == pytest.approx(numbers(FRAME))


def test_visits_may_be_in_their_own_file_and_a_patient_may_have_none():
    people = FRAME.drop_duplicates("id")[["id", "arm", "day0", "age"]]
    own = trial(people).compare(DAILY, data=FRAME.query("id > 0")[["id", "day", "state"]], adjust="age")
    whole = trial(FRAME.assign(state=FRAME.state.where(FRAME.id > 0))).compare(DAILY, adjust="age")
    assert own.missing == [1, 0]
    assert own.summary.occupancy.shares == pytest.approx(whole.summary.occupancy.shares)


def test_stray_records_count_toward_the_odds_ratio_and_leave_the_visits_alone():
    alive = FRAME.query("state != 'dead' and id < 6")
    stray = alive.query("day == 2").assign(day=2.4), alive.query("day == 6").assign(day=9)
    frame = pd.concat([FRAME, *stray]).assign(odd=lambda rows: rows.id % 3 > 0)
    result, plain = (
        trial(frame, populations={"Odd": {"odd": True}}).compare(DAILY),
        trial(FRAME).compare(DAILY),
    )
    assert result.summary.occupancy.shares == pytest.approx(plain.summary.occupancy.shares, abs=1e-5)
    assert sum(arm.used for arm in result.summary.attendance) == len(frame)
    assert 1e-4 < abs(result.effect.estimate - plain.effect.estimate) < 0.02
    assert result.within("Odd").effect.upper == pytest.approx(numbers(frame[frame.odd])[1])


def test_a_record_near_a_missed_visit_stands_in_for_it():
    off = np.where(FRAME.state == "dead", 0, np.select([FRAME.id < 8, FRAME.id < 16], [0.3, -0.2]))
    assert numbers(FRAME.assign(day=FRAME.day + off)) == pytest.approx(numbers(FRAME))


def test_a_death_between_visits_counts_at_the_next():
    early = FRAME.assign(day=FRAME.day - 0.4 * (FRAME.state == "dead"))
    assert numbers(early) == pytest.approx(numbers(FRAME))


def test_the_plan_may_list_the_visits():
    alive = FRAME[~FRAME.id.isin(FRAME.query("state == 'dead'").id)]
    assert numbers(alive, visits=[2, 4, 6]) == pytest.approx(numbers(alive.query("day % 2 == 0")))


def changed(row, **cells):
    frame = FRAME.astype({"day": object})
    frame.loc[row, list(cells)] = list(cells.values())
    return frame


@pytest.mark.parametrize(
    ("frame", "changes", "message"),
    [
        (pd.concat([FRAME, FRAME[:1]]), {}, "only one state at a visit"),
        (changed(3, day=None), {}, "needs its visit"),
        (changed(3, state="ICU"), {}, "not among the `levels`"),
        (changed(3, day0="home"), {}, "one baseline state"),
        (written("wwdw", "wwhh"), {}, "nobody leaves"),
        (written("dwhh", "wwhh"), {}, "nobody leaves"),
        (
            FRAME.assign(day="Day " + FRAME.day.astype(str)),
            {"visit": "factor(day)"},
            "put the visits in order",
        ),
        (FRAME.assign(day=FRAME.day - 1), {}, "lower `baseline_visit`"),
        (FRAME.assign(day=FRAME.day * 30 + FRAME.id % 4), {}, "no common schedule"),
        (FRAME.assign(day=FRAME.day + np.linspace(0, 0.9, len(FRAME))), {}, "no common schedule"),
        (FRAME.assign(state=FRAME.day0), {}, "that visit may be the baseline"),
        (FRAME.assign(state=FRAME.state.where(FRAME.arm == "Active")), {}, 'No patient in arm "Usual care"'),
        (FRAME, {"baseline": None}, "No patient has a baseline"),
        (FRAME, {"baseline_visit": 9}, "No patient has a state after baseline"),
        (FRAME, {"visits": [1, 7]}, '"7"'),
        (FRAME, {"adjust": "day"}, "differs between rows"),
        (FRAME, {"adjust": "state"}, "own `outcome`"),
        (FRAME, {"absorbing": "died"}, 'Did you mean "dead"'),
        (FRAME, {"state_sets": {"home": ["home", "ward"]}}, "already the name of a level"),
        (FRAME, {"state_sets": {"None": []}}, "list some of the `levels`"),
        (FRAME, {"levels": list(range(100))}, "at most 30"),
        (written("w" + "hw" * 201, "w" + "wh" * 201), {}, "the limit is 400"),
        (written(*["w" + "hwv" * 100] * 2), {"visit": "day", "vary": "all"}, "treatment-by-visit"),
        (
            written("w" + "hwv" * 66, "w" + "wvh" * 66),
            {"visit": "factor(day)", "vary": ["visit-by-cut", "treatment-by-visit"]},
            "too large",
        ),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_refusals(frame, changes, message):
    with pytest.raises(InputError, match=message):
        trial(frame).compare(DAILY, **changes).rows()


def test_it_needs_an_id():
    with pytest.raises(InputError, match="`id`"):
        Trial(FRAME, arm="arm", control="Usual care").compare(DAILY)
