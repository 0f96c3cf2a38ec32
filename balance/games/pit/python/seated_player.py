"""One Python player in its seat, for either engine. It is told only what that seat hears."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from inspect import isclass
from random import Random

from balance.base.errors import InputError, unknown
from balance.games.pit.design import PitDesign, ScriptedPlayer
from balance.games.pit.kernel.cards import kinds
from balance.games.pit.kernel.state import RESPOND
from balance.games.pit.kernel.stepwise import can_win
from balance.games.pit.python.moves import PASSING, Action, CardNames, action_of, giving
from balance.games.pit.python.player import Offer, Player, Response, Seat, Trade, quickly


def player_class(entrant: ScriptedPlayer) -> type[Player]:
    """Load and check a user's player class. Only a worker may call this."""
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


@lru_cache(maxsize=8)
def _card_names(design: PitDesign) -> CardNames:
    return CardNames(kinds(design))


class SeatedPlayer:
    """A user's player in a seat. Like the kernel, this counts seats from 0 and packs cards."""

    def __init__(
        self, design: PitDesign, seat: int, seed: str, occasion: Callable[[], str]
    ) -> None:
        entrant = design.lineup[seat]
        assert isinstance(entrant, ScriptedPlayer)
        self._number, self._lifetime = seat + 1, design.offer_lifetime
        self._names, self._values = _card_names(design), dict(design.commodities)
        self._random = Random(f"{seed}:{seat}")
        self._blamed = partial(
            entrant.script.blamed, lambda: f"{design.styles[seat]} in seat {seat + 1}{occasion()}"
        )
        self._hand, self._named_hand, self._can_ring = 0, dict[str, int](), False
        self._offers: list[Offer] = []
        self.hear_offer = self._offers.append  # of another seat
        kind = player_class(entrant)
        self._enter_home = entrant.script.loaded().enter
        with self._blamed():
            self._player = kind()

    def new_round(self, number: int, scores: Sequence[int], hand: int) -> None:
        self._round, self._scores = number, dict(enumerate(scores, 1))
        self._offers.clear()
        self._answered: dict[tuple[int, int], Offer] = {}
        self._trades: tuple[Trade, ...] = ()
        self._refused: tuple[Offer, ...] = ()
        with self._blamed():
            self._player.new_round(self._view(hand, 0, frozenset()))

    def hear_trade(
        self, caller: int, responder: int, number: int, cycle: int, gave: int, got: int
    ) -> None:
        listed = self._names.listed
        trade = quickly(
            Trade, (caller + 1, responder + 1, number, cycle, listed(gave), listed(got))
        )
        self._trades += (trade,)

    def hear_refusal(self, caller: int, number: int) -> None:
        if offer := self._answered.pop((caller, number), None):
            self._refused += (offer,)

    def act(self, hand: int, cycle: int, my_offers: frozenset[int]) -> Action:
        self._enter_home()
        try:
            move = self._player.act(self._view(hand, cycle, my_offers))
            action = action_of(move, self._names)
        except BaseException:
            with self._blamed():  # entered only now, as that takes longer than most moves
                raise
        if isinstance(move, Response) and action.kind == RESPOND:
            offer = self._answered[action.other, action.number] = move.offer
            while offer in self._offers:
                self._offers.remove(offer)
        return action

    def confirm(
        self, hand: int, cycle: int, my_offers: frozenset[int], responder: int, number: int
    ) -> Action:
        self._enter_home()
        try:
            cards = self._player.confirm(self._view(hand, cycle, my_offers), responder + 1, number)
            declined = cards is None or (isinstance(cards, (list, tuple)) and not cards)
            return PASSING if declined else giving(cards, number, responder, self._names)
        except BaseException:
            with self._blamed():
                raise

    def _view(self, hand: int, cycle: int, my_offers: frozenset[int]) -> Seat:
        if hand != self._hand:
            self._hand, self._can_ring = hand, can_win(hand)
            self._named_hand = self._names.counted(hand)
        offers, oldest = self._offers, cycle - self._lifetime
        while offers and offers[0].cycle < oldest:
            del offers[0]
        # Counter's own ways to copy are written in Python, and take five times as long.
        named_hand = dict.__new__(Counter)
        dict.update(named_hand, self._named_hand)
        return Seat(
            self._number,
            named_hand,
            self._can_ring,
            tuple(offers),
            my_offers,
            self._trades,
            self._refused,
            cycle,
            self._round,
            self._scores.copy(),
            self._values.copy(),
            self._random,
        )
