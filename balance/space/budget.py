"""`max_changes` and `max_cost`: how far a design may be from the starting one."""

import math
from collections.abc import Iterator

from pydantic import Field

from balance.base.validation import Strict
from balance.base.words import counted
from balance.space.settings import LARGEST


class Budget(Strict):
    max_changes: int | None = Field(default=None, ge=0, le=LARGEST)
    max_cost: float | None = Field(default=None, ge=0, le=LARGEST)

    def __bool__(self) -> bool:
        return self.max_changes is not None or self.max_cost is not None

    @property
    def entries(self) -> dict[str, float]:
        """The limits that are set."""
        return self.model_dump(exclude_none=True)

    def left_after(self, changes: int, cost: float) -> tuple[float, float]:
        """Changes and cost. Each is infinite where there is no limit, and negative past it."""
        return (
            math.inf if self.max_changes is None else self.max_changes - changes,
            math.inf if self.max_cost is None else self.max_cost - cost,
        )

    def exceeded_by(self, changes: int, cost: float) -> list[str]:
        """The keys of the limits that such a design breaks."""
        pairs = zip(("max_changes", "max_cost"), self.left_after(changes, cost), strict=True)
        return [key for key, left in pairs if left < 0]

    def as_written(self, key: str) -> str:
        return f"{key} = {self.entries[key]:,.10g}"

    def in_words(self) -> Iterator[str]:
        if self.max_changes is not None:
            yield f"At most {counted(self.max_changes, 'change')} in all"
        if self.max_cost is not None:
            yield f"A change cost of at most {self.max_cost:,.10g}"
