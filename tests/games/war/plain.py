"""War in plain, slow Python, for the kernel to agree with. It shares no code with the kernel.

Where the rules say "shuffle" it uses the same random numbers in the same order, so the two agree
game for game.
"""

from dataclasses import dataclass, field
from itertools import chain, pairwise, zip_longest

BITS = 2**64 - 1


def mix(z):
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & BITS
    z = (z ^ z >> 27) * 0x94D049BB133111EB & BITS
    return z ^ z >> 31


class Shuffler:
    def __init__(self, key, index):
        self.state = mix(key ^ mix(index))

    def halves(self):
        while True:
            self.state = self.state + 0x9E3779B97F4A7C15 & BITS
            high, low = divmod(mix(self.state), 2**32)
            yield low
            yield high

    def shuffled(self, cards):
        cards = list(cards)
        for at, half in zip(range(len(cards)), self.halves(), strict=False):
            other = half * (at + 1) >> 32
            cards[at], cards[other] = cards[other], cards[at]
        return cards


@dataclass(eq=False)
class Player:
    seat: int
    hand: list
    reserve: list = field(default_factory=list)

    @property
    def held(self):
        return len(self.hand) + len(self.reserve)


class GameOverError(Exception):
    """Leaves a game that has no result, from any depth."""


def spread(counts):
    return [card for card, count in enumerate(counts) for _ in range(count)]


def number_shown(rank):
    return 11 if rank in ("A", "Joker") else 10 if rank in ("J", "Q", "K") else int(rank)


def deal(design, shuffler):
    sure = [spread(counts) for counts in design.dealt] or [[]] * design.players
    deck = spread(design.counts)
    in_play = len(deck) - (len(deck) % design.players if design.deal == "even" else 0)
    for card in chain(*sure):
        deck.remove(card)
    deck = shuffler.shuffled(deck)
    hands = []
    for seat, cards in enumerate(sure):
        even_share = len(range(seat, in_play, design.players))
        missing = (design.hand_sizes[seat] if design.hand_sizes else even_share) - len(cards)
        hand, deck = cards + deck[:missing], deck[missing:]
        hands.append(shuffler.shuffled(hand) if cards else hand)
    return hands


class PlainGame:
    """Plays at once. `row` is the result, `hands` the deal, and `shown` the cards of each turn."""

    def __init__(self, design, stream, index, hands=None):
        self.design = design
        self.shuffler = Shuffler(stream.key, index)
        self.hands = hands or deal(design, self.shuffler)
        self.deck_size = sum(map(len, hands)) if hands else sum(design.counts)
        self.players = [Player(seat, list(hand)) for seat, hand in enumerate(self.hands)]
        self.pots = []
        self.shown = []
        self.history = []  # the turns so far and everyone's number of cards, between battles
        self.turns = self.battles = self.wars = self.ties = 0
        self.period = self.winner = None
        try:
            self.outcome = self.play()
        except GameOverError as unfinished:
            self.outcome = str(unfinished)

    def play(self):
        seen = {}
        while True:
            self.history.append((self.turns, [player.held for player in self.players]))
            alive = [player for player in self.players if player.held]
            if len(alive) < 2:
                self.winner = alive[0].seat if alive else None
                return "win" if alive else "draw"
            if self.design.pickup not in ("shuffled", "reserve") and not self.pots:
                position = tuple(tuple(player.hand) for player in self.players)
                if position in seen:
                    self.period = self.battles - seen[position]
                    return "loop"
                seen[position] = self.battles
            self.stop_at_cap()
            self.battle(alive)

    def stop_at_cap(self):
        if self.turns == self.design.max_turns:
            raise GameOverError("capped")

    def battle(self, playing):
        self.battles += 1
        self.pots.append([[] for _ in self.players])
        playing = self.turn(dict.fromkeys(playing, 0))
        self.wars += len(playing) > 1
        while len(playing) > 1:
            self.ties += 1
            size = self.war_size(playing)
            playing = self.able_to_go_on(playing, size)
            if len(playing) > 1:
                self.stop_at_cap()
                playing = self.turn(self.face_down(playing, size))
        if playing:
            self.pick_up(playing[0])

    def turn(self, face_down):
        self.turns += 1
        laid = {each: [self.draw(each) for _ in range(n + 1)] for each, n in face_down.items()}
        self.shown.append({player.seat: cards for player, cards in laid.items()})
        for player, cards in laid.items():
            self.pots[-1][player.seat] += cards
        up = [cards[-1] for cards in laid.values()]
        return [
            player
            for player, cards in laid.items()
            if not any((other, cards[-1]) in self.design.beats for other in up)
        ] or list(laid)

    def draw(self, player):
        if not player.hand:
            player.hand, player.reserve = self.shuffler.shuffled(player.reserve), []
        return player.hand.pop(0)

    def war_size(self, tied):
        if self.design.war_size != "rank":
            return self.design.war_size
        cards = [self.shown[-1][player.seat][-1] for player in tied]
        return max(number_shown(self.design.types[card]) for card in cards)

    def able_to_go_on(self, tied, size):
        design = self.design
        remaining = [player for player in self.players if player.held or player in tied]
        on_last_card = [player for player in tied if not player.held]
        if design.last_card_tie == "stalemate" and len(remaining) == 2 and len(on_last_card) == 1:
            raise GameOverError("stalemate")
        spare = size if design.short_war == "lose" else 0
        able = [player for player in tied if player.held > spare]
        if not able:
            runner_up, richest = sorted(tied, key=lambda player: player.held)[-2:]
            able = [richest] if richest.held > runner_up.held else []
        for player in tied:
            if player not in able:
                self.pots[-1][player.seat] += player.hand + player.reserve
                player.hand, player.reserve = [], []
        return able

    def face_down(self, playing, size):
        counts = {player: min(size, player.held - 1) for player in playing}
        if self.design.short_war == "shorten":
            return dict.fromkeys(playing, min(counts.values()))
        return counts

    def pick_up(self, winner):
        pickup = self.design.pickup
        starts = {"winner-first": 0, "newest-first": 0, "loser-first": 1}
        first = winner.seat + starts[pickup] if pickup in starts else 0
        for pot in self.pots:
            piles = pot[first:] + pot[:first]
            if pickup == "newest-first":
                piles = reversed(list(zip_longest(*piles)))
            elif pickup in ("table-order", "shuffled", "reserve"):
                piles = zip_longest(*piles)
            cards = [card for card in chain(*piles) if card is not None]
            if pickup == "reserve":
                winner.reserve += cards
            else:
                winner.hand += self.shuffler.shuffled(cards) if pickup == "shuffled" else cards
        self.pots = []

    @property
    def row(self):
        counts = [held for _, held in self.history]
        leaders = [held.index(max(held)) for held in counts if held.count(max(held)) == 1]
        lengths = {
            "turns": self.turns,
            "battles": self.battles,
            "wars": self.wars,
            "ties": self.ties,
            "lead_changes": sum(a != b for a, b in pairwise(leaders)),
        }
        won = self.outcome == "win"
        low = self.deck_size / 4 / (len(self.players) - 1)
        return {
            "outcome": self.outcome,
            "winner": self.winner + 1 if won else None,
            **(dict.fromkeys(lengths) if self.outcome == "loop" else lengths),
            "comeback": any(held[self.winner] <= low for held in counts) if won else None,
            "period": self.period,
            "first_out_turn": next((turns for turns, held in self.history if 0 in held), None),
        }
