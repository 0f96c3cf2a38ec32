"""The commands in the manual's `sh` blocks run, in order, beside a copy of experiments/."""

import re
import shlex
import shutil
from pathlib import Path

import pypdfium2
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    "docs/tutorial.md",
]


def commands(page):
    """Each command's arguments, with the lines of the `text` block after it, if there is one."""
    text = (ROOT / page).read_text("utf-8")
    for block, shown in re.findall(r"```sh\n(.*?)```\s*(?:```text\n(.*?)```)?", text, re.S):
        lines = block.replace("\\\n", " ").splitlines()
        found = [words for line in lines if (words := shlex.split(line, comments=True))]
        for words in found:
            program, *arguments = words[1:] if words[0] == "./run" else words
            assert program == "balance", f"{page}: only balance can be run here, not {program}"
            yield arguments, shown.splitlines() if words is found[-1] else []


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_run_and_print_what_the_page_shows(cli, folder, page):
    shutil.copytree(ROOT / "experiments", folder / "experiments")
    steps = list(commands(page))
    assert steps
    for arguments, shown in steps:
        result = cli(*arguments)
        assert result.code == 0, (arguments, result.err)
        printed = " ".join((result.out + result.err).split())
        for line in shown:
            assert " ".join(line.split()) in printed, arguments
    for printed_deck in folder.glob("*.pdf"):
        assert len(pypdfium2.PdfDocument(printed_deck)) > 1


@pytest.mark.parametrize("name", ["tutorial-chart.csv", "tutorial-deck.csv"])
def test_the_tutorial_shows_its_spreadsheets_as_they_are(name):
    sheet = (ROOT / "experiments" / name).read_text("utf-8")
    assert f"```csv\n{sheet}```" in (ROOT / "docs/tutorial.md").read_text("utf-8")
