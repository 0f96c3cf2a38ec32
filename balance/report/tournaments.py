"""A tournament in the terminal, and as a chart."""

from collections import Counter
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from balance.core.metrics import Unit
from balance.core.views import Categories, Figure, View
from balance.core.words import counted, listed
from balance.report.figures import plain, show
from balance.report.printing import new_table, print_list, print_table
from balance.simulation.tournament import Ranking, Standing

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
    ranking = record.ranking
    console.print(Text(record.heading, "bold"))
    if record.filled:
        seats = Counter(ranking.lineup).items()
        table = listed([f"{counted(count, 'seat')} of {player}" for player, count in seats])
        console.print(Text(f"Too few players were named, so the table has {table}."))
    headings = ["Rank", "Player", "Seats", "Win rate", "Interval", "Could rank", "Illegal moves"]
    standings = new_table(*headings, *["Forfeits"] * record.realtime)
    for each in ranking.standings:
        shown = show(Figure.of(each.win_rate), Unit.RATE)
        standings.add_row(
            *(Text(str(cell)) for cell in (each.rank, each.player, each.seats, shown.value)),
            Text(shown.interval, "dim"),
            Text(_possible_ranks(each)),
            Text(f"{each.illegal_moves:,}"),
            *[Text(f"{each.forfeits:,}")] * record.realtime,
        )
    print_table(console, standings)
    if ranking.unfinished:
        console.print(f"\n{counted(ranking.unfinished, 'game')} had no winner.")
    notes = (f"{each.player}, {note}" for each in ranking.standings for note in each.notes)
    print_list(console, "What went wrong", map(_printable, notes))
    fair = plain(round(1 / len(ranking.lineup), 3), Unit.RATE)
    console.print(Text("\n" + FOOTNOTE.format(fair=fair), "dim"))


def tournament_views(ranking: Ranking) -> list[View]:
    view = Categories(
        key="ranking",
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
