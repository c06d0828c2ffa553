"""The manual's examples work. A page's blocks run in order, in a folder with the demo's data and plan.

| A block of | Is |
|---|---|
| `python` | Run. A comment on the line after a `print` is what it must print |
| `console` | Run, if it is one `$ betweenarms` command. The lines after it must be in its output |
| `toml` | Checked as a plan or a part of one. `# name.toml` on its first line also saves it as that file |
"""

import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

import betweenarms as ba
from betweenarms.cli import app
from betweenarms.report.plan import Plan

ROOT = Path(__file__).parents[1]
DEMO = Path(ba.__file__).with_name("demo")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("colon.csv", "plan.toml"):
        shutil.copy(DEMO / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def blocks(text):
    fences = [token for token in MarkdownIt().parse(text) if token.type == "fence"]
    return [fence for fence in fences if fence.info in ("python", "console", "toml")]


def run(text, name, capsys):
    namespace = {}
    for block in blocks(text):
        if block.info == "python":
            # The blank lines make a traceback give the page's own line.
            exec(compile("\n" * (block.map[0] + 1) + block.content, name, "exec"), namespace)
            printed = capsys.readouterr().out.splitlines()
            for shown in re.findall(r"^print\(.*\n# (.*)", block.content, re.MULTILINE):
                assert shown in printed
        elif block.info == "console":
            run_command(block.content)
        else:
            check_toml(block.content)


def run_command(text):
    command, *shown = text.splitlines()
    prompt, program, *arguments = shlex.split(command)
    assert (prompt, program) == ("$", "betweenarms")
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    for line in shown:
        assert line in done.output


def check_toml(text):
    keys, named = tomllib.loads(text), re.match(r"# (\S+\.toml)\n", text)
    if named:
        Path(named[1]).write_text(text, encoding="utf-8")
    if "base" in keys:
        ba.Theme(**keys)
    elif named:
        ba.Report.from_plan(named[1])
    else:
        Plan(**{"baseline": ["age"]} | keys)  # A part of a plan may have nothing of its own to report.


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page.read_text(encoding="utf-8"))], ids=lambda page: page.name
)
def test_the_examples_work(page, capsys):
    run(page.read_text(encoding="utf-8"), str(page), capsys)


@pytest.mark.parametrize(
    ("language", "example", "failure"),
    [
        ("python", "print(1 + 1)\n# 3", AssertionError),
        ("console", "$ betweenarms --version\nbetweenarms 0.0.0", AssertionError),
        ("toml", "[forest]\ninteraction = true", ba.InputError),
        (
            "toml",
            '# own.toml\ndata = "colon.csv"\narm = "rx"\ncontrol = "None"\nbaseline = "age"',
            ba.InputError,
        ),
    ],
)
def test_a_wrong_example_fails(language, example, failure, capsys):
    with pytest.raises(failure):
        run(f"```{language}\n{example}\n```", "page", capsys)


def test_the_generated_files_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs/hooks")
    for path, text in runpy.run_path(str(ROOT / "docs/hooks/regenerate.py"))["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run docs/hooks/regenerate.py."
