"""Pit's `basic` player, written as a Python `Player`. It gives the same figures as the built-in.

balance tournament --player basic --player basic_player.py:Basic
"""

from balance import Player

ODD_CARDS = ("Bull", "Bear")


class Basic(Player):
    def act(self, seat):
        if seat.random.random() < 1 / 5:
            return None
        if seat.can_ring:
            return seat.ring()
        fresh = [offer for offer in seat.offers if seat.cycle - offer.cycle <= 2]
        seat.random.shuffle(fresh)
        for offer in fresh:
            if cards := match(seat, offer.number):
                return seat.respond(offer, cards)
        sizes = [size for size in seat.hand.values() if size <= 4 and size not in seat.my_offers]
        return seat.offer(seat.random.choice(sizes)) if sizes else None

    def confirm(self, seat, responder, number):
        return match(seat, number)


def match(seat, number):
    """A whole group at random, made up to the number with the Bull and the Bear if need be."""
    odd = [card for card in ODD_CARDS if card in seat.hand]
    fitting = [
        [card] * size + odd[: number - size]
        for card, size in seat.hand.items()
        if size == number or (card not in ODD_CARDS and 0 < number - size <= len(odd))
    ]
    return seat.random.choice(fitting) if fitting else None
