"""A Pit player whose moves follow from all that it is shown, so that none of it can drift."""

from dataclasses import replace
from random import Random

from balance import Player


class Witness(Player):
    """It trades what it has least of, makes illegal moves, and spoils each seat after use."""

    def new_round(self, seat):
        self.look(seat)

    def act(self, seat):
        chance, spare = self.look(seat)
        if seat.can_ring or chance.random() < 0.02:
            return seat.ring()
        if chance.random() < 0.02:
            return chance.choice([seat.offer(2.0), "ring", None])
        if seat.offers and chance.random() < 0.7:
            offer = chance.choice(seat.offers[-3:] + seat.refused[-1:])
            return seat.respond(offer, iter(spare[: offer.number]))
        return seat.offer(chance.choice([1, 1, 2, 3]))

    def confirm(self, seat, responder, number):
        _, spare = self.look(seat, responder)
        return None if seat.can_ring else spare[:number]

    def look(self, seat, *more):
        seen = replace(seat, random=None, trades=seat.trades[-9:], my_offers=sorted(seat.my_offers))
        chance = Random(repr((seen, len(seat.trades), more, seat.random.random())))
        spare = sorted(seat.hand.elements(), key=lambda name: (name != "Bear", seat.hand[name]))
        for table in (seat.hand, seat.scores, seat.values):
            table.clear()
        return chance, spare
