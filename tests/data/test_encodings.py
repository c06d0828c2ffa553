import pandas as pd
import pyreadstat
import pytest

from betweenarms.data.files import read
from betweenarms.errors import InputError
from betweenarms.spec import read_toml

LEVELS = [
    ("cp1252", ("Féminin", "Masculin")),
    ("cp1252", ("Genève", "Zürich")),
    ("cp1252", ("Não", "Sim")),
    ("cp1252", ("Crohn’s", "Other")),
    ("cp1250", ("Kobieta", "Mężczyzna")),
    ("cp1250", ("Léčba", "Placebo")),
    ("cp1251", ("Плацебо", "Препарат")),
    ("cp1253", ("Εικονικό", "Φάρμακο")),
    ("gbk", ("安慰剂", "试验药")),
    ("big5", ("安慰劑", "試驗藥")),
    *((name, ("Zoë", "安慰剂")) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
]


def trial(levels):
    return '"id","x"\r\n' + "".join(f"{k},{levels[k % 2]}\r\n" for k in range(20))


@pytest.mark.parametrize(("encoding", "levels"), LEVELS)
def test_the_encoding_is_detected(saved, encoding, levels):
    assert read(saved(trial(levels).encode(encoding))).column("x", "").factor.levels == levels


def test_utf_8_is_recognized_by_one_letter_far_down_a_file(saved):
    table = read(saved("id,x\n" + "1,plain\n" * 40_000 + "2,Zoë\n"))
    assert table.column("x", "").factor.levels == ("plain", "Zoë")


@pytest.mark.parametrize(
    ("written", "named", "levels"),
    [("cp1257", "windows-1257", ("Klaipėda", "Šiauliai")), ("utf-8-sig", "UTF-8", ("a", "é"))],
)
def test_a_named_encoding_is_used(saved, written, named, levels):
    table = read(saved(trial(levels).encode(written)), encoding=named)
    assert (list(table.frame), table.column("x", "").factor.levels) == (["id", "x"], levels)


@pytest.mark.parametrize("encoding", [None, "gbk"])
@pytest.mark.parametrize("ending", ["xpt", "dta"])
def test_transport_and_old_stata_files_do_not_record_theirs(tmp_path, ending, encoding):
    path, frame = tmp_path / f"t.{ending}", pd.DataFrame({"id": [1, 2], "x": ["AAAAAA", "BBBBBB"]})
    if ending == "xpt":
        pyreadstat.write_xport(frame, str(path), column_labels={"x": "CCCCCC"})
    else:
        pyreadstat.write_dta(frame, str(path), column_labels={"x": "CCCCCC"}, version=13)
    content = path.read_bytes()
    for stand_in, text in {b"AAAAAA": "安慰剂", b"BBBBBB": "试验药", b"CCCCCC": "治疗组"}.items():
        content = content.replace(stand_in, text.encode("gbk"))
    path.write_bytes(content)
    column = read(path, encoding=encoding).column("x", "")
    assert (column.label, column.factor.levels) == ("治疗组", ("安慰剂", "试验药"))


@pytest.mark.parametrize(
    ("content", "name", "encoding", "message"),
    [
        (b"id,x\n1,a\n", "t.csv", "klingon", '"klingon" is not known'),
        (b"id,x\n1,a\n", "t.csv", "hex", '"hex" is not known'),
        (b"id,x\n1,\xe9\n", "t.csv", "utf-8", r't\.csv is not text in the encoding "utf-8"'),
        (b"", "t.xlsx", "utf-8", "records its own"),
        (b"", "t.sav", "utf-8", "records its own"),
    ],
)
def test_an_encoding_that_cannot_apply_is_refused(saved, content, name, encoding, message):
    with pytest.raises(InputError, match=message):
        read(saved(content, name), encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_plan_is_utf8_with_or_without_a_byte_order_mark(saved, encoding):
    plan = saved('title = "Étude de phase 3"\r\n'.encode(encoding), "plan.toml")
    assert read_toml(plan) == {"title": "Étude de phase 3"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_plan_in_another_encoding_is_refused(saved, encoding):
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        read_toml(saved('title = "Étude"'.encode(encoding), "plan.toml"))
