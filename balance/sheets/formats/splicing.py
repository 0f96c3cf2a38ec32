"""Changing a cell's text by the least, so that its spacing and its formatting stay."""

import re
from collections.abc import Iterator, Sequence

from balance.sheets.formats.cells import tidy

_DIGITS = re.compile(r"(\d+)")
# Around the text: spaces, and the apostrophe that keeps a spreadsheet from running it.
_MARGINS = re.compile(r"(\s*(?:'\s*(?=[=+\-@]))?)(.*?)\s*", re.DOTALL)


def spliced(runs: Sequence[str], new: str) -> list[str]:
    """The runs of a text, changed to read as `new`. What is new joins the run that it replaces."""
    old = "".join(runs)
    if not old:
        return [new, *runs[1:]]
    letters, ending = list(old), ""
    for start, end, text in reversed(list(_edits(old, new))):
        letters[start:end] = [""] * (end - start)
        if start < len(old):
            letters[start] = text + letters[start]
        else:
            ending += text
    letters[-1] += ending
    left = iter(letters)
    return ["".join(next(left) for _ in run) for run in runs]


def _edits(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Number by number and the words between them, where the two texts have as many numbers."""
    margins, wanted = _MARGINS.fullmatch(old), _MARGINS.fullmatch(new)
    assert margins and wanted
    pieces = _DIGITS.split(margins[2]), _DIGITS.split(wanted[2])
    if len(pieces[0]) != len(pieces[1]):
        pieces = [margins[2]], [wanted[2]]
    start = margins.end(1)
    for was, now in zip(*pieces, strict=True):
        if tidy(f"|{was}|") != tidy(f"|{now}|"):
            head = 0 if was.isdigit() else _shared_start(was, now)
            tail = 0 if was.isdigit() else _shared_start(was[head:][::-1], now[head:][::-1])
            yield start + head, start + len(was) - tail, now[head : len(now) - tail]
        start += len(was)


def _shared_start(one: str, other: str) -> int:
    same = [a == b for a, b in zip(one, other, strict=False)]
    return [*same, False].index(False)
