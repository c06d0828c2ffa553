import pandas as pd
import pytest

import betweenarms as ba
from betweenarms.analysis.flow import Flow, PatientCount
from betweenarms.analysis.trial import Trial
from betweenarms.endpoints.binary import Binary
from betweenarms.errors import InputError
from betweenarms.wording.phrase import Phrase

NO_REASON = Phrase("flow.reason.not_recorded")
GIVEN_NONE = Phrase("flow.reason.no_intervention")
GIVEN_ANOTHER = Phrase("flow.reason.another_intervention")

PEOPLE = pd.DataFrame(
    [
        (1, 1, "", "Placebo", "Placebo", "Completed", "no", 0),
        (2, 1, "", "Placebo", "Drug", "Rash", "yes", 1),
        (3, 1, "", "Placebo", "Placebo", "Moved", "yes", None),
        (4, 1, "", "Drug", "", "Refused", "yes", None),
        (5, 1, "", "Drug", "Drug", "Rash", "yes", 0),
        (6, 1, "", "Drug", "Drug", "Rash", "yes", 1),
        (7, 1, "", "Drug", "Drug", "", "no", 1),
        (8, 0, "Too old", "", "", "", "", None),
        (8, 0, "Too old", "", "", "", "", None),
        (None, 0, "Declined", "", "", "", "", None),
        (None, 0, "Declined", "", "", "", "", None),
        (9, 0, "", "", "", "", "", None),
        (7, 0, "Screened twice", "", "", "", "", None),
    ],
    columns=["id", "randomized", "why_not", "arm", "got", "end", "stopped", "cured"],
)
CURED = Binary("Cure", outcome="cured", better="higher")
FLOW = Flow(
    excluded="why_not",
    received="got",
    discontinued={"reason": "end", "unless": ["Completed", "Moved"]},
    lost={"where": {"end": "Moved"}},
)


def trial(data=PEOPLE, **keys):
    return Trial(data, **{"id": "id", "where": {"randomized": 1}, "arm": "arm", "control": "Placebo"} | keys)


def test_every_stage_worked_by_hand():
    flow = FLOW.of(trial(), CURED)
    assert (flow.screened, flow.randomized) == (11, 7)
    assert flow.excluded == PatientCount(4, (("Declined", 2), ("Too old", 1), (NO_REASON, 1)))
    placebo, drug = flow.branches
    assert (placebo.received, placebo.not_received) == (
        PatientCount(2),
        PatientCount(1, ((GIVEN_ANOTHER, 1),)),
    )
    assert (drug.received, drug.not_received) == (
        PatientCount(3),
        PatientCount(1, ((GIVEN_NONE, 1),)),
    )
    assert drug.discontinued == PatientCount(3, (("Rash", 2), ("Refused", 1)))
    assert (placebo.lost, drug.lost) == (PatientCount(1), PatientCount(0))
    assert [(branch.analysed, branch.not_analysed) for branch in flow.branches] == [
        (PatientCount(2), PatientCount(1)),
        (PatientCount(3), PatientCount(1)),
    ]
    assert len({tuple(row.identity.items()) for row in flow.rows()}) == len(flow.rows())


def test_those_analysed_are_those_of_the_comparison():
    branches, result = Flow().of(trial(), CURED).branches, trial().compare(CURED)
    assert [branch.analysed.patients for branch in branches] == [
        tally.patients for tally in result.arm_counts
    ]
    assert branches[0].discontinued is None


def test_people_left_out_are_counted_but_not_called_screened():
    measures = Flow().of(trial()).table().set_index("measure")["estimate"]
    assert measures["flow_not_selected"] == 4
    assert "flow_screened" not in measures


def test_patients_whom_the_plan_leaves_out_were_still_randomized():
    selection = trial(where={"stopped": "yes"})
    flow = Flow().of(selection)
    assert selection.randomized == (3, 4)
    assert (flow.screened, flow.randomized, flow.unselected, flow.in_other_arms) == (
        11,
        7,
        PatientCount(2),
        0,
    )
    assert "7 were randomized to these arms, of whom the plan selects 5" in ba.flow(flow).alt
    text = ba.Report(trial=selection).add(CURED).document
    assert "7 patients were randomized to these arms, of whom the plan selects 5" in repr(text)


def test_an_arm_that_no_selected_patient_has_is_no_arm():
    failures = PEOPLE.assign(arm=PEOPLE["arm"].replace("", "Screen Failure"))
    assert trial(failures).randomized == (3, 4)
    assert Flow().of(trial(failures)).unselected is None


def test_an_arm_that_is_not_compared_was_still_randomized():
    three = trial(PEOPLE.assign(arm=PEOPLE["arm"].mask(PEOPLE["id"] == 6, "Other")), treatments="Drug")
    assert (three.randomized, Flow().of(three).randomized) == ((3, 3), 7)
    assert "7 patients were randomized" in repr(ba.Report(trial=three).add(CURED).document)


def test_a_blinded_selection_is_not_called_the_randomized():
    flow = Flow().of(trial(where={"stopped": "yes"}, blinded=True))
    assert "randomized" not in ba.flow(flow).alt
    assert flow.table().set_index("measure")["estimate"]["flow_selected"] == 5


def test_exclusions_from_numbers():
    assert Flow(screened=20).of(trial()).excluded == PatientCount(13)
    assert Flow(excluded={"Ineligible": 9, "Declined": 1}).of(trial()).screened == 17


def test_a_column_of_yes_and_no_counts_only_yes():
    assert [b.discontinued for b in Flow(discontinued="stopped").of(trial()).branches] == [
        PatientCount(2),
        PatientCount(3),
    ]


def test_a_stated_reason_for_not_receiving_is_preferred():
    flow = Flow(received="got", not_received={"reason": "end", "where": {"end": "Refused"}}).of(trial())
    assert [b.not_received.reasons for b in flow.branches] == [
        ((GIVEN_ANOTHER, 1),),
        (("Refused", 1),),
    ]


def test_arms_that_are_not_compared_are_still_counted():
    data = PEOPLE.assign(arm=["Other", *PEOPLE["arm"][1:]])
    flow = FLOW.of(trial(data, treatments=["Drug"]))
    assert (flow.randomized, flow.in_other_arms) == (7, 1)


def test_a_blinded_trial_is_pooled_and_reads_no_arm():
    blinded = Trial(PEOPLE.drop(columns=["arm", "got"]), id="id", where={"randomized": 1}, blinded=True)
    (everyone,) = FLOW.of(blinded, CURED).branches
    assert (everyone.received, everyone.discontinued.patients, everyone.analysed) == (
        None,
        4,
        PatientCount(5),
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"screened": 12, "excluded": "why_not"}, "12 is not the 7 randomized plus the 4"),
        ({"screened": 5}, "5 is not the 7 randomized"),
        ({"excluded": {"Too old": 1}}, "leaves out 4 people"),
        ({"lost": "id"}, "identifies patients"),
        ({"lost": {"unless": "Completed"}}, "name the column"),
        ({"lost": {"reason": "end", "unless": "Complete"}}, 'Did you mean "Completed"'),
        ({"received": "end"}, "not one of the arms"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(InputError, match=message):
        Flow(**keys).of(trial())
