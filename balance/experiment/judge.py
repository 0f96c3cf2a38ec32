"""One game under several conditions, as a single game whose metrics name their condition.

The search and confirmation then need know nothing of conditions. Each game is played once under
every condition, and the conditions share each interval's chance of error.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from balance.base.errors import InputError
from balance.experiment.conditions import Condition, in_words
from balance.experiment.set_ups import under
from balance.experiment.varying import VariedSpace, tables_under
from balance.model.figures import with_conditions
from balance.model.game import Columns, Game, Judge, Workload
from balance.model.guide import Guide, Proof, Sample
from balance.model.views import View
from balance.space.space import Space
from balance.stats.intervals import UNDEFINED, Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target
from balance.workers.kept import Job

Variant = tuple[str, Game[Any], Any]  # a condition's label, its game and its design

DESIGNS_REMEMBERED = 3


@dataclass(frozen=True)
class AcrossGame(Judge[Any]):
    """Judges a design under each condition. Every other ability is the plain game's."""

    game: Game[Any]
    conditions: tuple[Condition, ...]
    games: tuple[Game[Any], ...]  # by condition, since a survey of each may find other metrics
    resting: frozenset[str] = frozenset()  # the labels of those that need no more games
    only: str = ""  # the label of the one that is judged, though it shares the 5% with the rest
    _designs: dict[Any, dict[str, Any]] = field(default_factory=dict, compare=False, repr=False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "game":  # as unpickling asks, before there is one
            raise AttributeError(name)
        return getattr(self.game, name)

    def designs(self, design: Any) -> Mapping[str, Any]:
        """Each condition's design by label, or none if one is unplayable, as with few cards."""
        if (found := self._designs.get(design)) is None:
            found = {}
            with suppress(InputError):
                found = {
                    at.label: under(self.game, design, at.label, at.settings)
                    for at in self.conditions
                }
            if len(self._designs) >= DESIGNS_REMEMBERED:
                self._designs.clear()
            self._designs[design] = found
        return found

    def variants(self, design: Any) -> list[Variant]:
        designs, pairs = self.designs(design), zip(self.conditions, self.games, strict=True)
        judged = ((at.label, game) for at, game in pairs if self.only in ("", at.label))
        return [(label, game, designs[label]) for label, game in judged if designs]

    def metrics(self, design: Any) -> Sequence[Metric]:
        if not self.designs(design):  # undefined, since a family's band excuses absent ones
            return [
                Metric(each.name.under(at.label), each.unit, each.meaning, _undefined, exact=True)
                for at in self.conditions
                for each in self.game.metrics(design)
            ]
        return [
            self._under(label, metric)
            for label, game, each in self.variants(design)
            for metric in game.metrics(each)
        ]

    def workload(self, design: Any) -> Workload:
        """The workload of the slowest condition."""
        loads = [game.workload(each) for _, game, each in self.variants(design)]
        loads = loads or [self.game.workload(design)]
        return Workload(
            any(each.runs_users_python for each in loads),
            max(1, min(each.batch_games for each in loads)),
            min(each.default_games for each in loads),
            min(each.most_games for each in loads),
            min(each.default_trials for each in loads),
        )

    def play(self, design: Any, stream: Stream, games: range) -> Tally:
        parts = {
            label: Tally()
            if label in self.resting
            else game.play(each, self._stream(stream, label), games)
            for label, game, each in self.variants(design)
        }
        return Tally(len(games), parts)

    def focused(
        self, design: Any, undecided: Sequence[Target], tally: Tally, alpha: float
    ) -> "AcrossGame":
        """A condition rests once it is decided, unless rare games could yet move a mean."""
        labels = (each.label for each in self.conditions)
        resting, games = set(), dict(zip(labels, self.games, strict=True))
        for label, game, each in self.variants(design):
            if not (own := targets_under(label, undecided)):
                if undecided and not any(metric.tail for metric in game.metrics(each)):
                    resting.add(label)
            else:
                games[label] = game.focused(each, own, tally.parts[label], alpha / len(games))
        return replace(self, games=tuple(games.values()), resting=frozenset(resting))

    def rows(self, design: Any, stream: Stream, games: range) -> Columns:
        """A row for each game under each condition. A column that one lacks is blank there."""
        parts = [
            {"condition": np.full(len(games), label), **game.rows(each, stream, games)}
            for label, game, each in self.variants(design)
        ]
        masked: Any = np.ma
        samples = {name: column for part in parts for name, column in part.items()}
        return {
            name: masked.concatenate(
                [part.get(name, masked.masked_all(len(games), sample.dtype)) for part in parts]
            )
            for name, sample in samples.items()
        }

    def preparations(self, design: Any, stream: Stream, games: range) -> Sequence[Job]:
        jobs = (
            job
            for label, game, each in self.variants(design)
            if label not in self.resting
            for job in game.preparations(each, self._stream(stream, label), games)
        )
        return list(dict.fromkeys(jobs))

    def assumptions(self, design: Any) -> Sequence[str]:
        labels = "; ".join(each.label for each in self.conditions)
        shared = f"The design is judged under each of these, which share the 5%: {labels}."
        by_label = {label: game.assumptions(each) for label, game, each in self.variants(design)}
        return [shared, *self._labelled(by_label)]

    def omissions(self, design: Any, estimates: Mapping[str, Estimate]) -> Sequence[str]:
        by_label = {
            label: game.omissions(each, estimates_under(label, estimates))
            for label, game, each in self.variants(design)
        }
        return list(self._labelled(by_label))

    def warnings(self, design: Any) -> Sequence[str]:
        by_label = {label: game.warnings(each) for label, game, each in self.variants(design)}
        return list(self._labelled(by_label))

    def views(
        self, design: Any, tally: Tally, estimates: Mapping[str, Estimate], stream: Stream
    ) -> Sequence[View]:
        """A view that no condition changes is shown once."""
        by_label = {
            label: game.views(each, tally.parts[label], estimates_under(label, estimates), stream)
            for label, game, each in self.variants(design)
        }
        views = []
        for at, (label, own) in enumerate(by_label.items()):
            for view in own:
                if not all(view in others for others in by_label.values()):
                    title = f"{view.title}, {with_conditions(label)}"
                    views.append(replace(view, title=title, condition=label))
                elif not at:
                    views.append(view)
        return views

    def guide(
        self, space: Space[Any], targets: Sequence[Target], conditions: object = None
    ) -> Guide | None:
        if isinstance(space, VariedSpace):  # a game's own model knows of one design for all
            return None
        settings = {each.label: each.settings for each in self.conditions}
        return self.game.guide(space, targets, settings)

    def obstacles(
        self,
        space: Space[Any],
        targets: Sequence[Target],
        nearest: Mapping[str, Estimate],
        sample: Sample,
    ) -> Sequence[str]:
        game, causes = self.game, {}
        for label, design in self.designs(space.start).items():
            own = targets_under(label, targets)
            tables = tables_under(label, space.tables) if space.start.set_ups else space.tables
            plain = self.game.space(design, tables)

            def sampled(extreme: Any, batches: int, label: str = label) -> Tally:
                return sample(extreme, batches).part(label, Tally)

            found = game.obstacles(plain, own, estimates_under(label, nearest), sampled)
            # The search's limits are on the cards as written, so a proof needs those very cards.
            is_same = game.cards(design) == game.cards(space.start)
            causes[label] = [each for each in found if is_same or not isinstance(each, Proof)]
        return list(self._labelled(causes))

    def _stream(self, stream: Stream, label: str) -> Stream:
        return replace(stream, start=stream.start and self.designs(stream.start).get(label))

    def _labelled(self, by_label: Mapping[str, Sequence[str]]) -> Iterator[str]:
        """Each sentence once, with its conditions. What holds under them all comes first."""
        labels: dict[str, list[str]] = {}
        for label, sentences in by_label.items():
            for sentence in sentences:
                labels.setdefault(sentence, []).append(label)
        for sentence in sorted(labels, key=lambda each: len(labels[each]) < len(self.conditions)):
            some = [each for each in self.conditions if each.label in labels[sentence]]
            words = in_words(some, self.conditions)
            says_so = not words or re.search(rf"\b{re.escape(words)}\b", sentence)
            yield sentence if says_so else f"With {words}: {sentence}"

    def _under(self, label: str, metric: Metric) -> Metric:
        def estimate(tally: Tally, alpha: float) -> Estimate:
            return metric.estimate(tally.parts.get(label, tally), alpha / len(self.conditions))

        culprits = metric.culprits
        return replace(
            metric,
            name=metric.name.under(label),
            estimate=estimate,
            occurs=metric.occurs and (lambda tally: not metric.is_absent(tally.parts[label])),
            culprits=culprits and (lambda tally: culprits(tally.parts.get(label, tally))),
            tail=metric.tail and replace(metric.tail, within=label, share=1 / len(self.conditions)),
            parts=[self._under(label, part) for part in metric.parts],
        )


def variants_of(judge: Game[Any], design: Any) -> list[Variant]:
    """The game and the design under each condition, or as they are if there are none."""
    return judge.variants(design) if isinstance(judge, AcrossGame) else [("", judge, design)]


def _undefined(_tally: Tally, _alpha: float) -> Estimate:
    return UNDEFINED


def targets_under(label: str, targets: Sequence[Target]) -> list[Target]:
    """One condition's targets, by their plain names."""
    return [each.under("") for each in targets if each.metric.condition == label]


def estimates_under(label: str, estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """One condition's estimates, by their plain names."""
    names = (name for name in map(MetricName, estimates) if name.condition == label)
    return {name.under(""): estimates[name] for name in names}
