"""The games that an audit plays. All of this runs in workers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from statistics import fmean

from balance.games.custom.playing import silenced
from balance.games.rules.batches import dealing
from balance.games.rules.playing import BoundRules, Dealer, Played, Setup, Wrap
from balance.games.rules.survey import can_name_a_metric
from balance.model.audit import DealResult, NamedChoice, Probe, Twist
from balance.players.leaks import find_leaks
from balance.players.likeness import likeness
from balance.players.log import Call, Event
from balance.players.simple import Banned, ByPlace, Habit
from balance.players.table import payoff
from balance.workers.activity import now_playing

GAMES_OUTLINED, MOST_CALLS_OUTLINED = 40, 20_000
GAMES_FOR_LEAKS = 40


def random_play(setup: Setup) -> tuple[float, bool]:
    """The table's calls in a game, and whether any of them is a secret choice."""
    log: list[Event] = []
    with dealing(setup, range(GAMES_OUTLINED)) as dealer:
        for index in range(GAMES_OUTLINED):
            dealer.play(index, log=log)
            if len(log) > MOST_CALLS_OUTLINED:
                break
    return len(log) / (index + 1), any(event.call is Call.CHOOSE_SECRETLY for event in log)


def offers(setup: Setup, games: range) -> Counter[NamedChoice]:
    found = Counter[NamedChoice]()
    with dealing(setup, games) as dealer:
        for index in games:
            log: list[Event] = []
            dealer.play(index, log=log)
            found.update(_offers_in(log))
    return found


def _offers_in(log: Iterable[Event]) -> Iterator[NamedChoice]:
    offered, drawn = defaultdict[object, set[str]](set), defaultdict[object, set[str]](set)
    for call, seat, value, _, options, _ in log:
        if call is Call.DRAW and isinstance(value, str) and value not in offered[seat]:
            drawn[seat].add(str(value))
        elif call in (Call.CHOOSE, Call.CHOOSE_SECRETLY):
            texts = (str(each) for each in options if isinstance(each, str))
            names = frozenset(filter(can_name_a_metric, texts))
            new, size = names - offered[seat], len(set(map(likeness, options)))
            offered[seat] |= names
            taken = str(value) if isinstance(value, str) and value in names else None
            yield NamedChoice(names, size, taken, new, names & drawn[seat])


def leaks(setup: Setup, games: range) -> list[str]:
    found = []
    for index in games:

        def occasion() -> str:
            return "while looking for leaks, in a game with other hidden cards or dice"

        with silenced(), setup.script.blamed(occasion):
            rules = BoundRules(setup, index)
            rules.before_each = partial(now_playing, occasion)
            found += find_leaks(rules, GAMES_FOR_LEAKS, index << 64 | setup.stream.key)
    return found


def probe(
    setup: Setup, cooperative: bool, plan: Mapping[Probe, range], games: range
) -> dict[Probe, list[DealResult]]:
    deals: dict[Probe, list[DealResult]] = {each: [] for each in plan}
    with dealing(setup, games) as dealer:
        for index in games:
            table = _ProbedDeal(dealer, index, cooperative)
            for each, wanted in plan.items():
                if index in wanted:
                    deals[each].append(table.play(each))
    return deals


class _ProbedDeal:
    """Probes share the game in which nobody departs from the usual."""

    def __init__(self, dealer: Dealer, index: int, cooperative: bool) -> None:
        self._dealer, self._index, self._cooperative = dealer, index, cooperative
        self._seats = range(1, dealer.rules.seats + 1)
        self._own = self._seats[index % len(self._seats)]
        self._group = dealer.setup.policy_number(index)
        self._usual = cache(lambda among: dealer.play(index, [among] * len(self._seats)))
        self._altered_by = cache(self._twists_that_alter)

    def play(self, probe: Probe) -> DealResult:
        usual, is_twin = self._usual(probe.among), probe.player == probe.among
        if is_twin and (probe.twist, probe.option) not in self._altered_by(probe.among):
            return self._deal(usual, 0, 0)
        taken = self._seats if probe.twist is Twist.EVERY_SEAT else [self._own]
        lineup = [probe.player if seat in taken else probe.among for seat in self._seats]
        game = self._dealer.play(self._index, lineup, {self._own: _wrap(probe)})
        # A twin's game is the usual one until it departs, so their luck cancels. Another player's
        # is not, and the seats' mean, which it comes to over all deals, has less luck in it.
        peers = [self._own] if is_twin else self._seats
        worth = partial(self._worth, wins_only=probe.twist is Twist.BAN)
        lead = worth(game, self._own) - fmean(worth(usual, seat) for seat in peers)
        return self._deal(game, lead, len(game.choices))

    def _twists_that_alter(self, among: str) -> set[tuple[Twist, str]]:
        own = [each for each in self._usual(among).choices if each[0] == self._own]
        passed_over = {each for _, options, taken in own for each in options if each != taken}
        return {
            *((Twist.BAN, taken) for _, _, taken in own),
            *((Twist.ALWAYS, option) for option in passed_over),
        }

    def _worth(self, game: Played, seat: int, wins_only: bool) -> float:
        winners = game.result.winners
        if wins_only or self._cooperative:
            return seat in winners
        return payoff(winners, seat, len(self._seats))

    def _deal(self, game: Played, lead: float, choices: int) -> DealResult:
        won, counts = self._own in game.result.winners, bool(game.result.winners)
        counts |= self._cooperative
        return DealResult(won, counts, lead, self._group, choices, game.searches, game.misfits)


def _wrap(probe: Probe) -> Wrap:
    match probe.twist:
        case Twist.BAN:
            return partial(Banned, option=probe.option)
        case Twist.ALWAYS:
            return partial(Habit, option=probe.option)
        case Twist.FIRST | Twist.LAST:
            return lambda _: ByPlace(0 if probe.twist is Twist.FIRST else -1)
    return lambda player: player
