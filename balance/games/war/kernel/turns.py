"""One turn of War, under every rule and for any number of players."""

from balance.games.compiling import lean_kernel, step
from balance.games.war.kernel.hands import edge_of, held, pair_of, refill, room, slide
from balance.games.war.kernel.pickups import take_pots
from balance.games.war.kernel.table import DRAW, LOSE, NOBODY, SHORTEN, STALEMATE, WIN, Table


@lean_kernel
def play_turn(table: Table) -> None:
    """Lay the cards that a tie calls for, turn one up each, and settle what follows."""
    if not table.at_war:
        _open_battle(table)
    table.score.turns += 1
    table.taker = NOBODY
    _lay_cards(table)
    contenders = _drop_the_beaten(table)
    if contenders > 1:
        table.score.ties += 1
        table.score.wars += not table.at_war
        table.at_war = True
        if table.rules.stalemates and _is_stalemate(table):
            table.score.outcome = STALEMATE
            return
        contenders = _put_out_the_short(table)
    if contenders > 1:
        _call_for_face_down_cards(table)
    else:
        _close_battle(table)


@step
def _open_battle(table: Table) -> None:
    table.score.battles += 1
    for seat in range(table.rules.players):
        if room(table, seat) <= 0 and not table.waiting:
            slide(table, seat)


@step
def _lay_cards(table: Table) -> None:
    for seat in range(table.rules.players):
        if table.contending[seat]:
            table.face_up[seat] = table.head[seat] + table.face_down[seat]
            if table.face_up[seat] >= table.hand_end[seat]:
                refill(table, seat)
            table.head[seat] = table.face_up[seat] + 1


@step
def _drop_the_beaten(table: Table) -> int:
    """Leave contending those whose card nothing beats, or all if there are none; count them."""
    players = table.rules.players
    played = unbeaten = 0
    for seat in range(players):
        if table.contending[seat]:
            table.beaten[seat] = _is_beaten(table, seat)
            played += 1
            unbeaten += not table.beaten[seat]
    if not unbeaten:
        return played
    for seat in range(players):
        table.contending[seat] &= not table.beaten[seat]
    return unbeaten


@step
def _is_beaten(table: Table, seat: int) -> bool:
    card, beaten = table.cards[table.face_up[seat]], False
    for other in range(table.rules.players):
        if table.contending[other]:
            beaten |= edge_of(table, pair_of(card, table.cards[table.face_up[other]])) < 0
    return beaten


@step
def _is_stalemate(table: Table) -> bool:
    """Two players remain, and just one of them has tied with a last card."""
    remaining = with_cards = 0
    for seat in range(table.rules.players):
        with_cards += held(table, seat) > 0
        remaining += held(table, seat) > 0 or table.contending[seat] > 0
    return remaining == 2 and with_cards == 1


@step
def _put_out_the_short(table: Table) -> int:
    """Contenders who cannot go on add all their cards to their piles. Count those left."""
    needed = table.rules.war_size + 1 if table.rules.short_war == LOSE else 1
    most = with_most = 0
    for seat in range(table.rules.players):
        if table.contending[seat] and held(table, seat) >= most:
            with_most = with_most + 1 if held(table, seat) == most else 1
            most = held(table, seat)
    if with_most == 1:
        needed = min(needed, most)  # if all are short, the one with most cards stays in
    left = 0
    for seat in range(table.rules.players):
        if table.contending[seat] and held(table, seat) < needed:
            table.contending[seat] = False
            table.head[seat] = table.hand_end[seat] = table.tail[seat]
        left += table.contending[seat] > 0
    return left


@step
def _call_for_face_down_cards(table: Table) -> None:
    size = table.rules.war_size
    for seat in range(table.rules.players):
        if table.contending[seat] and table.rules.short_war == SHORTEN:
            size = min(size, held(table, seat) - 1)
    for seat in range(table.rules.players):
        table.face_down[seat] = min(size, held(table, seat) - 1)


@step
def _close_battle(table: Table) -> None:
    for seat in range(table.rules.players):
        if table.contending[seat]:
            take_pots(table, seat)
    if table.taker == NOBODY:
        table.waiting += 1
    take_stock(table)


@lean_kernel
def take_stock(table: Table) -> None:
    """Between battles: see who is still in, who leads, and whether the game is over."""
    score = table.score
    remaining = most = 0
    leader = NOBODY
    for seat in range(table.rules.players):
        cards = held(table, seat)
        table.piles[table.waiting, seat] = table.head[seat]
        table.contending[seat] = cards > 0
        table.face_down[seat] = 0
        table.fewest[seat] = min(table.fewest[seat], cards)
        remaining += cards > 0
        if cards >= most:
            leader = seat if cards > most else NOBODY
            most = cards
    table.at_war = False
    table.remaining = remaining
    if leader != NOBODY:
        score.lead_changes += table.leader not in (NOBODY, leader)
        table.leader = leader
    if remaining < table.rules.players and not score.first_out_turn:
        score.first_out_turn = score.turns
    if remaining == 1:
        score.outcome = WIN
        score.winner = leader
        score.comeback = table.fewest[leader] <= table.rules.comeback_cards
    elif remaining == 0:
        score.outcome = DRAW
