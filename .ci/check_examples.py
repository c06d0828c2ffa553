"""Type-checks the manual's examples and the gallery's scripts, as mypy would check a user's own code.

Some mistakes are checked with them, each marked with the error that it must raise, since a stub that
accepted anything would pass the examples too. Any arguments are passed to mypy.
"""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
MISTAKES = """
import betweenarms as ba

ba.kaplan_mier  # type: ignore[attr-defined]
ba.Path  # type: ignore[attr-defined]
ba.Binary("Death", outcome="died", better="lower", adjsut=["age"])  # type: ignore[call-arg]
ba.Binary("Death", outcome="died", better="less")  # type: ignore[arg-type]
ba.Binary("Death", better="lower")  # type: ignore[call-arg]
ba.demo_trial().compair  # type: ignore[attr-defined]
ba.forest(ba.Published("Death", measure="odds_ratio", better="lower"), limts=(0, 1))  # type: ignore[call-arg]
"""


def script_of(page: Path) -> str:
    """Return a page's Python blocks as one script, with each line at its number in the page."""
    # An example knows which of a result's optional parts it asked for, and does not test them for None.
    script = "# mypy: no-strict-optional\n"
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if block.type == "fence" and block.info == "python" and block.map:
            script += "\n" * (block.map[0] + 1 - script.count("\n")) + block.content
    # What a summary holds depends on the type of endpoint, which a result's own type does not tell.
    return re.sub(
        r"(?m)^(\w+\.summary\.[^#\n]*).*", r"\1  # type: ignore[attr-defined, unused-ignore]", script
    )


def main() -> int:
    with TemporaryDirectory() as folder:
        scripts = {
            f"{page.stem}_md": script_of(page) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        }
        for name, script in {**scripts, "mistakes": MISTAKES}.items():
            Path(folder, f"{name}.py").write_text(script, encoding="utf-8")
        # A script may use one name for several things in turn, and need not annotate its functions.
        lenient = ["--allow-redefinition", "--allow-untyped-defs", "--allow-untyped-calls"]
        command = [sys.executable, "-m", "mypy", *lenient, *sys.argv[1:], folder, "gallery"]
        return subprocess.run(command, cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
