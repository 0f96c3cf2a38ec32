"""What a `shark` makes of what it hears. It reads no hand but its own, and no one else's cards."""

from balance.games.pit.design import MOST_TRADED, SET_SIZE
from balance.games.pit.kernel.bits import lowest_bit
from balance.games.pit.kernel.cards import COMMODITIES, KIND_BITS, groups, of_kind
from balance.games.pit.kernel.state import NEVER, OFFERED, REFUSED, TRADED, PitState
from balance.kernels.compiling import lean_kernel, step

# These weights, like those in `shark`, come from a search against `basic` and `collector`.
LEFT_BEHIND = 0.07  # of a commodity, with a seat that has just given some
WITHHELD = 0.98  # of the other commodities, likewise
MOVED = 0.12  # of a hand, for each card of a trade that it overhears
UNHEARD = 0.01  # of every hand, while it is busy with a trade of its own
STAYS_TRIED = 0.66  # through each trade of its own
TRIED_AFTER_TRADE = 0.11  # when that seat has traded with someone else
DROUGHT_LEFT = 0.06  # when some of the commodity turns up
DRY_TRADE = 0.01  # the drought that each trade without it adds
TRACE = 0.01  # no seat is ever ruled out


@lean_kernel
def shark_sits_down(state: PitState, seat: int) -> None:
    memory = state.memories[seat]
    memory.target = memory.thought_at = 0
    for other in range(state.rules.players):
        memory.drought[other] = 0
        for number in range(MOST_TRADED + 1):
            memory.called[other, number], memory.tried[other, number] = NEVER, 0
        for commodity in range(state.rules.players):
            memory.guess[other, commodity] = memory.spurned[other, commodity] = 0
    _account_for_cards(state, seat)


@lean_kernel
def shark_hears(state: PitState, seat: int) -> None:
    memory, event = state.memories[seat], state.event
    if event.kind == OFFERED:
        memory.called[event.seat, event.number] = state.cycle
    elif event.kind == REFUSED:
        memory.called[event.other, event.number] = NEVER
    elif event.kind == TRADED:
        memory.called[event.seat, event.number] = memory.called[event.other, event.number] = NEVER
        if seat == event.seat:
            _learn(state, seat, event.other, event.given, event.taken)
        elif seat == event.other:
            _learn(state, seat, event.seat, event.taken, event.given)
        else:
            _overhear(state, seat)


@step
def _overhear(state: PitState, seat: int) -> None:
    memory, one, other = state.memories[seat], state.event.seat, state.event.other
    for commodity in range(state.rules.players):
        more = memory.guess[one, commodity] - memory.guess[other, commodity]
        memory.guess[one, commodity] -= more * MOVED * state.event.number
        memory.guess[other, commodity] += more * MOVED * state.event.number
    for number in range(1, MOST_TRADED + 1):
        memory.tried[one, number] *= TRIED_AFTER_TRADE
        memory.tried[other, number] *= TRIED_AFTER_TRADE


@step
def _learn(state: PitState, seat: int, partner: int, given: int, taken: int) -> None:
    memory = state.memories[seat]
    for other in range(state.rules.players):
        for number in range(1, MOST_TRADED + 1):
            memory.tried[other, number] *= STAYS_TRIED
    for commodity in range(state.rules.players):
        came = of_kind(taken, commodity) > 0
        memory.guess[partner, commodity] *= LEFT_BEHIND if came else WITHHELD
        memory.guess[partner, commodity] += of_kind(given, commodity)
    if groups(taken) & COMMODITIES:
        commodity = lowest_bit(groups(taken)) // KIND_BITS
        memory.spurned[partner, commodity] = 1
        memory.drought[commodity] *= DROUGHT_LEFT
    if not of_kind(taken, memory.target):
        memory.drought[memory.target] += DRY_TRADE
    memory.tried[partner, state.event.number] += 1
    _account_for_cards(state, seat)


@step
def _account_for_cards(state: PitState, seat: int) -> None:
    """Scale the guesses, so that they add up to the cards that it does not hold."""
    memory, players = state.memories[seat], state.rules.players
    for commodity in range(players):
        missing = SET_SIZE - of_kind(state.hands[seat], commodity)
        total = 0.0
        for other in range(players):
            if other != seat:
                memory.guess[other, commodity] += TRACE + UNHEARD * missing / players
                total += memory.guess[other, commodity]
        for other in range(players):
            memory.guess[other, commodity] *= missing / total
