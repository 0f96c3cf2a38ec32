"""Small games that hide things in many ways. Each returns its winners."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from balance.players.ismcts.search import SearchPlayer
from balance.players.simple import RandomPlayer
from balance.table.calls import Call
from balance.table.leaks import find_leaks
from balance.table.log import LoggedTable, seen_by
from balance.table.table import TooLong


@dataclass
class Game:
    rules: Callable
    seats: int = 2

    def winners(self, table):
        try:
            return self.rules(table)
        except TooLong:
            return []


def random_log(game, seed):
    log, rng = [], Random(seed)
    game.winners(LoggedTable([RandomPlayer(rng)] * game.seats, rng, log))
    return log


def up_to_last_choice(seat, log):
    seen = seen_by(seat, log)
    while seen and not (seen[-1].seat == seat and seen[-1].call.startswith(Call.CHOOSE)):
        seen.pop()
    return seen


def play(game, seed, searching=(1,), playouts=32):
    """The winners, the log and the search players. Other seats play at random."""
    log, rng = [], Random(f"players {seed}")
    search = {
        seat: SearchPlayer(game, seat, lambda seat=seat: seen_by(seat, log), playouts, rng)
        for seat in searching
    }
    players = [search.get(seat, RandomPlayer(rng)) for seat in range(1, game.seats + 1)]
    return game.winners(LoggedTable(players, Random(seed), log)), log, list(search.values())


def _by_rerolling(table, goats):
    while (door := table.roll(3, to=[])) not in goats:
        pass
    return table.show(door)


HOSTS = {
    "a seat": lambda table, goats: table.choose(2, goats),
    "a seat in secret": lambda table, goats: table.show(table.choose_secretly(2, goats)),
    "a hidden die": lambda table, goats: table.show(goats[table.roll(len(goats), to=[]) - 1]),
    "a hidden coin": lambda table, goats: table.show(goats[-table.chance(0.5, to=[])]),
    "a deck": lambda table, goats: table.deck(goats).turn_up(),
    "a burnt card": lambda table, goats: table.show(table.deck(goats).burn()),
    "rerolling": _by_rerolling,
}


def monty_hall(host):
    def rules(table):
        car = table.roll(3, to=2)
        opened = HOSTS[host](table, [door for door in (2, 3) if door != car])
        door = 1 if table.choose(1, ["stay", "switch"]) == "stay" else 5 - opened
        return [1] if door == car else [2]

    return Game(rules)


def tricks(seats, ranks):
    """Whist without trumps. Odd seats are a team against even ones."""

    def rules(table):
        deck = table.deck((suit, rank) for suit in "SHDC" for rank in range(ranks))
        size, leader, taken = len(deck) // seats, 1, [0, 0]
        hands = {seat: [deck.draw(seat) for _ in range(size)] for seat in range(1, seats + 1)}
        for _ in range(size):
            trick = {}
            for turn in range(seats):
                seat = (leader + turn - 1) % seats + 1
                follows = [card for card in hands[seat] if trick and card[0] == trick[leader][0]]
                trick[seat] = table.choose(seat, follows or hands[seat], hand=hands[seat])
                hands[seat].remove(trick[seat])
            leader = max(
                (card[1], seat) for seat, card in trick.items() if card[0] == trick[leader][0]
            )[1]
            taken[leader % 2] += 1
        return [seat for seat in hands if taken[seat % 2] > taken[1 - seat % 2]]

    return Game(rules, seats)


def deck_builder(turns, tell):
    """Each seat reshuffles its own discards. `tell` says what is shown of a hand."""

    def rules(table):
        piles = {seat: [1] * 7 + [0] * 3 for seat in (1, 2)}
        decks = {seat: table.deck([]) for seat in (1, 2)}
        earned = {1: 0, 2: 0}
        for turn in range(turns):
            me, hand = 1 + turn % 2, []
            for _ in range(5):
                if not decks[me]:
                    decks[me], piles[me] = table.deck(piles[me]), []
                hand.append(decks[me].draw(me))
            table.show(tell(hand))
            earned[me] += sum(hand)
            affordable = [coin for coin in range(4) if 3 * coin <= sum(hand)]
            piles[me] += [*hand, table.choose(me, affordable, left=len(decks[3 - me]))]
        return [max(earned, key=earned.get)]

    return Game(rules)


def hidden_discards(table):
    """Seat 2 throws one of two cards away in secret, and that one is shuffled back."""
    deck = table.deck("aabc")
    hand, rest = [deck.draw(2), deck.draw(2)], [deck.burn()]
    rest.append(table.choose_secretly(2, hand, hand=hand))
    deck.draw(1)
    deck = table.deck([*rest, "a"])
    deck.draw(2)
    deck.turn_up()
    return [table.choose(1, [1, 2], left=len(deck))]


def urns(table):
    """Which deck a card comes from is itself a secret."""
    decks = [table.deck("rrrb"), table.deck("rbb")]
    decks[table.chance(0.3, to=[])].burn()
    decks[table.choose_secretly(2, [0, 1])].turn_up()
    decks[0].draw(1)
    return [table.choose(1, [1, 2])]


def dice(table):
    """How many dice are rolled is hidden, and so are the odds of what is seen."""
    total = table.roll(3, to=2)
    if table.chance(0.4, to=[]):
        total += table.roll(2, to=[])
    table.chance(total / 6)
    table.choose(2, range(1 + total // 2))
    table.show(total % 2, to=1)
    return [table.choose(1, [1, 2])]


def sealed_bids(table):
    """Three seats spend their coins in secret, and only the winner of each round is told."""
    coins, won = dict.fromkeys((1, 2, 3), 4), dict.fromkeys((1, 2, 3), 0)
    for _ in range(3):
        bids = {
            seat: table.choose_secretly(seat, range(left + 1), coins=left)
            for seat, left in coins.items()
        }
        won[table.show(max(bids, key=bids.get))] += 1
        coins = {seat: left - bids[seat] for seat, left in coins.items()}
    return [max(won, key=won.get)]


def scrying(table):
    """Seat 2 sorts two cards in secret, of which seat 1 then sees one."""
    deck = table.deck("aabbc")
    hand = deck.draw(2, 2)
    (kept,) = table.choose_several_secretly(2, hand, 1, hand=hand)
    hand.remove(kept)
    deck.put_on_top([kept])
    deck.put_under(hand)
    deck.peek(1, 2)
    return [table.choose(1, [1, 2], left=len(deck))]


def stirring(table):
    """Seat 2 peeks, a hidden roll may bury a card, and the deck is shuffled with a new one."""
    deck = table.deck("aab")
    deck.peek(2)
    table.roll("d2+1", to=2)
    deck.turn_up()
    deck.shuffle_in(["b", deck.burn()])
    table.standings({1: 0, 2: len(deck)})
    deck.turn_up()
    return table.choose_several(1, [1, 2, 2], (1, 2))


def court(turns):
    """As in Coup, a seat often swaps a hidden card with the deck, and shows one now and then."""

    def rules(table):
        deck = table.deck("ABCDE" * 3)
        hands = {seat: deck.draw(seat, 2) for seat in (1, 2)}
        for turn in range(turns):
            me = 1 + turn % 2
            hand = hands[me] + deck.draw(me, 2)
            back = table.choose_several_secretly(me, hand, 2, hand=sorted(hand))
            for card in back:
                hand.remove(card)
            hands[me] = hand
            [deck.shuffle_in, deck.put_under, deck.put_on_top][turn % 3](back)
            table.choose(me, sorted(hand))
        return [table.roll(2)]

    return Game(rules)


def leaks_of(game, games):
    def play(index, log):
        rng = Random(index)
        game.winners(LoggedTable([RandomPlayer(rng)] * game.seats, rng, log))

    return find_leaks(game, play, range(games), 0)
