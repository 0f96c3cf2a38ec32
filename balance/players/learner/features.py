"""What the learner notices: the features of a choice, and the parts of each option.

A feature is a plain fact, such as "pot is at least 16". A part is a fact about an option: its name,
an item of its tuple, or a stat of its row. Each has a row of weights in the network.
Values that are equal, such as 1, 1.0 and True, have the same features, so they can share a cache.
"""

from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, fields, is_dataclass, replace
from enum import Enum
from functools import partial
from itertools import accumulate, repeat
from numbers import Real
from operator import getitem, mul
from typing import Any, NamedTuple, TypeAlias

from balance.base.errors import RulesError
from balance.table.names import plain_parts
from balance.table.rows import Row, numbers_of
from balance.table.table import Option, SeatView, ViewAfterPeek

# Of the network. Features and whole tuples stop short of the end, so that a name always finds room.
MOST_ROWS, MOST_ROWS_FOR_DETAILS = 24_000, 16_000
MOST_SITUATIONS, SIGHTINGS = 1_000, 10  # that have a row of their own, and what earns one
MOST_POSITIONS = 100  # of a list
MOST_COPIES = 12  # of a card in a list
MOST_OFFERS = 16  # a longer list of options says little by each of them
MOST_CACHED = 20_000
FEW_CARDS = 24  # with more, each comes up too seldom to be learnt without its stats
WIDEST_EXACT = 60  # range of whole numbers in which each is a fact of its own
HUGE = 1e18

# A number is a thermometer: a fact for each rung that it has passed, up or down from its middle.
STEPS_IN_A_RANGE = 24
RUNGS = [*range(1, 12), *accumulate(repeat(1.25, 20), mul, initial=12.0)]  # in steps
SMALL_NUMBERS = (1, 2, 3, 4, 5, 7, 9)  # which matter in a wide range too

_FLAT = frozenset({int, str, bool, float, Row})

END = -1
_END = array("i", [END]).tobytes()

Path: TypeAlias = tuple[Any, ...]  # a name in the view, then positions or keys within it
Situation: TypeAlias = tuple[Any, ...]  # the options, the view's names, then each of its values
Rows: TypeAlias = bytes  # their numbers, as C ints, which join and hash quickly


class Cache(dict[Any, Any]):
    """Like `functools.cache`, but a hit is a plain look-up."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= MOST_CACHED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Scale(NamedTuple):
    """Where one number usually lies."""

    middle: float
    span: float
    is_whole: bool


class Menu(NamedTuple):
    """The different options of one choice."""

    places: list[int]  # of each in the list that was offered
    parts: Rows  # `END`, and then each option's, closed by `END`


@dataclass
class Vocabulary:
    """Gives each fact a row as it meets it, until it is closed."""

    first_row: int = 0
    scales: dict[Path, Scale] = field(default_factory=dict)
    reads_stats: bool = False
    rows: dict[tuple[bool, Hashable], int] = field(default_factory=dict)  # a part's key starts True
    situations: dict[Rows, Rows] = field(default_factory=dict)  # by their other features
    closed: bool = False

    def __len__(self) -> int:
        return self.first_row + len(self.rows)

    def reopened(self) -> "Vocabulary":
        rows, situations, scales = dict(self.rows), dict(self.situations), dict(self.scales)
        return replace(self, scales=scales, rows=rows, situations=situations, closed=False)

    def numbered(
        self, facts: Iterable[Hashable], *, parts: bool = False, room: int = MOST_ROWS_FOR_DETAILS
    ) -> Rows:
        keys = [(parts, fact) for fact in facts]
        for key in keys:
            if not self.closed and len(self) < room:
                self.rows.setdefault(key, len(self))
        return array("i", [self.rows[key] for key in keys if key in self.rows]).tobytes()

    def facts(self, path: Path, value: Any) -> Iterator[Hashable]:
        """The facts about one plain value that is no list."""
        if not isinstance(value, int | float):
            yield path, value
            return
        middle, span, is_whole = self.scale(path, value)
        if isinstance(value, int) and is_whole and span <= WIDEST_EXACT:
            yield path, value
            if span <= 2 and abs(value - middle) <= 2:  # a flag, or a square of a board
                return
        if is_whole and span > STEPS_IN_A_RANGE and abs(middle) <= span:
            yield from ((path, "under", each) for each in SMALL_NUMBERS if value < each)
        steps = (value - middle) / max(span / STEPS_IN_A_RANGE, is_whole)
        yield from ((path, steps > 0, rung) for rung in range(bisect(RUNGS, abs(steps))))

    def stats(self, path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
        """A row's numbers, each with its path."""
        if self.reads_stats and isinstance(value, Row):
            yield from (((*path, name), _plain(each)) for name, each in numbers_of(value).items())

    def scale(self, path: Path, number: float) -> Scale:
        guess = Scale(0, max(abs(number), 8), isinstance(number, int))
        return self.scales.get(path, guess) if self.closed else self.scales.setdefault(path, guess)


class RangeFinder(Vocabulary):
    """A vocabulary that notes the numbers that it meets, to find their usual ranges."""

    def __init__(self) -> None:
        super().__init__(reads_stats=True, closed=True)
        self._numbers: dict[Path, set[float]] = {}
        self._cards: set[Row] = set()

    def stats(self, path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
        if isinstance(value, Row):
            self._cards.add(value)
        return super().stats(path, value)

    def scale(self, path: Path, number: float) -> Scale:
        self._numbers.setdefault(path, set()).add(number)
        return Scale(number, 1, is_whole=False)

    def vocabulary(self, first_row: int) -> Vocabulary:
        scales = {}
        for path, met in self._numbers.items():
            numbers, outliers = sorted(met), len(met) // 25
            middle, span = numbers[len(met) // 2], numbers[-1 - outliers] - numbers[outliers]
            is_whole = all(isinstance(each, int) for each in met)
            scales[path] = Scale(middle, max(span or abs(middle), 1 / HUGE), is_whole)
        return Vocabulary(first_row, scales, reads_stats=len(self._cards) > FEW_CARDS)


class Menus(Cache):
    """The menu of each tuple of options. Among many cards none comes twice, so parts are cached."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(self._menu)
        self._vocabulary, self._options = vocabulary, Cache(self._option)
        self._extremes = Cache(lambda fact: vocabulary.numbered([fact], parts=True))

    def _menu(self, options: tuple[Option, ...]) -> Menu:
        places = [*range(len(options))]
        if len(different := dict.fromkeys(options)) < len(options):
            places = list(map(options.index, different))
        parts, numbers = [], dict[Path, list[tuple[float, int]]]()
        for at, (own, own_numbers) in enumerate(map(self._options.__getitem__, different)):
            parts.append(own)
            for path, number in own_numbers:
                numbers.setdefault(path, []).append((number, at))
        # "The smallest step on offer" takes long to learn from the steps' sizes alone.
        for path, offered in numbers.items():
            if (least := min(offered)[0]) < (most := max(offered)[0]):
                for number, at in offered:
                    if number in (least, most):
                        parts[at] += self._extremes[path, "is most", number == most, None]
        return Menu(places, _END.join([b"", *parts, b""]))

    def _option(self, offered: Any) -> tuple[Rows, list[tuple[Path, float]]]:
        """An option's parts, and its numbers."""
        vocabulary, option = self._vocabulary, _plain(offered)
        items: list[tuple[Path, Any]]
        if isinstance(option, tuple):
            items = [(("", "option", at), item) for at, item in enumerate(option)]
        elif isinstance(option, frozenset):
            items = [(("", "option", None), item) for item in sorted(option, key=repr)]
        else:
            items = [(("", "option"), option)]
        for at, item in enumerate(offered if isinstance(offered, tuple) else [offered]):
            items += vocabulary.stats(("", "option", at), item)
        facts = [fact for path, item in items for fact in vocabulary.facts(path, item)]
        parts = vocabulary.numbered(facts, parts=True, room=MOST_ROWS)
        if isinstance(option, tuple | frozenset | int):  # a number may name a square
            parts += vocabulary.numbered([("whole", option)], parts=True)
        return parts, [(path, item) for path, item in items if isinstance(item, int | float)]


class Reader:
    """Finds the features of one seat's situations."""

    def __init__(self, vocabulary: Vocabulary, seat: int) -> None:
        self._vocabulary, numbered = vocabulary, vocabulary.numbered
        self._values = Cache(lambda path: Cache(partial(self._of_value, path)))
        self._copies = Cache(lambda path: Cache(partial(self._of_copies, path)))
        self._positions, self._sightings = Cache(lambda path: []), Cache(lambda features: 0)
        offers = Cache(self._of_options)
        names = Cache(lambda names: numbered([("", names), ("", "seat", seat)]))
        self.recalled = Cache(lambda path: self._values[("", "log", *path)])
        self._nested: set[str] = set()  # the view's names that have held a dict, a set or a grid
        self._columns = Cache(lambda view: [offers, names, *(self._values[n,] for n in view)])

    def situation(self, options: Sequence[Option], view: SeatView) -> Situation:
        if type(view) is ViewAfterPeek:
            view = _with_memory(view)
        if not self._nested or self._nested.isdisjoint(view):
            values = [tuple(value) if type(value) is list else value for value in view.values()]
        else:
            values = [e if type(e) in _FLAT else _hashable(e, name) for name, e in view.items()]
        situation = tuple(options), tuple(view), *values
        try:
            hash(situation)
        except TypeError:
            self._nested.update(name for name in view if type(view[name]) not in _FLAT)
            return self.situation(options, view)
        return situation

    def features(self, situation: Situation) -> Rows:
        """A situation that comes up often is a feature too, so a small game is learnt by heart."""
        found = b"".join(map(getitem, self._columns[situation[1]], situation))
        vocabulary = self._vocabulary
        if not vocabulary.closed and len(vocabulary.situations) < MOST_SITUATIONS:
            self._sightings[found] += 1
            if self._sightings[found] == SIGHTINGS:
                vocabulary.situations[found] = vocabulary.numbered([found])
        return found + vocabulary.situations.get(found, b"")

    def _of_options(self, options: tuple[Option, ...]) -> Rows:
        offered = dict.fromkeys(options)
        if len(offered) > MOST_OFFERS:
            return b""
        return b"".join([self._copies["", "offered"][option, 1] for option in offered])

    def _of_value(self, path: Path, value: Any) -> Rows:
        if isinstance(value, tuple):
            return self._of_list(path, value)
        if isinstance(value, frozenset):
            return self._of_set(path, value)
        vocabulary = self._vocabulary
        items = [(path, _plain(value, path[0])), *vocabulary.stats(path, value)]
        return vocabulary.numbered(fact for item in items for fact in vocabulary.facts(*item))

    def _of_list(self, path: Path, items: tuple[Any, ...]) -> Rows:
        """A list's features as a board, where places matter, and as a hand, where copies do."""
        positions = self._positions[path]
        for at in range(len(positions), min(len(items), MOST_POSITIONS)):
            positions.append(self._values[(*path, at)])
        copies = map(self._copies[path].__getitem__, Counter(items).items())
        length = self._values[(*path, "length")][len(items)]
        placed: Iterator[Any] = map(getitem, positions, items)
        return b"".join([length, *placed, *copies])

    def _of_set(self, path: Path, items: frozenset[Any]) -> Rows:
        """A dict arrives as a set of pairs."""
        found = [self._values[(*path, "length")][len(items)]]
        for item in sorted(items, key=repr):
            if isinstance(item, tuple) and len(item) == 2:
                found.append(self._values[(*path, "at", _plain(item[0], path[0]))][item[1]])
            else:
                found.append(self._copies[path][item, 1])
        return b"".join(found)

    def _of_copies(self, path: Path, held: tuple[Any, int]) -> Rows:
        item, copies = _plain(held[0], path[0]), min(held[1], MOST_COPIES)
        if isinstance(item, float):
            return b""
        return self._vocabulary.numbered((path, "holds", item, copy) for copy in range(copies))


def _with_memory(view: ViewAfterPeek) -> SeatView:
    cards = [each if isinstance(each, str | int) else (*plain_parts(each),) for each in view.peeked]
    return {**view, "its peek": cards, "draws since its peek": view.draws_since}


def _hashable(value: Any, name: str) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if type(value) is dict and _FLAT.issuperset(map(type, value.values())):
        return frozenset(value.items())
    if type(value) is list and _FLAT.issuperset(map(type, value)):
        return tuple(value)
    if isinstance(value, Mapping):
        return frozenset([(key, _hashable(each, name)) for key, each in value.items()])
    if isinstance(value, Set):
        return frozenset(value)
    if isinstance(value, Sequence):
        return tuple([_hashable(each, name) for each in value])
    try:
        hash(value)
    except TypeError:
        raise _unusable(value, name) from None
    return value


def _plain(value: Any, name: str = "") -> Any:
    """A value in built-in types, which any process can unpickle. Only an option has no name."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, int | float | Real):
        if not -HUGE < float(min(max(value, -HUGE), HUGE)) < HUGE:
            return "huge" if value > 0 else "-huge" if value < 0 else "nan"  # type: ignore[operator]
        return int(value) if value % 1 == 0 else float(value)  # type: ignore[arg-type]
    if isinstance(value, tuple | frozenset):
        items = [_plain(each, name) for each in value]
        return tuple(items) if isinstance(value, tuple) else frozenset(items)
    if isinstance(value, Enum):
        return value.name
    if is_dataclass(value) and type(value).__hash__ not in (None, object.__hash__):
        compared = [getattr(value, each.name) for each in fields(value) if each.compare]
        return _plain(_hashable(compared, name), name)
    if name:
        raise _unusable(value, name)
    return getattr(value, "__name__", type(value).__name__)


def _unusable(value: object, name: str) -> RulesError:
    return RulesError(
        f"the learner cannot read the {type(value).__name__} in the view's {name}. Pass numbers, "
        "text, flags, rows, or lists or dicts of those"
    )
