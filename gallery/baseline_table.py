"""The colon trial's patients at randomization, as a paper's first table."""

import betweenarms as ba

table = ba.baseline_table(
    ba.demo_trial(),
    columns=[],
    groups={"Patient": ["age", "sex"], "Tumour": ["obstruct", "perfor", "nodes", "differ"]},
    variables={"age": {"summary": "mean"}, "sex": {"level": "Female"}},
    total=True,
)
table.save("baseline.docx")
