"""One design of a designer's file on one stream, and which policy plays each of its games."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from balance.games.own.file.declaration import Declaration
from balance.games.own.file.design import OwnDesign
from balance.games.own.lineup import lineup_of
from balance.stats.streams import Purpose, Stream
from balance.workers.scripts import Script, replay_command

# Policies take turns in a block of games, and each block of the first few has its own.
POLICIES_A_BLOCK, POLICIES_FOR_TRIALS, BLOCKS = 10, 2, 4
SIMULATIONS_A_BLOCK = 2
RUN_WITH_EVERY_POLICY = 20  # games in a row, anywhere in a block


@dataclass(frozen=True)
class Setup:
    """One design of one file, on one stream."""

    script: Script
    declaration: Declaration = field(compare=False)
    design: OwnDesign
    stream: Stream
    has_rivals: bool = field(default=False, compare=False)  # so a win that all share is a draw
    bans: tuple[str, ...] = ()  # the options to whose bans the players have adapted

    @property
    def block(self) -> int:
        """The games for which one set of policies takes turns."""
        return SIMULATIONS_A_BLOCK * self.declaration.games

    def policy_number(self, index: int) -> int:
        """By the digits' sum, so that it is in step with no rotation of the seats."""
        turn = sum(map(int, str(index)))
        if self.stream.purpose is Purpose.SEARCH:
            return turn % POLICIES_FOR_TRIALS
        block = index // self.block % BLOCKS
        return block * POLICIES_A_BLOCK + turn % POLICIES_A_BLOCK

    def sample_with_every_policy(self, games: range) -> list[int]:
        """A few of the games, which between them meet every policy that the whole range does."""
        block = self.block
        next_block = -(-games.start // block) * block
        starts = [games.start, *range(next_block, games.stop, block)[:BLOCKS]]
        runs = (range(start, min(start + RUN_WITH_EVERY_POLICY, games.stop)) for start in starts)
        return list(itertools.chain(*runs))

    def occasion(self, index: int, lineup: Sequence[str] | None = None) -> str:
        """How to see that game again, for an error's message."""
        design, declared = self.design, self.declaration.settings
        if self.declaration.has_rules:
            names = lineup or lineup_of(design)
            design = design.changed({"lineup": ",".join(names if len({*names}) > 1 else names[:1])})
        changed = {key: value for key, value in design.entries if value != declared[key].current}
        start = self.stream.start.entries if self.stream.start else ()
        before = {key: value for key, value in start if value != self.design[key]}
        command = replay_command(self.script.path, changed, self.stream, index, before)
        return f"to see it again: {command}"
