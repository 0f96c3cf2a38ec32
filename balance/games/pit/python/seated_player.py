"""One Python player in its seat, for either engine. It is told only what that seat hears."""

from collections import Counter
from collections.abc import Callable, Sequence
from inspect import isclass
from random import Random

from balance.base.errors import InputError, unknown
from balance.games.pit.design import PitDesign, ScriptedPlayer
from balance.games.pit.kernel.cards import kinds, unpacked
from balance.games.pit.kernel.state import RESPOND
from balance.games.pit.kernel.stepwise import can_win
from balance.games.pit.python.moves import PASSING, Action, action_of, giving, named
from balance.games.pit.python.player import Offer, Player, Response, Seat, Trade


def player_class(entrant: ScriptedPlayer) -> type[Player]:
    """Only a worker may call this."""
    path, name = entrant.script.path, entrant.class_name
    defined = vars(entrant.script.module())
    players = {
        key: each
        for key, each in defined.items()
        if isclass(each) and issubclass(each, Player) and each is not Player
    }
    if name in defined and name not in players:
        raise InputError(f"{name} must be a subclass of balance.Player.", source=path)
    if name not in players:
        raise InputError(unknown("player", name, players).problem, source=path)
    for method in ("act", "confirm"):
        if getattr(players[name], method) is getattr(Player, method):
            raise InputError(f"{name} needs a method called {method}.", source=path)
    return players[name]


class SeatedPlayer:
    """Its own arguments count seats from 0 and pack cards, as the kernel does."""

    def __init__(
        self, design: PitDesign, seat: int, seed: str, occasion: Callable[[], str]
    ) -> None:
        entrant = design.lineup[seat]
        assert isinstance(entrant, ScriptedPlayer)
        self._design, self._seat, self._script = design, seat, entrant.script
        self._kinds, self._random = kinds(design), Random(f"{seed}:{seat}")
        self._occasion = lambda: f"{design.styles[seat]} in seat {seat + 1}{occasion()}"
        self._hand, self._named_hand, self._can_ring = 0, Counter[str](), False
        kind = player_class(entrant)
        with self._script.blamed(self._occasion):
            self._player = kind()

    def new_round(self, number: int, scores: Sequence[int], hand: int) -> None:
        self._round, self._scores = number, dict(enumerate(scores, 1))
        self._offers: list[Offer] = []
        self._answered: dict[tuple[int, int], Offer] = {}
        self._offered_at: dict[int, int] = {}
        self._trades: tuple[Trade, ...] = ()
        self._refused: tuple[Offer, ...] = ()
        with self._script.blamed(self._occasion):
            self._player.new_round(self._view(hand, 0))

    def hear_offer(self, caller: int, number: int, cycle: int) -> None:
        if caller == self._seat:
            self._offered_at[number] = cycle
        else:
            self._offers.append(Offer(caller + 1, number, cycle))

    def hear_trade(
        self, caller: int, responder: int, number: int, cycle: int, gave: int, got: int
    ) -> None:
        if caller == self._seat:
            self._offered_at.pop(number, None)
        cards = named(gave, self._kinds), named(got, self._kinds)
        self._trades += (Trade(caller + 1, responder + 1, number, cycle, *cards),)

    def hear_refusal(self, caller: int, number: int) -> None:
        if offer := self._answered.pop((caller, number), None):
            self._refused += (offer,)

    def has_open(self, number: int, cycle: int) -> bool:
        made = self._offered_at.get(number)
        return made is not None and cycle <= made + self._design.offer_lifetime

    def act(self, hand: int, cycle: int) -> Action:
        with self._script.blamed(self._occasion):
            move = self._player.act(self._view(hand, cycle))
            action = action_of(move, self._kinds)
        if action.kind == RESPOND and isinstance(move, Response):
            self._answered[action.other, action.number] = move.offer
            self._offers = [each for each in self._offers if each != move.offer]
        return action

    def confirm(self, hand: int, cycle: int, responder: int, number: int) -> Action:
        with self._script.blamed(self._occasion):
            cards = self._player.confirm(self._view(hand, cycle), responder + 1, number)
            declined = cards is None or (isinstance(cards, list | tuple) and not cards)
            return PASSING if declined else giving(cards, number, responder, self._kinds)

    def _view(self, hand: int, cycle: int) -> Seat:
        if hand != self._hand:
            self._hand, self._can_ring = hand, can_win(hand)
            self._named_hand = Counter(unpacked(hand, self._kinds))
        oldest = cycle - self._design.offer_lifetime
        self._offers = [each for each in self._offers if each.cycle >= oldest]
        return Seat(
            number=self._seat + 1,
            hand=self._named_hand.copy(),
            can_ring=self._can_ring,
            offers=tuple(self._offers),
            my_offers=frozenset([n for n, made in self._offered_at.items() if made >= oldest]),
            trades=self._trades,
            refused=self._refused,
            cycle=cycle,
            round=self._round,
            scores=self._scores.copy(),
            values=dict(self._design.commodities),
            random=self._random,
        )
