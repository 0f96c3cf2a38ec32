"""A step of a player's preparation, as a job for a worker."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from balance.games.own import policy_cache
from balance.games.own.bound_rules import BoundRules
from balance.games.own.policy_cache import Prepared
from balance.games.own.results import silenced
from balance.games.own.setup import Setup
from balance.players.steps import AtTheStart, Bench, Step
from balance.stats.streams import Stream
from balance.workers.activity import now_playing
from balance.workers.kept import kept
from balance.workers.opened_files import digest
from balance.workers.unheard import look_over, sources

SECONDS_WORTH_STORING = 0.5
RANDOM_DECKS = 0.5  # of the seats in practice, where players build their own


@dataclass(frozen=True)
class Training:
    setup: Setup  # whose lineup is the kind of player
    step: Step
    index: int = field(compare=False)  # of a game that needs it

    @classmethod
    def of_policy(cls, setup: Setup, kind: str, index: int) -> "Training":
        prepare, start = setup.declaration.players[kind].prepare, setup.stream.start
        assert prepare
        step = prepare(setup.policy_number(index), start not in (None, setup.design))
        return cls._of(setup, kind, step, index)

    @classmethod
    def for_bans(cls, setup: Setup, kind: str, index: int) -> list["Training"]:
        """The jobs that adapt a player to each of the setup's bans."""
        adapt = setup.declaration.players[kind].adapt
        steps = adapt(cls.of_policy(setup, kind, 0).step, setup.bans) if adapt else ()
        return [cls._of(setup, kind, step, index) for step in steps if setup.bans]

    @classmethod
    def _of(cls, setup: Setup, kind: str, step: Step, index: int) -> "Training":
        design, stream = setup.design.changed({"lineup": kind}), setup.stream
        start = stream.start and stream.start.changed({"lineup": kind})
        stream = replace(stream, start=None if start == design else start)
        stream = Stream(stream.seed) if step.is_shared else stream
        return cls(Setup(setup.script, setup.declaration, design, stream), step, index)

    @property
    def effort(self) -> float:
        return self.step.effort

    def needs(self) -> Sequence["Training"]:
        setup, jobs = self.setup, []
        for need in self.step.needs(dict(setup.design.entries)):
            own = replace(setup, design=setup.stream.start) if type(need) is AtTheStart else setup
            step = need.step if isinstance(need, AtTheStart) else need
            jobs.append(self._of(own, setup.design["lineup"], step, self.index))
        return jobs

    def stored(self) -> bytes | None:
        return policy_cache.load(self._description, self.setup.script.location.parent)

    def __call__(self) -> Prepared:
        def occasion() -> str:
            return f"while the {setup.design['lineup']} practised; {setup.occasion(self.index)}"

        def next_game() -> None:
            now_playing(occasion)
            rules.seat_factions(next(indices))
            if rules.builder:  # the learner must be able to play any card, and to meet any
                for seat in (at for at in rules.factions if rng.random() < RANDOM_DECKS):
                    rules.seat_deck(seat, rules.builder.random(rng))

        setup, indices = self.setup, itertools.count()
        rng = Random(f"{setup.stream.key}:decks:{self.step}")
        needed: list[Prepared] = [kept(each) for each in self.needs()]
        with silenced(), setup.script.blamed(occasion):
            rules, started = BoundRules(setup, self.index), time.monotonic()
            rules.before_each = next_game
            bench = Bench(rules, dict(setup.design.entries), setup.stream.key)
            value = self.step(bench, [each.value for each in needed])
        result = Prepared(value, self._files_read(needed))
        is_slow = time.monotonic() - started > SECONDS_WORTH_STORING
        if is_slow and self.step.is_stored and result.files is not None:
            policy_cache.save(self._description, result)
        return result

    @property
    def _description(self) -> str:
        setup = self.setup
        files = {name: digest(data) for name, data in sorted(setup.script.files.items())}
        return repr((setup.script.source, files, setup.design, setup.stream, self.step))

    def _files_read(self, needed: Sequence[Prepared]) -> dict[str, str] | None:
        look_over(loaded := self.setup.script.loaded())
        asks_the_system = any("environ" in each or "getenv" in each for each in sources(loaded))
        files = [loaded.seen, *(each.files for each in needed)]
        if loaded.reads_unheard or asks_the_system or None in files:
            return None
        return {name: each[name] for each in files if each for name in each}


def prepared(job: Training) -> Any:
    return kept(job).value
