"""The games that the challenge and the audit play. All but `outline_of` run in workers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import cycle
from statistics import fmean

from balance.auditing.records import DealResult, NamedChoice, Outline
from balance.games.own.batches import dealing
from balance.games.own.dealing import Dealer, Played
from balance.games.own.file.design import OwnDesign
from balance.games.own.game import OwnGame
from balance.games.own.restricted import Probe, ProbedDeal
from balance.games.own.results import silenced
from balance.games.own.setup import Setup
from balance.model.players import LEARNER, MISFITS, RANDOM, Habit
from balance.players.plans.plan import Plan
from balance.stats.streams import Stream
from balance.table.calls import Call
from balance.table.leaks import find_leaks
from balance.table.likeness import likeness
from balance.table.log import Event
from balance.table.names import TEXT, Wordless, name_of
from balance.workers.activity import now_playing
from balance.workers.pool import in_workers
from balance.workers.watchdog import Watchdog

GAMES_OUTLINED, MOST_CALLS_OUTLINED = 40, 20_000


def outline_of(game: OwnGame, design: OwnDesign, deadline: float | None) -> Outline:
    calls, subject = [(game.at_random(design),)], game.subject(design)
    ((choices, all_calls, secret),) = in_workers(
        _random_play, calls, None, watchdog=Watchdog(deadline)
    )
    return Outline(
        subject.seats,
        subject.cooperative,
        subject.known.has_choices,
        secret,
        bool(subject.factions),
        game.declaration.strategies,
        subject.known.options,
        choices,
        all_calls,
    )


def _random_play(setup: Setup) -> tuple[float, float, bool]:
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


def offers(game: OwnGame, design: OwnDesign, stream: Stream, games: range) -> Counter[NamedChoice]:
    found = Counter[NamedChoice]()
    with dealing(game.setup(design, stream), games) as dealer:
        for index in games:
            log: list[Event] = []
            dealer.play(index, log=log)
            found.update(_offers_in(log))
    return found


def _offers_in(log: Iterable[Event]) -> Iterator[NamedChoice]:
    offered, drawn = defaultdict[object, set[str]](set), defaultdict[object, set[str]](set)
    held, first_met = defaultdict[object, set[str]](set), dict[tuple[object, str], frozenset[str]]()
    for call, seat, value, _, options, _ in log:
        if call is Call.DRAW and isinstance(value, TEXT):
            held[seat].add(name_of(value))
            drawn[seat] |= {name_of(value)} - offered[seat]
        elif call in (Call.CHOOSE, Call.CHOOSE_SECRETLY):
            names = frozenset(n for n in map(name_of, options) if not isinstance(n, Wordless))
            new, size = names - offered[seat], len(set(map(likeness, options)))
            offered[seat] |= names
            taken = name_of(value) if name_of(value) in names else None
            cards = {name: name.rpartition(".")[2] for name in names}
            uses = frozenset(
                name
                for name, card in cards.items()
                if name not in first_met.setdefault((seat, card), names) and card in held[seat]
            )
            yield NamedChoice(names, size, taken, new, names & drawn[seat], uses)


def best_plan(game: OwnGame, design: OwnDesign, stream: Stream, games: range) -> Plan:
    with dealing(game.setup(design, stream), games) as dealer:
        return dealer.policy(LEARNER, games.start).best_plan or Plan()


def leaks(game: OwnGame, design: OwnDesign, stream: Stream, games: range) -> list[str]:
    """The leaks in these games. Each player has some, since it may reach what others miss."""
    setup = game.setup(design, stream)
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
    game: OwnGame, plan: Mapping[Probe, range], design: OwnDesign, stream: Stream, games: range
) -> dict[Probe, list[DealResult]]:
    """Each probe plays those of `games` that are in its range."""
    deals: dict[Probe, list[DealResult]] = {each: [] for each in plan}
    setup, cooperative = game.setup(design, stream), game.subject(design).cooperative
    with dealing(setup, games) as dealer:
        for index in games:
            deal, group = ProbedDeal(dealer, index), setup.policy_number(index)
            offered = cache(lambda among, deal=deal: deal.usual(among).offered_to(deal.seat))
            for each in (each for each, wanted in plan.items() if index in wanted):
                is_offered = each.habit is not Habit.NEVER or each.option in offered(each.among)
                deals[each].append(_result(deal, each, cooperative, group, is_offered))
    return deals


def _result(
    deal: ProbedDeal, probe: Probe, cooperative: bool, group: int, offered: bool
) -> DealResult:
    def worth(game: Played, seat: int) -> float:
        if game.result.winners or cooperative or probe.habit is Habit.NEVER:
            return seat in game.result.winners
        return 1 / len(deal.seats)

    usual, game = deal.usual(probe.among), deal.game(probe)
    # A twin's game is the usual one until it departs, so their luck cancels. Another player's is
    # not, and the seats' mean, which it comes to over all deals, has less luck in it.
    peers, winners = [deal.seat] if probe.is_twin else deal.seats, game.result.winners
    misfits, searches = game.reported(MISFITS)
    return DealResult(
        won=deal.seat in winners,
        counts=bool(winners) or cooperative,
        par=len(winners) / len(deal.seats),
        lead=worth(game, deal.seat) - fmean(worth(usual, seat) for seat in peers),
        group=group,
        choices=0 if game is usual else len(game.choices),
        role=game.role_of(deal.seat),
        offered=offered,
        searches=searches,
        misfits=misfits,
        outscores=_outscores(game, usual),
    )


def _outscores(game: Played, usual: Played) -> float:
    if not (game.standings and usual.standings):
        return 1 / 2
    own, other = (sum(each.standings[-1].scores.values()) for each in (game, usual))
    return 1 / 2 if own == other else float(own > other)
