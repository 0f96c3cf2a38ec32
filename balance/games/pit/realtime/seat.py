"""What runs in a player's process: it turns the same `Player` into real-time actions.

An offer is a call. A response is a binding offer, withdrawn if it is ignored. A confirmation is a
binding offer in return. The player's clock goes on one cycle each time that it could act.
"""

from typing import NamedTuple

from balance.base.errors import BalanceError
from balance.games.pit.design import PitDesign
from balance.games.pit.kernel.state import OFFER, RESPOND
from balance.games.pit.python.moves import Action
from balance.games.pit.python.player import Offer
from balance.games.pit.python.scripted import seed_shared_generators
from balance.games.pit.python.seated_player import SeatedPlayer
from balance.games.pit.realtime.built_in import BuiltIn, load_kernels
from balance.games.pit.realtime.floor import Aim, News
from balance.games.pit.realtime.wire import Wire
from balance.workers.loaded_scripts import forget_modules

Answer = tuple[list[Aim], list[Action]]  # the binding offers withdrawn, then the new actions
READY: Answer = ([], [])


class Seating(NamedTuple):
    """The first message of each game."""

    design: PitDesign
    seat: int
    seed: str


def serve(wire: Wire) -> None:
    """Game after game, until the engine goes. An error is the last answer of its game."""
    load_kernels()
    wire.send(READY)
    while True:
        message = wire.await_message()
        try:
            if isinstance(message, Seating):
                trader = _Trader(message)
                wire.send(READY)
            else:
                wire.send(trader.answer(message))
        except BalanceError as error:
            wire.send(error)


def _player(design: PitDesign, seat: int, seed: str) -> SeatedPlayer | BuiltIn:
    if isinstance(design.lineup[seat], str):
        return BuiltIn(design, seat, seed)
    forget_modules()
    seed_shared_generators(f"{seed}:{seat}")
    return SeatedPlayer(design, seat, seed, lambda: "")


class _Trader:
    def __init__(self, seating: Seating) -> None:
        self._seat, self._player = seating.seat, _player(*seating)
        self._lifetime = seating.design.offer_lifetime
        self._offered_at: dict[int, int] = {}  # the cycle, by number
        self._round = self._cycle = 0

    def answer(self, news: News) -> Answer:
        if news.round != self._round:
            self._round, self._cycle = news.round, 0
            self._offered_at.clear()
            self._player.new_round(news.round, news.scores, news.hand)
        self._hear(news)
        actions = self._confirmations(news)
        if not news.pending and not actions:
            self._cycle += 1
            actions = [self._player.act(news.hand, self._cycle, self._my_offers())]
            if actions[0].kind == OFFER:
                self._offered_at[actions[0].number] = self._cycle
        return news.ignored, actions

    def _hear(self, news: News) -> None:
        for caller, number, *trade in news.heard:
            if trade:
                responder, gave, got = trade
                if caller == self._seat:
                    self._offered_at.pop(number, None)
                self._player.hear_trade(caller, responder, number, self._cycle, gave, got)
            else:
                self._player.hear_offer(Offer(caller + 1, number, self._cycle))
        for caller, number in news.ignored:
            self._player.hear_refusal(caller, number)

    def _confirmations(self, news: News) -> list[Action]:
        """Confirm at most one offer, as its cards are then locked. The others go unanswered."""
        for responder, number in news.asked:
            if number in (mine := self._my_offers()):
                action = self._player.confirm(news.hand, self._cycle, mine, responder, number)
                if action.kind == RESPOND or action.fault:
                    return [action]
        return []

    def _my_offers(self) -> frozenset[int]:
        oldest = self._cycle - self._lifetime
        return frozenset(number for number, made in self._offered_at.items() if made >= oldest)
