"""A first experiment from a designer's own chart and deck list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.base.errors import InputError
from balance.base.words import counted, listed
from balance.model.game import Beats, Game
from balance.sheets.formats.cells import folded
from balance.sheets.formats.roles import ColumnAnswers
from balance.sheets.type_charts.chart import read_chart
from balance.sheets.type_charts.deck import read_deck
from balance.sheets.type_charts.matchups import Matchups
from balance.sheets.type_charts.names import Names
from balance.sheets.type_charts.readings import ChartReading, ListSide

USUAL_CARDS = 60
MOST_NOTES = 12


@dataclass(frozen=True)
class ChartFile:
    source: str
    reading: ChartReading
    side: ListSide | None
    transpose: bool


@dataclass(frozen=True)
class Start:
    toml: str
    understood: Sequence[str]  # lines for the designer to check


def start_experiment(
    game: Game[Any],
    chart: ChartFile | None,
    deck: str | None,
    cards: int | None,
    columns: Sequence[str] = (),
) -> Start:
    if (beats := game.default_beats()) is None:
        raise InputError(
            f"{game.info.title} takes no --beats, --deck or --cards. Try: balance init elemental"
        )
    understood, answers = [], ColumnAnswers(columns)
    if chart:
        found, notes = read_chart(chart.source, chart.reading, chart.side, chart.transpose, answers)
        beats, understood = found.beats, _chart_lines(chart.source, found, notes)
    if deck is None:
        counts = _shared(list(beats), cards)
        understood += _deck_lines("No deck list, so equal shares", counts, [])
    else:
        counts, notes = read_deck(deck, list(beats) if chart else (), answers)
        if chart:
            counts = {name: counts.get(name, 0) for name in beats}
        else:
            beats, note = _without_chart(list(counts), beats)
            notes = [note, *notes]
        understood += _deck_lines(deck, counts, notes)
    answers.check_all_used()
    try:
        return Start(game.experiment_for(counts, beats), understood)
    except InputError as error:
        sized_by = deck or (chart.source if chart and cards is None else "--cards")
        raise InputError(error.problem, source=sized_by) from None


def _shared(types: Sequence[str], cards: int | None) -> dict[str, int]:
    if cards is None:
        # An even number of each, so that two players are dealt the same number.
        return dict.fromkeys(types, 2 * max(1, round(USUAL_CARDS / 2 / len(types))))
    if cards < len(types):
        raise InputError(f"{len(types)} types need a card each, and {cards} is too few", "--cards")
    each, odd = divmod(cards, len(types))
    return {name: each + (at < odd) for at, name in enumerate(types)}


def _without_chart(types: Sequence[str], default: Beats) -> tuple[Beats, str]:
    usual, own = Names(default), Names(types)
    if not all(name in usual for name in types):
        note = "No chart, so every pair ties. Add --beats, or fill in [design.beats]."
        return {name: [] for name in types}, note
    beats = {
        name: [own.spellings[folded(b)] for b in default[usual.spellings[key]] if b in own]
        for key, name in own.spellings.items()
    }
    return beats, "No chart, so these types keep the game's own matchups."


def _chart_lines(source: str, found: Matchups, notes: Sequence[str]) -> list[str]:
    def tally(noun: str, fate: str, examples: Sequence[str]) -> str:
        count = counted(len(examples), noun)
        return f"{count}, {fate}: {'; '.join(examples)}" if examples else count

    matchups = counted(sum(map(len, found.beats.values())), "matchup")
    lines = [
        *_capped(notes),
        *(f"{name} beats {', '.join(losers) or 'nothing'}" for name, losers in found.beats.items()),
        tally("mutual pair", "tied", [listed(pair) for pair in found.mutual]),
        tally("self-matchup", "dropped", found.selves),
        "If that is the wrong way round, run it again with or without --transpose.",
    ]
    return [f"{source}: {counted(len(found.beats), 'type')}, {matchups}", *_indented(lines)]


def _deck_lines(source: str, counts: Mapping[str, int], notes: Sequence[str]) -> list[str]:
    lines = [*_capped(notes), ", ".join(f"{name} ×{qty}" for name, qty in counts.items() if qty)]
    absent = [name for name, qty in counts.items() if not qty]
    if absent:
        lines.append(f"No cards of {listed(absent)}; the search adds none.")
    kinds = counted(len(counts) - len(absent), "type")
    return [f"{source}: {kinds}, {counted(sum(counts.values()), 'card')}", *_indented(lines)]


def _capped(notes: Sequence[str]) -> list[str]:
    more = [f"… and {counted(len(notes) - MOST_NOTES, 'more note')}."]
    return [*notes[:MOST_NOTES], *(more if len(notes) > MOST_NOTES else [])]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
