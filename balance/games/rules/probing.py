"""The games that an audit plays. All of this runs in workers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import cycle
from statistics import fmean

from balance.games.custom.playing import silenced
from balance.games.rules.batches import dealing
from balance.games.rules.playing import Dealer, Played, Setup
from balance.model.audit import DealResult, NamedChoice, Probe
from balance.model.players import LEARNER, RANDOM, Habit
from balance.players.leaks import find_leaks
from balance.players.likeness import likeness
from balance.players.log import Call, Event
from balance.players.names import TEXT, Wordless, name_of
from balance.workers.activity import now_playing

GAMES_OUTLINED, MOST_CALLS_OUTLINED = 40, 20_000


def random_play(setup: Setup) -> tuple[float, float, bool]:
    """The choices in a game, all its calls to the table, and whether any choice is secret."""
    log: list[Event] = []
    with dealing(setup, range(GAMES_OUTLINED)) as dealer:
        for index in range(GAMES_OUTLINED):
            dealer.play(index, log=log)
            if len(log) > MOST_CALLS_OUTLINED:
                break
    calls, games = Counter(event.call for event in log), index + 1
    secret = calls[Call.CHOOSE_SECRETLY]
    return (calls[Call.CHOOSE] + secret) / games, len(log) / games, secret > 0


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
        if call is Call.DRAW and isinstance(value, TEXT) and name_of(value) not in offered[seat]:
            drawn[seat].add(name_of(value))
        elif call in (Call.CHOOSE, Call.CHOOSE_SECRETLY):
            names = frozenset(n for n in map(name_of, options) if not isinstance(n, Wordless))
            new, size = names - offered[seat], len(set(map(likeness, options)))
            offered[seat] |= names
            taken = name_of(value) if name_of(value) in names else None
            yield NamedChoice(names, size, taken, new, names & drawn[seat])


def leaks(setup: Setup, games: range) -> list[str]:
    """Each kind of player takes its turn, since one may reach what the others never do."""
    players = cycle([RANDOM, LEARNER, *setup.declaration.strategies])

    def occasion() -> str:
        return "while looking for leaks, in a game with other hidden cards or dice"

    def play(index: int, log: list[Event]) -> None:
        dealer.play(index, [next(players)] * dealer.rules.seats, log)
        now_playing(occasion)

    with silenced(), setup.script.blamed(occasion):
        dealer = Dealer(setup, games.start)
        dealer.rules.before_each = partial(now_playing, occasion)
        return find_leaks(dealer.rules, play, games, games.start << 64 | setup.stream.key)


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
        self._altered_by = cache(self._habits_that_alter)
        self._offered = cache(lambda among: self._usual(among).offered_to(self._own))

    def play(self, probe: Probe) -> DealResult:
        usual, is_twin = self._usual(probe.among), probe.player == probe.among
        is_twin &= not probe.whole_team
        if is_twin and (probe.habit, probe.option) not in self._altered_by(probe.among):
            return self._deal(probe, usual, 0, 0)
        taken = self._seats if probe.whole_team else [self._own]
        lineup = [probe.name if seat in taken else probe.among for seat in self._seats]
        game = self._dealer.play(self._index, lineup)
        # A twin's game is the usual one until it departs, so their luck cancels. Another player's
        # is not, and the seats' mean, which it comes to over all deals, has less luck in it.
        peers = [self._own] if is_twin else self._seats
        worth = partial(self._worth, wins_only=probe.habit is Habit.NEVER)
        lead = worth(game, self._own) - fmean(worth(usual, seat) for seat in peers)
        return self._deal(probe, game, lead, len(game.choices))

    def _habits_that_alter(self, among: str) -> set[tuple[Habit, str]]:
        found = set()
        for seat, options, option in self._usual(among).choices:
            if seat == self._own:
                taken = name_of(option)
                found |= {(Habit.ALWAYS, name) for name in map(name_of, options) if name != taken}
                found.add((Habit.NEVER, taken))
        return found

    def _worth(self, game: Played, seat: int, wins_only: bool) -> float:
        winners = game.result.winners
        if winners or wins_only or self._cooperative:
            return seat in winners
        return 1 / len(self._seats)

    def _deal(self, probe: Probe, game: Played, lead: float, choices: int) -> DealResult:
        winners = game.result.winners
        return DealResult(
            won=self._own in winners,
            counts=bool(winners) or self._cooperative,
            par=len(winners) / len(self._seats),
            lead=lead,
            group=self._group,
            choices=choices,
            role=game.role_of(self._own),
            offered=probe.habit is not Habit.NEVER or probe.option in self._offered(probe.among),
            searches=game.searches,
            misfits=game.misfits,
        )
