import datetime

import numpy as np
import pandas as pd
import pytest

from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.binary import Binary
from betweenarms.endpoints.continuous import Continuous
from betweenarms.endpoints.survival.endpoint import TimeToEvent
from betweenarms.errors import InputError
from betweenarms.planning.monitoring.monitoring import Monitoring

DATES = ["2020-06-30", "2021-01-31", "2024-01-01"]
DEATH = TimeToEvent("Death", time="days", event="died", unit="days", show_in="months", better="lower")
RESPONSE = Binary("Response", outcome="response", better="higher")


@pytest.fixture(scope="module")
def frame():
    random, arm = np.random.default_rng(5), np.arange(400) % 2
    entered = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 500, 400), "D")
    days = random.exponential(300 * (1 + arm)).round()
    return pd.DataFrame(
        {
            "arm": arm,
            "age": random.normal(60, 8, 400),
            "entered": entered,
            "seen": entered + pd.to_timedelta(random.integers(20, 90, 400), "D"),
            "days": np.minimum(days, 700),
            "died": days < 700,
            "response": np.where(random.random(400) < 0.05, np.nan, random.random(400) < 0.3 + 0.2 * arm),
            "score": random.normal(arm, 3),
        }
    )


def compare(frame, endpoint, **changes):
    return Trial(frame, arm="arm", control=0).compare(endpoint, **changes)


def follow(frame, endpoint, /, **keys):
    return Monitoring(**{"entry": "entered", "looks": DATES} | keys).follow(compare(frame, endpoint))


@pytest.mark.parametrize(
    ("time", "first_day", "dated", "keys"),
    [
        ("days", 0, True, {}),
        ("days", 1, True, {}),
        ("AVAL", 0, True, {}),
        ("AVAL", 1, False, {}),
        ("days", 1, False, {"first_day": 1}),
    ],
)
def test_a_look_has_the_events_of_its_own_day_and_none_later(frame, time, first_day, dated, keys):
    ended = frame.entered + pd.to_timedelta(frame.days, "D")
    data = frame.assign(**{time: frame.days + first_day}, **({"ended": ended} if dated else {}))
    day = ended[frame.died].sort_values().iloc[100]
    dates = [day - pd.Timedelta(days=1), day]
    looks = follow(data, DEATH.but(time=time), looks=[date.date() for date in dates], **keys).looks
    assert [look.events for look in looks] == [(frame.died & (ended <= date)).sum() for date in dates]


def test_an_outcome_is_dated_by_its_own_file(frame):
    patients = frame.assign(id=frame.index, date=frame.entered)
    visits = patients[["id", "response"]].assign(date=frame.seen)
    result = Trial(patients, id="id", arm="arm", control=0).compare(RESPONSE, data=visits)
    look = Monitoring(entry="date", outcome_date="date", looks=DATES[0]).follow(result).looks[0]
    assert look.patients == (frame.response.notna() & (frame.seen <= DATES[0])).sum()


@pytest.mark.parametrize("lag", [None, 30])
def test_survival_at_a_look_is_the_analysis_of_data_cut_by_hand(frame, lag):
    for look in follow(frame, DEATH.but(adjust="age"), lag=lag).looks:
        elapsed = (pd.Timestamp(look.date) - frame.entered).dt.days - (lag or 0)
        cut = frame.assign(days=np.minimum(frame.days, elapsed), died=frame.died & (frame.days <= elapsed))
        expected = compare(cut[elapsed >= 0], DEATH, adjust="age")
        assert look.arm_counts == expected.arm_counts
        assert look.belief.benefit == pytest.approx(expected.posterior()["skeptical"].benefit)
        assert sum(look.randomized) == (frame.entered <= pd.Timestamp(look.date)).sum()


@pytest.mark.parametrize("endpoint", [RESPONSE, Continuous("Score", outcome="score", better="higher")])
@pytest.mark.parametrize("keys", [{"lag": 45}, {"outcome_date": "seen"}])
def test_other_outcomes_count_from_the_day_they_were_known(frame, endpoint, keys):
    known = frame.seen if "outcome_date" in keys else frame.entered + pd.Timedelta(days=45)
    for look in follow(frame, endpoint, **keys).looks:
        expected = compare(frame[known <= pd.Timestamp(look.date)], endpoint)
        assert look.arm_counts == expected.arm_counts
        assert look.belief.effect.estimate == pytest.approx(expected.posterior()[0].effect.estimate)


def test_an_event_on_the_day_of_a_look_counts_and_the_next_days_does_not():
    frame = pd.DataFrame(
        {
            "arm": [0, 0, 0, 1, 1, 1],
            "entered": ["2020-01-01", "2020-01-01", "2020-01-12", "2020-01-06", "2020-01-11", "2020-01-02"],
            "days": [10, 11, 1, 5, 3, 2],
            "died": [1, 1, 1, 1, 1, 0],
        }
    )
    (look,) = follow(frame, DEATH, looks="2020-01-11").looks
    assert (look.randomized, look.arm_counts) == ((2, 3), ((2, 1), (3, 1)))


def test_each_threshold_is_passed_on_its_own_side(frame):
    rules = {"efficacy": 0.999, "harm": 0.999, "futility": 0.9, "worthwhile": 0.2}
    looks = follow(frame, DEATH, efficacy=0.999, harm=0.999)
    assert [look.passed for look in looks.looks] == [
        "efficacy" if look.belief.benefit > 0.999 else None for look in looks.looks
    ]
    assert looks.first_passed.number > 1
    assert follow(frame, DEATH.but(better="higher"), harm=0.999).looks[-1].passed == "harm"
    first, *_, last = follow(frame, DEATH, **rules).looks
    assert (first.passed, last.passed) == ("futility", "efficacy")


def test_a_look_before_any_outcome_keeps_its_place(frame):
    looks = follow(frame, RESPONSE, lag=60, looks=["2020-02-01", *DATES], futility=0.6, worthwhile=3)
    assert (looks.looks[0].belief, looks.looks[0].passed) == (None, None)
    assert looks.table().query("measure == 'threshold_passed'").verdict.iloc[0] == "not-estimable"


def test_a_covariate_that_early_patients_lack_adjusts_for_nothing_yet(frame):
    late = frame.assign(age=frame.age.where(frame.entered > DATES[0]))
    adjusted, plain = (follow(late, each).looks[0] for each in (DEATH.but(adjust="age"), DEATH))
    assert adjusted.belief.benefit == pytest.approx(plain.belief.benefit)


def test_looks_after_the_data_cut_are_pending(frame):
    plan = Monitoring(entry="entered", looks=DATES)
    looks = plan.follow(compare(frame, DEATH), data_cut=datetime.date(2021, 1, 31))
    assert (len(looks.looks), looks.pending) == (2, (datetime.date(2024, 1, 1),))


def test_rows_share_no_identity_with_the_final_analysis(frame):
    looks = follow(frame, DEATH, efficacy=0.95, futility=0.9, worthwhile=0.8)
    rows = looks.rows() + looks.result.rows()
    assert len({tuple(row.identity.items()) for row in rows}) == len(rows)
    short = looks.table().query("measure == 'probability_short_of'").estimate.iloc[-1]
    assert short == pytest.approx(1 - looks.result.posterior()[0].better_than(0.8))


@pytest.mark.parametrize(
    ("endpoint", "keys", "message"),
    [
        (DEATH, {"prior": "winners-curse"}, "from look to look"),
        (DEATH.but(priors="winners-curse"), {}, "from look to look"),
        (DEATH, {"looks": DATES[::-1]}, "in order"),
        (DEATH, {"looks": [86400]}, "not numbers"),
        (DEATH, {"looks": "2010-01-01"}, "none falls"),
        (DEATH, {"entry": "age"}, "dates"),
        (DEATH, {"entry": "enterd"}, 'Did you mean "entered"'),
        (DEATH, {"outcome_date": "seen"}, "its own follow-up"),
        (DEATH, {"endpoint": "Response"}, "is monitored"),
        (DEATH, {"futility": 0.9, "worthwhile": 1.25}, "not a benefit"),
        (DEATH.but(unit=None, show_in=None), {}, "need a `unit`"),
        (
            Continuous("Score", outcome="score", better="higher"),
            {"lag": 0, "prior": "skeptical"},
            "ratios only",
        ),
        (RESPONSE, {}, "`outcome_date`, or `lag`"),
        (RESPONSE, {"lag": 3, "outcome_date": "seen"}, "Keep one"),
        (RESPONSE, {"entry": "seen", "outcome_date": "entered"}, "before the entry"),
    ],
)
def test_faults_are_refused(frame, endpoint, keys, message):
    with pytest.raises(InputError, match=message):
        follow(frame, endpoint, **keys)


@pytest.mark.parametrize("column", ["entered", "seen"])
def test_nobody_is_dropped_for_want_of_a_date(frame, column):
    gaps = frame.assign(**{column: frame[column].mask(frame.index == frame.response.first_valid_index())})
    with pytest.raises(InputError, match="needs a date"):
        follow(gaps, RESPONSE, outcome_date="seen")
