"""One turn of War, under every rule and for any number of players."""

from balance.games.war.kernel.hands import edge_of, held, pair_of, refill, room, slide
from balance.games.war.kernel.pickups import take_pots
from balance.games.war.kernel.state import DRAW, LOSE, NOBODY, SHORTEN, STALEMATE, WIN, WarState
from balance.kernels.compiling import lean_kernel, step


@lean_kernel
def play_turn(state: WarState) -> None:
    """Lay the cards that a tie calls for, turn one up each, and settle what follows."""
    if not state.at_war:
        _open_battle(state)
    state.score.turns += 1
    state.taker = NOBODY
    _lay_cards(state)
    contenders = _drop_the_beaten(state)
    if contenders > 1:
        state.score.ties += 1
        state.score.wars += not state.at_war
        state.at_war = True
        if state.rules.stalemates and _is_stalemate(state):
            state.score.outcome = STALEMATE
            return
        size = _war_size(state)
        if _put_out_the_short(state, size) > 1:
            _call_for_face_down_cards(state, size)
            return
    _close_battle(state)


@step
def _open_battle(state: WarState) -> None:
    state.score.battles += 1
    for seat in range(state.rules.players):
        if room(state, seat) <= 0 and not state.waiting:
            slide(state, seat)


@step
def _lay_cards(state: WarState) -> None:
    for seat in range(state.rules.players):
        if state.contending[seat]:
            state.face_up[seat] = state.head[seat] + state.face_down[seat]
            if state.face_up[seat] >= state.hand_end[seat]:
                refill(state, seat)
            state.head[seat] = state.face_up[seat] + 1


@step
def _drop_the_beaten(state: WarState) -> int:
    """Leave contending those whose card nothing beats, or all if there are none; count them."""
    players = state.rules.players
    played = unbeaten = 0
    for seat in range(players):
        if state.contending[seat]:
            state.beaten[seat] = _is_beaten(state, seat)
            played += 1
            unbeaten += not state.beaten[seat]
    if not unbeaten:
        return played
    for seat in range(players):
        state.contending[seat] &= not state.beaten[seat]
    return unbeaten


@step
def _is_beaten(state: WarState, seat: int) -> bool:
    card, beaten = state.cards[state.face_up[seat]], False
    for other in range(state.rules.players):
        if state.contending[other]:
            beaten |= edge_of(state, pair_of(card, state.cards[state.face_up[other]])) < 0
    return beaten


@step
def _is_stalemate(state: WarState) -> bool:
    """Two players remain, and just one of them has tied with a last card."""
    remaining = with_cards = 0
    for seat in range(state.rules.players):
        with_cards += held(state, seat) > 0
        remaining += held(state, seat) > 0 or state.contending[seat] > 0
    return remaining == 2 and with_cards == 1


@step
def _war_size(state: WarState) -> int:
    """What the tied cards call for. Where upsets make different ranks tie, the most."""
    size = 0
    for seat in range(state.rules.players):
        if state.contending[seat]:
            size = max(size, state.rules.war_sizes[state.cards[state.face_up[seat]]])
    return size


@step
def _put_out_the_short(state: WarState, war_size: int) -> int:
    """Contenders who cannot go on add all their cards to their piles. Count those left."""
    needed = war_size + 1 if state.rules.short_war == LOSE else 1
    most = with_most = 0
    for seat in range(state.rules.players):
        if state.contending[seat] and held(state, seat) >= most:
            with_most = with_most + 1 if held(state, seat) == most else 1
            most = held(state, seat)
    if with_most == 1:
        needed = min(needed, most)  # if all are short, the one with most cards stays in
    left = 0
    for seat in range(state.rules.players):
        if state.contending[seat] and held(state, seat) < needed:
            state.contending[seat] = False
            state.head[seat] = state.hand_end[seat] = state.tail[seat]
        left += state.contending[seat] > 0
    return left


@step
def _call_for_face_down_cards(state: WarState, size: int) -> None:
    for seat in range(state.rules.players):
        if state.contending[seat] and state.rules.short_war == SHORTEN:
            size = min(size, held(state, seat) - 1)
    for seat in range(state.rules.players):
        state.face_down[seat] = min(size, held(state, seat) - 1)


@step
def _close_battle(state: WarState) -> None:
    for seat in range(state.rules.players):
        if state.contending[seat]:
            take_pots(state, seat)
    if state.taker == NOBODY:
        state.waiting += 1
    take_stock(state)


@lean_kernel
def take_stock(state: WarState) -> None:
    """Between battles: see who is still in, who leads, and whether the game is over."""
    score = state.score
    remaining = most = 0
    leader = NOBODY
    for seat in range(state.rules.players):
        cards = held(state, seat)
        state.piles[state.waiting, seat] = state.head[seat]
        state.contending[seat] = cards > 0
        state.face_down[seat] = 0
        state.fewest[seat] = min(state.fewest[seat], cards)
        remaining += cards > 0
        if cards >= most:
            leader = seat if cards > most else NOBODY
            most = cards
    state.at_war = False
    state.remaining = remaining
    if leader != NOBODY:
        note_leader(state, leader)
    if remaining < state.rules.players and not score.first_out_turn:
        score.first_out_turn = score.turns
    if remaining == 1:
        score.outcome = WIN
        score.winner = leader
        score.comeback = state.fewest[leader] <= state.rules.comeback_cards
    elif remaining == 0:
        score.outcome = DRAW


@step
def note_leader(state: WarState, seat: int) -> None:
    state.score.lead_changes += (state.leader != NOBODY) & (state.leader != seat)
    state.leader = seat


@step
def count_battles(state: WarState, battles: int, wars: int, layers: int) -> None:
    """Score a sprint's or a melee's battles. Each laid one layer, and more for each tie."""
    ties = (layers - battles) // (state.rules.war_size + 1)
    score = state.score
    score.turns += battles + ties
    score.battles += battles
    score.wars += wars
    score.ties += ties
