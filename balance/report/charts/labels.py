"""Names cut to fit a chart, and still told apart. The chart's table has them whole."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable
from os.path import commonprefix

from rich.cells import cell_len, set_cell_size

LONGEST_LABEL = 16


def short_labels(names: Iterable[str], longest: int = LONGEST_LABEL) -> dict[str, str]:
    """A different label for each name. Names that begin alike lose what they share."""
    labels = {name: _cut(name, longest) for name in names}
    for likeness in (lambda name: name.partition(" ")[0], labels.__getitem__):
        for alike in _groups(labels, likeness):
            shared = commonprefix(alike)  # noqa: RUF071 (these are not paths)
            labels |= {name: _cut_after(shared, name, longest) for name in alike}
    if len(set(labels.values())) == len(labels):
        return labels
    room = longest - len(f"{len(labels)}. ")
    return {name: f"{at}. {_cut(name, room)}" for at, name in enumerate(labels, 1)}


def two_line_labels(names: Iterable[str]) -> dict[str, str]:
    """As `short_labels`, but a name that fits on two lines is whole."""
    labels = short_labels(names)
    for name, label in labels.items():
        lines = textwrap.wrap(name, LONGEST_LABEL, break_long_words=False)
        fits = len(lines) == 2 and max(map(cell_len, lines)) <= LONGEST_LABEL
        if label != name and fits and " ".join(lines) == name:
            labels[name] = "\n".join(lines)
    return labels


def _groups(names: Iterable[str], likeness: Callable[[str], str]) -> list[list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[likeness(name)].append(name)
    return [each for each in groups.values() if len(each) > 1]


def _cut(name: str, longest: int) -> str:
    """Long names often differ only in their ends, so both stay."""
    if cell_len(name) <= longest:
        return name
    end = name[-(longest // 3) :].lstrip()
    return f"{set_cell_size(name, longest - 1 - cell_len(end)).rstrip()}…{end}"


def _cut_after(shared: str, name: str, longest: int) -> str:
    """Keep the name from the word in which it differs, or from the letter in a long word."""
    word = shared.rfind(" ") + 1
    start = word if cell_len(shared[word:]) < longest // 2 else len(shared) - 1
    if cell_len(name) <= longest or not start:
        return _cut(name, longest)
    rest = _cut(name[start:], longest - 1 - cell_len(name[0]))
    return f"{set_cell_size(name[:start], longest - 1 - cell_len(rest)).rstrip()}…{rest}"
