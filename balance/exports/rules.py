"""The rules and settings of a design, for every condition of `[across]`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from balance.base.tables import flattened, written_briefly
from balance.base.words import listed
from balance.experiment.conditions import Condition, in_words
from balance.experiment.model import Experiment
from balance.experiment.paths import portable_design
from balance.experiment.set_ups import set_ups_of
from balance.experiment.varying import setting_in_words, varied_keys
from balance.exports.cards import boxed_cards, cards_of, designs_of
from balance.exports.changes import box_changes
from balance.model.cards import RuleSheet

SETUP = "Before you start"


def rules_of(experiment: Experiment) -> RuleSheet:
    """A sentence that holds under only some conditions says which."""
    box, game = boxed_cards(experiment), experiment.game

    def sheet(design: Any) -> RuleSheet:
        setup = {SETUP: box_changes(box, cards_of(game, design)).sentences}
        return {
            **setup,
            **(game.rule_sheet(design) or {"The figures assume": game.assumptions(design)}),
        }

    conditions, sheets = experiment.across.conditions, list(map(sheet, designs_of(experiment)))
    if game.rule_sheet(experiment.design):
        conditions = tuple(map(_at_the_table, conditions))
    merged = {
        heading: list(_merged([each.get(heading, ()) for each in sheets], conditions))
        for heading in dict.fromkeys(heading for each in sheets for heading in each)
    }
    return {heading: each for heading, each in merged.items() if each}


def set_up_table(experiment: Experiment) -> Sequence[Sequence[str]]:
    """A header with each condition in words, and a row for each setting that one has of its own."""
    set_ups, every = set_ups_of(experiment.design), experiment.across.conditions
    at_the_table = list(map(_at_the_table, every))
    named = at_the_table if len({each.label for each in at_the_table}) == len(every) else every
    # Once every condition has been played, one that lacks a varied setting never reads it.
    is_surveyed = all(each.label in set_ups for each in every)
    unread = varied_keys(experiment.space, experiment.space.tables.vary) if is_surveyed else []
    shared = flattened(portable_design(experiment.game, experiment.design))

    def cell(key: str, own: Mapping[str, Any]) -> str:
        if key in unread and key not in own:
            return "–"
        return written_briefly(own[key] if key in own else shared[key])

    rows = [
        [setting_in_words(key), *(cell(key, set_ups.get(each.label, {})) for each in every)]
        for key in sorted({key for own in set_ups.values() for key in own})
    ]
    header = ["With", *(in_words([each], named) or each.label for each in named)]
    return [header, *rows] if rows else []


def settings_of(experiment: Experiment) -> Mapping[str, str]:
    """The settings that the cards do not show. A condition's key has each of its values."""
    game = experiment.game
    sheets = game.sheets(experiment.design)
    values: dict[str, dict[str, None]] = {}
    for design in designs_of(experiment):
        table = {
            key: value
            for key, value in portable_design(game, design).items()
            if not (key in sheets or (game.cards(design) and isinstance(value, dict)))
        }
        for key, value in flattened(table).items():
            values.setdefault(key, {})[written_briefly(value)] = None
    set_up = {key for own in set_ups_of(experiment.design).values() for key in own}
    return {key: listed(list(each), "or") for key, each in values.items() if key not in set_up}


def _at_the_table(condition: Condition) -> Condition:
    """A condition as the rules give it, where a lineup is only a number of players."""
    settings, terms = dict[str, Any](), []
    for (key, value), term in zip(condition.settings.items(), condition.terms, strict=True):
        settings |= {"players": len(value)} if key == "lineup" else {key: value}
        terms.append(f"players={len(value)}" if key == "lineup" else term)
    return Condition(settings, tuple(terms))


def _merged(versions: Sequence[Sequence[str]], every: Sequence[Condition]) -> Iterator[str]:
    """The sentences that all share, with what each condition says between them."""
    shared = [each for each in versions[0] if all(each in other for other in versions)]
    passages = [_passages(each, shared) for each in versions]
    for at, sentence in enumerate([*shared, None]):
        conditions: dict[str, list[Condition]] = {}
        for condition, own in zip(every, passages, strict=bool(every)):
            if own[at]:
                conditions.setdefault(" ".join(own[at]), []).append(condition)
        for passage, some in conditions.items():
            yield f"With {in_words(some, every)}: {passage}"
        if sentence:
            yield sentence


def _passages(sentences: Sequence[str], shared: Sequence[str]) -> list[list[str]]:
    passages: list[list[str]] = [[] for _ in range(len(shared) + 1)]
    at = 0
    for sentence in sentences:
        if sentence in shared:
            at = shared.index(sentence) + 1
        else:
            passages[at].append(sentence)
    return passages
