"""A tournament in words, in the terminal and as a chart."""

from collections import Counter
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from balance.base.words import counted, listed
from balance.model.views import Categories, Figure, Topic, View
from balance.report.figures import plain, show
from balance.report.printing import new_table, print_list, print_table
from balance.simulation.tournament import Ranking, Standing
from balance.stats.metrics import Unit

FOOTNOTE = (
    "A win rate is that of one seat, over games with a winner; among equals it is {fair}. "
    "Intervals hold at 95%, and the possible ranks hold for all players at once."
)


@dataclass(frozen=True)
class TournamentRecord:
    heading: str
    ranking: Ranking
    filled: bool  # with more seats than were asked for
    realtime: bool


def print_tournament(console: Console, record: TournamentRecord) -> None:
    console.print(Text(record.heading, "bold"))
    for remark in remarks(record):
        console.print(Text(remark))
    headings, rows = standings(record)
    table = new_table(*headings)
    for row in rows:
        cells = zip(headings, row, strict=True)
        table.add_row(*(Text(cell, "dim" if name == "Interval" else "") for name, cell in cells))
    print_table(console, table)
    print_list(console, "What went wrong", faults(record.ranking))
    console.print(Text(f"\n{footnote(record.ranking)}", "dim"))


def standings(record: TournamentRecord) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each player."""
    headings = ["Rank", "Player", "Seats", "Win rate", "Interval", "Could rank", "Illegal moves"]
    rows = []
    for each in record.ranking.standings:
        shown = show(Figure.of(each.win_rate), Unit.RATE)
        row = [str(each.rank), each.player, str(each.seats), shown.value, shown.interval]
        row += [_possible_ranks(each), f"{each.illegal_moves:,}"]
        rows.append(row + [f"{each.forfeits:,}"] * record.realtime)
    return headings + ["Forfeits"] * record.realtime, rows


def remarks(record: TournamentRecord) -> list[str]:
    ranking, sentences = record.ranking, []
    if record.filled:
        seats = Counter(ranking.lineup).items()
        table = listed([f"{counted(count, 'seat')} of {player}" for player, count in seats])
        sentences.append(f"Too few players were named, so the table has {table}.")
    if ranking.unfinished:
        sentences.append(f"{counted(ranking.unfinished, 'game')} had no winner.")
    return sentences


def faults(ranking: Ranking) -> list[str]:
    return [
        _printable(f"{each.player}, {note}") for each in ranking.standings for note in each.notes
    ]


def footnote(ranking: Ranking) -> str:
    return FOOTNOTE.format(fair=plain(round(1 / len(ranking.lineup), 3), Unit.RATE))


def tournament_views(ranking: Ranking) -> list[View]:
    view = Categories(
        key="ranking",
        topic=Topic.WINNERS,
        title="Games won by each player",
        caption="For one seat, over games with a winner, with 95% intervals.",
        axis="Win rate",
        unit=Unit.RATE,
        category="Player",
        figures=tuple((each.player, Figure.of(each.win_rate)) for each in ranking.standings),
        reference=1 / len(ranking.lineup),
    )
    return [view]


def _possible_ranks(standing: Standing) -> str:
    best, worst = standing.best_rank, standing.worst_rank
    return str(best) if best == worst else f"{best} to {worst}"


def _printable(text: str) -> str:
    """A note may quote a player's exception, which must not be able to steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
