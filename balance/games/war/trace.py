"""One game of War, watched turn by turn as the kernel plays it."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from balance.games.war.design import MOST_TURNS, WarDesign
from balance.games.war.kernel.dealing import deal
from balance.games.war.kernel.games import play_one
from balance.games.war.kernel.state import LOOP, NOBODY, OUTCOMES, Hands, WarState, new_state
from balance.games.war.kernel.turns import play_turn
from balance.stats.streams import Stream


@dataclass(frozen=True, slots=True)
class Turn:
    """Seats count from 0."""

    battle: int
    face_down: tuple[int, ...]  # cards laid before this turn, by the seats that played
    shown: tuple[int | None, ...]  # None for a seat that did not play
    tied: bool
    taker: int | None
    at_war: bool  # the battle goes on
    held: tuple[int, ...]


@dataclass(frozen=True)
class WarTrace:
    hands: Hands
    turns: list[Turn]
    outcome: str
    winner: int | None
    period: int | None
    wars: int
    lead_changes: int

    def held_by(self, seat: int) -> list[int]:
        """How many cards a seat holds after the deal, and after each turn."""
        return [len(self.hands[seat]), *(turn.held[seat] for turn in self.turns)]


def trace_game(
    design: WarDesign,
    stream: Stream,
    index: int,
    hands: Hands | None = None,
    most_turns: int = MOST_TURNS,
) -> WarTrace:
    """A loop is followed up to the first position that comes back."""
    final = play_one(design, stream, index, hands)
    loops = final["outcome"] == LOOP
    state = new_state(design, hands)
    deal(state, np.uint64(stream.key), np.uint64(index))
    dealt = _hands(state, design.players)
    watcher, turns = _Watcher(state, design.players), []
    for _ in range(min(most_turns, final["turns"])):
        if loops and watcher.has_been_here():
            break
        turns.append(watcher.next_turn())
    return WarTrace(
        [list(hand) for hand in dealt],
        turns,
        OUTCOMES[final["outcome"]],
        winner=None if final["winner"] == NOBODY else int(final["winner"]),
        period=int(final["period"]) if loops else None,
        wars=int(state["score"]["wars"]),
        lead_changes=int(state["score"]["lead_changes"]),
    )


def _hands(state: WarState, players: int) -> list[bytes]:
    cards, heads, tails = state["cards"], state["head"], state["tail"]
    return [cards[heads[seat] : tails[seat]].tobytes() for seat in range(players)]


class _Watcher:
    """Reads a game's state through views made once, since a record's fields are slow."""

    def __init__(self, state: WarState, players: int) -> None:
        self._state, self._score, self._players = state, state["score"], players
        self._cards = state["cards"].data
        self._contending, self._face_down, self._face_up, self._head, self._tail = (
            state[field][:players].data
            for field in ("contending", "face_down", "face_up", "head", "tail")
        )
        self._positions: set[bytes] = set()

    def has_been_here(self) -> bool:
        if self._state["at_war"] or self._state["waiting"]:
            return False
        # No type has the number 255, so it can stand between hands.
        position = blake2b(b"\xff".join(_hands(self._state, self._players)), digest_size=16)
        known = len(self._positions)
        self._positions.add(position.digest())
        return len(self._positions) == known

    def next_turn(self) -> Turn:
        playing, ties = self._contending.tolist(), self._score["ties"]
        face_down = tuple(self._face_down)
        play_turn(self._state)
        taker = int(self._state["taker"])
        places = zip(self._face_up, playing, strict=True)
        return Turn(
            battle=int(self._score["battles"]),
            face_down=face_down,
            shown=tuple(self._cards[at] if plays else None for at, plays in places),
            tied=bool(self._score["ties"] > ties),
            taker=None if taker == NOBODY else taker,
            at_war=bool(self._state["at_war"]),
            held=tuple(tail - head for head, tail in zip(self._head, self._tail, strict=True)),
        )
