"""The result of a challenge, on which a measurement's verdicts rest."""

from dataclasses import dataclass

from balance.base.words import printable
from balance.model.views import Figure


@dataclass(frozen=True)
class Challenge:
    """Whether a design's learners withstood simple players, and were told nothing hidden."""

    held: bool
    player: str | None = None  # the strongest challenger, as a lineup would name it
    win_rate: Figure | None = None  # in which a draw counts as an equal share
    leaks: tuple[str, ...] = ()
    weakness: str = ""  # who beat the learners, or what kept the challenge from its end

    @property
    def claim(self) -> str:
        """Why it failed, in a few words and with no full stop."""
        if self.leaks:
            return "A seat is told what it has not seen"
        return self.weakness.partition(". ")[0].removesuffix(".")

    @property
    def reason(self) -> str:
        """Why it failed, with the evidence."""
        leaks = (f"A leak at {printable(leak)}" for leak in self.leaks)
        return " ".join([f"{self.claim}.", *leaks]) if self.leaks else self.weakness
