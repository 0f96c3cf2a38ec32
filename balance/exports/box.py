"""What is printed of a design: which cards, how many aids, and the words that go with them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from balance.experiment.model import Experiment
from balance.exports.cards import designs_of, narrowed
from balance.exports.changes import box_changes
from balance.exports.rules import rules_of, set_up_table, settings_of
from balance.model.cards import CardSet, RuleSheet
from balance.sheets.cards.changes import left_behind

CHANGES, SET_UP = "Changes to your cards", "Set-up"
NO_CHANGES = "The cards are as they were."


@dataclass(frozen=True)
class Selection:
    """Which cards were asked for."""

    sheet: str | None = None
    omitted: Sequence[str] = ()  # columns
    changed: bool = False
    faces: bool = True


@dataclass(frozen=True)
class Box:
    title: str
    cards: CardSet  # all that it holds
    faces: CardSet  # those to print
    rules: RuleSheet
    settings: Mapping[str, str]
    set_up: Sequence[Sequence[str]]  # a table, its header first
    states_its_rules: bool  # or else they are a designer's, and need the settings
    matchup_cards: int = 1
    owned: CardSet = ()  # by someone who has the original design
    changes: Sequence[str] = ()  # for that owner to make


def box_of(experiment: Experiment, selection: Selection, original: Experiment | None) -> Box:
    game, cards = experiment.game, narrowed(experiment, selection.sheet, selection.omitted)
    words = rules_of(experiment), settings_of(experiment), set_up_table(experiment)
    box = Box(game.info.title, cards, cards, *words, bool(game.rule_sheet(experiment.design)))
    if original:
        owned = narrowed(original, selection.sheet, selection.omitted)
        changes = box_changes(owned, cards, dict(_left_behind(experiment)))
        box = replace(box, owned=owned, changes=changes.sentences or [NO_CHANGES])
        if selection.changed:
            box = replace(box, faces=changes.new_cards, matchup_cards=int(changes.matchups_differ))
    if not selection.faces:
        players = max(game.dump(design).get("players", 1) for design in designs_of(experiment))
        box = replace(box, faces=(), matchup_cards=players)
    return box


def _left_behind(experiment: Experiment) -> Iterator[tuple[tuple[str | None, str, str], str]]:
    """Where each changed cell's old value still stands on its card."""
    for name, tuned in experiment.game.sheets(experiment.design).items():
        for row, attribute in tuned.changed:
            remark = left_behind(tuned.sheet, (row, attribute, 0))
            yield (name, row, tuned.sheet.headings[attribute]), remark
