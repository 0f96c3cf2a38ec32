"""One synchronous game and its Python players, who are told and asked at the kernel's pauses."""

import random
from collections.abc import Callable, Iterator
from struct import Struct

import numpy as np

from balance.games.pit.design import MOST_PLAYERS, MOST_TRADED, PitDesign, ScriptedPlayer
from balance.games.pit.kernel.cards import kinds
from balance.games.pit.kernel.pausing import DEALT, ILLEGAL, TO_ACT, TO_CONFIRM, pauses
from balance.games.pit.kernel.state import EVENT, OFFERED, REFUSED, TRADED, new_table
from balance.games.pit.python.moves import PASSING, in_words
from balance.games.pit.python.player import Offer, quickly
from balance.games.pit.python.seated_player import SeatedPlayer
from balance.stats.streams import Stream

EVENT_FIELDS = Struct(f"{EVENT.itemsize // 8}q")


def _members(bits: int) -> list[int]:
    return [at for at in range(bits.bit_length()) if bits >> at & 1]


NUMBERS = [frozenset(_members(bits)) for bits in range(2 << MOST_TRADED)]
SEATS = [_members(bits) for bits in range(1 << MOST_PLAYERS)]


def seed_shared_generators(seed: str) -> None:
    """Seed `random` and numpy, for a player that reaches past `seat.random`."""
    random.seed(seed)
    np.random.seed(random.getrandbits(32))


class ScriptedGame:
    """One game played step by step. With any Python player, only a worker may make one."""

    def __init__(
        self, design: PitDesign, stream: Stream, index: int, occasion: Callable[[], str]
    ) -> None:
        self._design, self._stream, self._index = design, stream, index
        self._table = new_table(design)
        self.state = self._table[0]
        # Views of the fields, since looking one up in a record is slow.
        self._score, self._hands = self._table["score"], self._table["hands"][0]
        self.faults: dict[int, str] = {}  # each seat's first illegal move
        seed = f"{stream.key}:{index}"
        if design.scripts:
            seed_shared_generators(seed)
        self._players = {
            seat: SeatedPlayer(design, seat, seed, occasion)
            for seat, entrant in enumerate(design.lineup)
            if isinstance(entrant, ScriptedPlayer)
        }
        self._seats = sum(1 << seat for seat in self._players)

    def moments(self, *, watched: bool) -> Iterator[int]:
        """Play, and yield DEALT and SCORED as they come. If `watched`, yield each HAPPENED too."""
        answer, heard = np.zeros(4, np.int64), np.zeros(MOST_PLAYERS, EVENT)
        key = np.uint64(self._stream.key)
        game = pauses(self._table, key, self._index, answer, heard, watched)
        # Python reads and writes a memoryview many times quicker than an array.
        reply, heard_bytes = answer.data, heard.view(np.uint8).data
        players, action, last_cycle = self._players, PASSING, 0
        for reason, events, cycle, seat, hand, numbers, responder, number in game:
            if events:
                self._tell(heard_bytes[: events * EVENT_FIELDS.size], last_cycle)
            last_cycle = cycle
            if reason == TO_ACT:
                action = players[seat].act(hand, cycle, NUMBERS[numbers])
            elif reason == TO_CONFIRM:
                action = players[seat].confirm(hand, cycle, NUMBERS[numbers], responder, number)
            elif reason == ILLEGAL:
                if seat not in self.faults:
                    self.faults[seat] = in_words(action, hand, kinds(self._design))
            else:
                if reason == DEALT:
                    self._show_hands()
                yield reason
            reply[0], reply[1], reply[2], reply[3], _ = action

    def _show_hands(self) -> None:
        number = self._score["rounds"].item() + 1
        points = self._score["points"][0, : self._design.players].tolist()
        for seat, player in self._players.items():
            player.new_round(number, points, self._hands.item(seat))

    def _tell(self, events: memoryview, cycle: int) -> None:
        players = self._players
        for kind, actor, caller, number, given, taken, hearers in EVENT_FIELDS.iter_unpack(events):
            if kind == OFFERED:
                offer = quickly(Offer, (actor + 1, number, cycle))
                for seat in SEATS[hearers & self._seats & ~(1 << actor)]:
                    players[seat].hear_offer(offer)
            elif kind == TRADED:
                seen = {actor: (given, taken), caller: (taken, given)}
                for seat in SEATS[hearers & self._seats]:
                    gave, got = seen.get(seat, (0, 0))
                    players[seat].hear_trade(caller, actor, number, cycle, gave, got)
            elif kind == REFUSED:
                players[actor].hear_refusal(caller, number)
