"""What the choices that learners met say about each option."""

from collections import Counter, defaultdict
from functools import cached_property

from balance.auditing.records import NamedChoice

WAYS_TO_DO_NOTHING = frozenset(
    {"pass", "skip", "wait", "none", "nothing", "no", "stop", "done", "end", "end turn"}
    | {"decline", "fold", "resign"}
)
FEWEST_OFFERS_FOR_A_NICHE = 10
NICHE = 1.25  # times as often as a random player would take it
NEARLY_ALWAYS = 0.85
GIVES_WAY = 1 / 3  # of its offers beside a dearer option, that it may be taken in
FROM_THE_HAND = 0.1  # of its offers: the others may only name it, as in a guess


class Offers:
    def __init__(self, offers: Counter[NamedChoice], sittings: int) -> None:
        """A sitting is one seat's part in one game."""
        self._sittings = sittings
        self._of: dict[str, Counter[NamedChoice]] = defaultdict(Counter)
        for offer, times in offers.items():
            for name in offer.names:
                self._of[name][offer] = times
        self._times = {name: each.total() for name, each in self._of.items()}

    @cached_property
    def names(self) -> list[str]:
        """The commonest first."""
        return sorted(self._times, key=lambda name: (-self._times[name], name))

    def chance(self, name: str) -> float:
        """How often a random player would take it."""
        return sum(times / each.size for each, times in self._of[name].items()) / self._times[name]

    def reach(self, name: str) -> float:
        """The share of games in which a seat is offered it at all."""
        firsts = sum(times for offer, times in self._of[name].items() if name in offer.new)
        return firsts / self._sittings

    def idle_picks(self, name: str) -> float:
        """The share of its offers in which it is taken for want of anything else to do.

        A harmless, useless card is as good as a pass, so the learner takes either.
        """
        idle = [
            (offer, times)
            for offer, times in self._of[name].items()
            if offer.size == len(offer.names) and offer.names - {name} <= self._fallbacks
        ]
        if sum(times for _, times in idle) > self._times[name] / 2:
            return 0
        taken = sum(times for offer, times in idle if offer.taken == name)
        return min(taken, sum(times / offer.size for offer, times in idle)) / self._times[name]

    def has_a_niche(self, name: str) -> bool:
        """Whether it is a favourite among some number of options, as a cheap card is among few."""
        offered, taken = Counter[int](), Counter[int]()
        for offer, times in self._of[name].items():
            offered[offer.size] += times
            taken[offer.size] += times * (offer.taken == name)
        return any(
            times >= FEWEST_OFFERS_FOR_A_NICHE and taken[size] > NICHE * times / size
            for size, times in offered.items()
        )

    def is_fallback(self, name: str) -> bool:
        """Whether an option does nothing: it is named so, or is always there and at times alone."""
        if name.strip().lower() in WAYS_TO_DO_NOTHING:
            return True
        is_ever_alone = any(offer.size == 1 for offer in self._of[name])
        return is_ever_alone and all(
            times == self._times[rival] for rival, times in self._rivals(name).items()
        )

    def is_from_the_hand(self, name: str) -> bool:
        """A card that a seat draws and may play, unlike one that it may buy."""
        drawn = sum(times for offer, times in self._of[name].items() if name in offer.drawn)
        return drawn >= FROM_THE_HAND * self._times[name]

    def has_rivals(self, name: str) -> bool:
        """Other than doing nothing."""
        has_unnamed = any(offer.size > len(offer.names) for offer in self._of[name])
        return has_unnamed or not all(map(self.is_fallback, self._rivals(name)))

    def is_a_use(self, name: str) -> bool:
        """Whether it does something with a card that the seat first met as another option."""
        uses = sum(times for offer, times in self._of[name].items() if name in offer.uses)
        return uses >= NEARLY_ALWAYS * self._times[name]

    def is_dearest(self, name: str) -> bool:
        """Whether an option is dearer than most of its rivals, and gives way to any dearer one."""
        rivals = self._rivals(name)
        dearer = {rival for rival in rivals if self._is_dearer(rival, name)}
        beside = [(at, times) for at, times in self._of[name].items() if at.names & dearer]
        taken = sum(times for offer, times in beside if offer.taken == name)
        is_dear = sum(self._is_dearer(name, rival) for rival in rivals) > len(rivals) / 2
        return is_dear and taken <= GIVES_WAY * sum(times for _, times in beside)

    def _is_dearer(self, name: str, rival: str) -> bool:
        """Judged by first offers, since later on either may have run out."""

        def comes_with(own: str, other: str) -> bool:
            firsts = [(at, times) for at, times in self._of[own].items() if own in at.new]
            together = sum(times for offer, times in firsts if other in offer.names)
            return together >= NEARLY_ALWAYS * sum(times for _, times in firsts)

        return comes_with(name, rival) and not comes_with(rival, name)

    @cached_property
    def _fallbacks(self) -> set[str]:
        return set(filter(self.is_fallback, self._of))

    def _rivals(self, name: str) -> Counter[str]:
        """How often each other option is offered with it."""
        together = Counter[str]()
        for offer, times in self._of[name].items():
            together.update(dict.fromkeys(offer.names - {name}, times))
        return together
