import pytest

from betweenarms.data.files import read


def regions(path, **options):
    factor = read(path, **options).column("region", "").factor
    return [factor.levels[code] if code >= 0 else None for code in factor.codes]


@pytest.mark.parametrize("copies", [1, 300])
@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        ("age,region", "50,EU\nNA,EU\n60,NA\n", ["EU", "EU", None]),
        ("age;region", "50,5;EU\nNA;EU\n60;NA\n", ["EU", "EU", None]),
        ("day,region", "2020-01-31,EU\nNA,EU\n2020-02-01,NA\n", ["EU", "EU", None]),
        ('"age","region"', '50,"EU"\n55,"EU"\n60,NA\n', ["EU", "EU", None]),
        ('"age","region"', '50,"NA"\nNA,"EU, NA, other"\n60,NA\n', ["NA", "EU, NA, other", None]),
        ("age,region", '50,"NA"\nNA,EU\n60,NA\n', ["NA", "EU", None]),
        ('"age","region"', '"50","EU"\n"NA","EU"\n"60","NA"\n', ["EU", "EU", None]),
    ],
    ids=["readr", "write.csv2", "dates", "write.csv", "quoted text", "readr's quoted text", "all quoted"],
)
def test_na_is_missing_where_the_file_shows_it(saved, header, rows, expected, copies):
    assert regions(saved(f"{header}\n{rows * copies}")) == expected * copies


def test_the_evidence_may_be_far_down_a_long_file(saved):
    assert regions(saved("age,region\n50,NA\n" + "60,EU\n" * 900 + "NA,EU\n"))[:2] == [None, "EU"]


@pytest.mark.parametrize("header", ["age,region", '"age","region"'])
def test_na_is_not_missing_without_evidence(saved, header):
    assert not read(saved(f"{header}\n50,EU\n,NA\n")).notes_on("region").missing


@pytest.mark.parametrize(("row", "doubtful"), [('50,"NA"', []), ('"50","NA"', ["NA"])])
def test_quotes_vouch_for_na_unless_every_cell_has_them(saved, row, doubtful):
    assert list(read(saved(f'"age","region"\n{row}\n')).column("region", "").doubtful_levels) == doubtful


def test_the_plan_s_codes_are_missing_as_well(saved):
    path = saved("age,region\nNA,EU\n50,NA\n60,Unknown\n")
    assert regions(path, missing=["Unknown"]) == ["EU", None, None]
