"""What is measured in a designer's games, in the order in which it is told."""

from balance.games.own.measures.factions import FactionWins, PairingWins
from balance.games.own.measures.measure import Measure
from balance.games.own.measures.outcomes import Outcomes, PlayerReports
from balance.games.own.measures.pool import CardValues, ComboGain
from balance.games.own.measures.scores import Scores
from balance.games.own.measures.seats import SeatWins
from balance.games.own.measures.side_games import AgainstRandom, AgainstStrategies, Bans, RoundRobin
from balance.games.own.measures.usage import Usage

MEASURES: list[Measure] = [
    Outcomes(),
    SeatWins(),
    FactionWins(),
    PairingWins(),
    Scores(),
    Usage(),
    Bans(),
    CardValues(),
    ComboGain(),
    AgainstRandom(),
    RoundRobin(),
    AgainstStrategies(),
    PlayerReports(),
]
