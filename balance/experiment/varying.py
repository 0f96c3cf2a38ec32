"""`vary`: settings that are searched separately under each condition of `[across]`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from balance.base.errors import InputError, unknown
from balance.base.tables import written_briefly
from balance.base.words import listed
from balance.experiment.conditions import Condition, in_words
from balance.experiment.set_ups import set_ups_of, under, with_set_ups
from balance.model.game import Game
from balance.space.budget import Budget
from balance.space.knobs import Change, FixKind, Knob, Point, Value
from balance.space.limits import SearchTables
from balance.space.space import Breach, Influence, LooserLimit, Space
from balance.stats.metrics import MetricName


def space_of(
    game: Game[Any], design: Any, conditions: Sequence[Condition], tables: SearchTables
) -> Space[Any]:
    if not (conditions and (tables.vary or design.set_ups)):
        return game.space(design, tables)
    return VariedSpace(game, design, conditions, tables)


def varied_keys(space: Space[Any], vary: Collection[str]) -> list[str]:
    """The settings that `vary` names, each by itself or by a group."""
    settings, found = {k: v for k, v in space.settings.items() if not MetricName(k).condition}, []
    for name in vary:
        group = name.removesuffix(".*")
        if not (meant := [key for key in settings if {name, group} & {key, *settings[key].groups}]):
            raise unknown("setting", name, settings, "vary")
        found += meant
    return list(dict.fromkeys(found))


def check_vary(space: Space[Any], axes: Collection[str]) -> None:
    keys = varied_keys(space, space.tables.vary)
    if keys and not axes:
        raise InputError("needs conditions, as in [across] players = [2, 3, 4]", "vary")
    if both := [key for key in keys if key in axes]:
        raise InputError(f"{both[0]} is a condition, so it cannot also be searched", "vary")


class _Part(NamedTuple):
    """One condition's share of the knobs."""

    condition: Condition
    space: Space[Any]  # of the design under it, with all the knobs
    places: dict[str, int]  # of its own knobs in a point, by their plain names


class VariedSpace(Space[Any]):
    """The shared knobs, and then each condition's own, named as in `rounds when players=2`.

    A condition has a knob for each varied setting that its set-up lists.
    """

    def __init__(
        self,
        game: Game[Any],
        start: Any,
        conditions: Sequence[Condition],
        tables: SearchTables,
        only: str = "",
    ) -> None:
        self._game, self.start, self._conditions, self._only = game, start, conditions, only
        self._given = tables
        self._whole = whole = game.space(with_set_ups(start, {}), tables_under("", tables))
        varied = varied_keys(whole, tables.vary)
        fixed = replace(whole.tables, fixed=(*whole.tables.fixed, *varied))
        self._shared = shared = game.space(whole.start, fixed)
        self.tables, self.prices = replace(tables, prices=whole.prices), whole.prices
        self.settings, self.searched = dict(whole.settings), dict(shared.searched)
        self.knobs, self._parts = list(shared.knobs), []
        for condition in (each for each in conditions if only in ("", each.label)):
            label, own = condition.label, set_ups_of(start).get(condition.label, {})
            space = game.space(
                under(game, start, label, condition.settings), tables_under(label, tables)
            )
            self._parts.append(part := _Part(condition, space, {}))
            for knob in (each for each in space.knobs if each.name in varied and each.name in own):
                name = MetricName(knob.name).under(label)
                part.places[knob.name] = len(self.knobs)
                self.settings[name], self.searched[name] = (
                    space.settings[knob.name],
                    replace(knob, name=str(name)),
                )
                self.knobs.append(self.searched[name])
        self.knobs_add_up = whole.knobs_add_up

    def under(self, tables: SearchTables) -> Self:
        return type(self)(self._game, self.start, self._conditions, tables, self._only)

    def only(self, label: str) -> Self:
        """The space in which every other condition stays as it starts."""
        return type(self)(self._game, self.start, self._conditions, self._given, label)

    @property
    def shares_nothing(self) -> bool:
        """Whether no knob and no budget ties one condition's choice to another's."""
        return not (self._shared.knobs or self.tables.budget)

    def design(self, point: Point) -> Any:
        set_ups = {label: dict(own) for label, own in set_ups_of(self.start).items()}
        for condition, _, places in self._parts:
            for name, at in places.items():
                set_ups[condition.label][name] = self.knobs[at].values[point[at]]
        return with_set_ups(self._shared.design(point[: len(self._shared.knobs)]), set_ups)

    def cost(self, point: Point) -> float:
        cost = self._shared.cost(point[: len(self._shared.knobs)])
        for part in self._parts:
            others = (each for each in part.space.knobs if each.name not in part.places)
            own = self._point_in(part, point, with_shared=False)
            cost += part.space.cost(own) - sum(each.costs[each.home] for each in others)
        return round(cost, 9)

    def changes(self, design: Any) -> Sequence[Change]:
        found = list(self._shared.changes(with_set_ups(design, {})))
        for condition, _, places in self._parts:
            where = in_words([condition], self._conditions) or condition.label.replace("=", " ")
            for name in places:
                key = MetricName(name).under(condition.label)
                old, new = (self.value_in(each, key) for each in (self.start, design))
                if old != new:
                    text = (
                        f"{setting_in_words(name)} {written_briefly(old)} → {written_briefly(new)}"
                    )
                    found.append(Change(str(key), f"With {where}: {text}"))
        return found

    def value_in(self, design: Any, key: str) -> Value:
        name = MetricName(key)
        own = set_ups_of(design).get(name.condition, {})
        plain = name.under("")
        return own[plain] if plain in own else self._whole.value_in(design, plain)

    def limits(self) -> Sequence[str]:
        apart = [f"Separately under each condition: {listed(self.tables.vary)}"]
        return [*self._whole.limits(), *(apart if self.tables.vary else ())]

    def fix_kinds(self) -> Sequence[FixKind]:
        if len(self.knobs) == len(self._shared.knobs):
            return self._shared.fix_kinds()
        unchanged = {which: knob.home for which, knob in enumerate(self.knobs)}
        return [FixKind("fewest settings changed", FixKind.cheapest(self.knobs).allowed, unchanged)]

    def looser_limits(self) -> Sequence[LooserLimit]:
        return self._whole.looser_limits()

    def other_keys(self) -> Collection[str]:
        return self._whole.other_keys()

    def may_change_metrics(self, knob: Knob) -> bool:
        return knob in self._shared.knobs and self._shared.may_change_metrics(knob)

    def influence_on(self, metric: MetricName) -> Influence | None:
        """No condition's figures rest on another's knobs."""
        shared = self._shared.influence_on(metric) or Influence(
            (*range(len(self._shared.knobs)),), 0
        )
        parts = (each for each in self._parts if each.condition.label == metric.condition)
        own = (at for part in parts for at in part.places.values())
        return replace(shared, knobs=(*shared.knobs, *own))

    def _check_knobs(self) -> None:
        for part in self._parts:
            part.space._check_knobs()

    def _breaches(self, point: Point) -> Iterator[Breach]:
        for part in self._parts:
            yield from part.space._breaches(self._point_in(part, point, with_shared=True))
        yield from self._budget_breaches(point)

    def _point_in(self, part: _Part, point: Point, *, with_shared: bool) -> Point:
        values = self._shared.values_at(point[: len(self._shared.knobs)]) if with_shared else {}

        def index(knob: Knob) -> int:
            if knob.name in part.places:
                return point[part.places[knob.name]]
            is_given = knob.name in values and values[knob.name] in knob.values
            return knob.values.index(values[knob.name]) if is_given else knob.home

        return tuple(map(index, part.space.knobs))


def tables_under(label: str, tables: SearchTables) -> SearchTables:
    """The tables as one condition's plain space reads them. Only the whole has a budget."""
    names = (MetricName(key) for key in tables.held)
    held = {str(at.under("")): tables.held[at] for at in names if at.condition in ("", label)}
    return replace(tables, held=held, budget=Budget())


def setting_in_words(key: str) -> str:
    group, _, member = key.partition(".")
    return f"{group} ({member.replace('.', ' ')})" if member else key.replace("_", " ")
