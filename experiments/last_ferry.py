"""Last Ferry, for 2 to 4 players. Hold one hidden passenger; draw a second, and play one.

The last player aboard wins, or the highest rank once the deck is empty. Its flaw is that whoever
goes first can put another player ashore before they have had a turn.
"""

TITLE = "Last Ferry"

SETTINGS = {
    "players": 2,
    "seconds_per_turn": 15,
    "learner_training": 20_000,
    # The last seat cannot be picked on until it has had a turn.
    "last_seat_starts_safe": {"default": False, "choices": [False, True]},
    # Added to the last seat's rank, whenever ranks are compared.
    "last_seat_bonus": {"default": 0, "min": 0, "max": 2, "price": 1},
}
TARGETS = {"seat_gap": {"max": 0.03}}
GAMES = 4_000

PASSENGERS = {  # rank, copies
    "Inspector": (1, 5),  # name another's passenger: if you are right, they go ashore
    "Gossip": (2, 2),  # look at another's passenger
    "Boxer": (3, 2),  # compare ranks in private: the lower goes ashore
    "Nun": (4, 2),  # nobody can pick on you until your next turn
    "Porter": (5, 2),  # anyone, even you, discards and draws again
    "Juggler": (6, 1),  # swap passengers with another
    "Widow": (7, 1),  # must be played if you also hold the Porter or the Juggler
    "Captain": (8, 1),  # whoever discards the Captain goes ashore
}
RANK = {name: rank for name, (rank, _) in PASSENGERS.items()}
CARDS = [name for name, (_, copies) in PASSENGERS.items() for _ in range(copies)]
PICK_ON_ANOTHER = ("Inspector", "Gossip", "Boxer", "Juggler")


def rules(settings, table):
    seats = range(1, settings.players + 1)
    deck = table.deck(CARDS)
    hand = {seat: deck.draw(seat) for seat in seats}  # of those still aboard
    known = {seat: {} for seat in seats}  # what each seat has seen of the others' hands
    safe = {seats[-1]} if settings.last_seat_starts_safe else set()
    discards, me, turns = [], 1, 0

    def rank(seat):
        return RANK[hand[seat]] + settings.last_seat_bonus * (seat == seats[-1])

    def look(seat, other):
        known[seat][other] = table.show(hand[other], to=seat)

    def discard(seat, card):
        discards.append(card)
        for seen in known.values():
            if seen.get(seat) == card:
                del seen[seat]

    def put_ashore(seat):
        table.show(f"seat {seat} goes ashore")  # else onlookers cannot tell who lost a Boxer's bout
        discard(seat, table.show(hand.pop(seat)))

    def pick(card):
        others = [seat for seat in hand if seat != me and seat not in safe]
        choices = others + [me] * (card == "Porter")
        if not choices:
            return None
        # An option is how many seats to the left, so that it means the same to every seat.
        left = sorted((seat - me) % len(seats) for seat in choices)
        seen = [known[me].get((me + step - 1) % len(seats) + 1) for step in range(1, len(seats))]
        step = table.choose(me, left, playing=card, keeping=hand[me], seen=seen)
        return (me + step - 1) % len(seats) + 1

    while len(hand) > 1 and len(deck) > 1:  # the last card stays hidden, unless a Porter needs it
        turns += 1
        safe.discard(me)
        both = sorted([hand[me], deck.draw(me)], key=RANK.get)
        forced = both[1] == "Widow" and both[0] in ("Porter", "Juggler")
        seen = [known[me][seat] for seat in hand if seat in known[me]]
        exposed = any(seat != me and seat not in safe for seat in hand)
        card = table.choose(
            me, both[1:] if forced else both, seen=seen, exposed=exposed, deck=len(deck)
        )
        both.remove(card)
        hand[me] = both[0]
        discard(me, card)

        them = pick(card) if card in (*PICK_ON_ANOTHER, "Porter") else None
        if card == "Nun":
            safe.add(me)
        elif card == "Captain":
            put_ashore(me)
        elif them is None:
            pass
        elif card == "Inspector":
            gone = [*discards, hand[me]]
            unseen = {name: CARDS.count(name) - gone.count(name) for name in list(RANK)[1:]}
            if table.choose(me, list(unseen), saw=known[me].get(them), **unseen) == hand[them]:
                put_ashore(them)
        elif card == "Gossip":
            look(me, them)
        elif card == "Porter" and hand[them] == "Captain":
            put_ashore(them)
        elif card == "Porter":
            discard(them, table.show(hand[them]))
            hand[them] = deck.draw(them)
        else:
            if card == "Juggler":
                hand[me], hand[them] = hand[them], hand[me]
                for seen in known.values():
                    seen.pop(me, None)
                    seen.pop(them, None)
                table.show(hand[me], to=me)
                table.show(hand[them], to=them)
            look(me, them)
            look(them, me)
            if card == "Boxer" and rank(me) != rank(them):
                put_ashore(min(me, them, key=rank))
        me = min(hand, key=lambda seat: (seat - me - 1) % len(seats))

    best = [seat for seat in hand if rank(seat) == max(map(rank, hand))]
    return {"winner": best[0] if len(best) == 1 else None, "turns": turns}
