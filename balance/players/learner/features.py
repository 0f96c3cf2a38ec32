"""What the learner notices: the features of a choice, and the parts of each option.

A feature is a plain fact, such as "pot is between 16 and 24". A part is an option, an item of a
tuple option, or a range that a number option or a row's stat falls in. The learner has a weight
for each pair.
Values that are equal, such as 1, 1.0 and True, have the same features, so they can share a cache.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import partial
from numbers import Real
from operator import getitem, itemgetter
from typing import Any, NamedTuple, TypeAlias

from balance.base.errors import RulesError
from balance.table.names import plain_parts
from balance.table.rows import Row, numbers_of
from balance.table.table import Option, SeatView, ViewAfterPeek

MOST_FEATURES = 12_000
MOST_SITUATIONS = 3_000  # of those features, so that they leave room for the rest
MOST_PARTS = 192
MOST_WHOLE_OPTIONS = 128  # of those parts
MOST_POSITIONS = 100  # of a list
MOST_COPIES = 12  # of a card in a list
MOST_OFFERS = 16  # a longer list of options says little by each of them
MOST_CACHED = 20_000
MOST_ROWS_BY_NAME = 24  # with more, each comes up too seldom to be learnt but by its stats
WIDEST_EXACT = 60  # range of whole numbers in which each is a fact of its own
HUGE = 1e18

# A number's tiles: how many span its usual range, and their shift, which keeps their edges apart.
TILINGS = ((2, 0.25), (3, 0.6), (5, 0.1), (8, 0.45), (16, 0.8))
ITEM_TILINGS = ((3, 0.6), (8, 0.45))  # for options, and the many numbers of a list

Path: TypeAlias = tuple[Any, ...]  # a name in the view, then positions or keys within it
Situation: TypeAlias = tuple[Any, ...]  # the options, the view's names, then each of its values
Features: TypeAlias = bytes  # their numbers, as C ints, which join and hash quickly


class Cache(dict[Any, Any]):
    """Like `functools.cache`, but a hit is a plain look-up."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        if len(self) >= MOST_CACHED:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Menu(NamedTuple):
    """The different options of one choice."""

    places: list[int]  # of each in the list that was offered
    parts: bytes  # a row of C ints for each, padded with part 0, which has no weight
    columns: list[Callable[[Sequence[int]], Sequence[int]]]  # each picks a column of those parts


@dataclass
class Vocabulary:
    """Numbers features and parts as it meets them, until it is closed."""

    spans: dict[Path, float] = field(default_factory=dict)  # each number's usual range
    reads_stats: bool = False
    features: dict[tuple[int, Hashable], int] = field(default_factory=dict)
    situations: dict[Situation, int] = field(default_factory=dict)
    parts: dict[Hashable, int] = field(default_factory=lambda: {None: 0})
    closed: bool = False

    def __len__(self) -> int:
        return len(self.features) + len(self.situations)

    def feature(self, key: tuple[int, Hashable]) -> int | None:
        if key not in self.features and not self.closed and len(self) < MOST_FEATURES:
            self.features[key] = len(self)
        return self.features.get(key)

    def admit(self, situation: Situation) -> None:
        """A situation that comes up often is a feature too, so small games are learnt exactly."""
        if len(self.situations) < MOST_SITUATIONS and len(self) < MOST_FEATURES:
            self.situations.setdefault(_plain(situation), len(self))

    def menu_maker(self) -> Callable[[tuple[Option, ...]], Menu]:
        """A maker of menus that caches options' parts, as in a large set no menu comes twice."""
        return partial(self._menu, Cache(self._parts))

    def _menu(self, parts_of: Cache, options: tuple[Option, ...]) -> Menu:
        places = [options.index(option) for option in dict.fromkeys(options)]
        rows = [parts_of[options[place]] for place in places]
        width = max(1, *map(len, rows))
        rows = [row + [0] * (width - len(row)) for row in rows]
        parts = array("i", [part for row in rows for part in row]).tobytes()
        columns = zip(*rows, strict=True) if len(rows) > 1 else ()
        return Menu(places, parts, [itemgetter(*column) for column in columns])

    def facts(self, path: Path, value: Any) -> Iterator[Hashable]:
        """The facts about one plain value that is no list."""
        if not isinstance(value, int | float):
            yield path, value
            return
        span = self.span(path, value)
        whole = isinstance(value, int)
        if whole and span <= WIDEST_EXACT:
            yield path, value
        for tiles, shift in TILINGS if len(path) == 1 else ITEM_TILINGS:
            if not whole or span >= 2 * tiles:
                yield path, tiles, int((value / span * tiles + shift) // 1)

    def stats(self, path: Path, value: Any) -> Iterator[Hashable]:
        """The facts of a row's numbers."""
        if self.reads_stats and isinstance(value, Row):
            for name, number in numbers_of(value).items():
                yield from self.facts((*path, name), _plain(number))

    def span(self, path: Path, number: float) -> float:
        guess = max(abs(number), 8)
        return self.spans.get(path, guess) if self.closed else self.spans.setdefault(path, guess)

    def _parts(self, offered: Any) -> list[int]:
        option, items = _plain(offered), offered if isinstance(offered, tuple) else [offered]
        stats = (self.stats(("", "option", at), item) for at, item in enumerate(items))
        wanted = [(fact, MOST_PARTS) for facts in stats for fact in facts]
        most = MOST_ROWS_BY_NAME if wanted else MOST_PARTS  # names must leave room for stats
        if isinstance(option, tuple | frozenset):
            ordered = isinstance(option, tuple)
            for at, item in enumerate(option if ordered else sorted(option, key=repr)):
                facts = self.facts(("", "option", at if ordered else None), item)
                wanted += [
                    (fact, MOST_PARTS if isinstance(item, int | float) else most) for fact in facts
                ]
            wanted.append((("whole", option), min(most, MOST_WHOLE_OPTIONS)))
        else:
            wanted += [(fact, most) for fact in self.facts(("", "option"), option)]
            if isinstance(option, int) and self.span(("", "option"), option) > WIDEST_EXACT:
                wanted.append((("whole", option), MOST_WHOLE_OPTIONS))  # it may name a square
        for key, room in wanted:
            if not self.closed and len(self.parts) < room:
                self.parts.setdefault(key, len(self.parts))
        return [self.parts[key] for key, _ in wanted if key in self.parts]


class RangeFinder(Vocabulary):
    """A vocabulary that notes the numbers that it meets, to find their usual ranges."""

    def __init__(self) -> None:
        super().__init__(reads_stats=True, closed=True)
        self._numbers: dict[Path, set[float]] = {}
        self._rows: set[Row] = set()

    def stats(self, path: Path, value: Any) -> Iterator[Hashable]:
        if isinstance(value, Row):
            self._rows.add(value)
        return super().stats(path, value)

    def span(self, path: Path, number: float) -> float:
        self._numbers.setdefault(path, set()).add(number)
        return 1

    def vocabulary(self) -> Vocabulary:
        spans = {}
        for path, met in self._numbers.items():
            numbers, outliers = sorted(met), len(met) // 25
            if span := numbers[-1 - outliers] - numbers[outliers]:
                spans[path] = max(span, 1 / HUGE)
        return Vocabulary(spans, reads_stats=len(self._rows) > MOST_ROWS_BY_NAME)


class Reader:
    """Finds the features of one seat's situations.

    Each fact is a feature twice: for all seats (seat 0), and for this one, whose aims may differ.
    """

    def __init__(self, vocabulary: Vocabulary, seat: int) -> None:
        self._vocabulary, self._seat = vocabulary, seat
        self._values = Cache(lambda path: Cache(partial(self._of_value, path)))
        self._copies = Cache(lambda path: Cache(partial(self._of_copies, path)))
        self._positions = Cache(lambda path: [])
        offers, names = Cache(self._of_options), Cache(lambda names: self._numbered(("", names)))
        self._columns = Cache(lambda view: [offers, names, *(self._values[n,] for n in view)])

    def features(self, situation: Situation) -> list[Features]:
        return list(map(getitem, self._columns[situation[1]], situation))

    def _of_options(self, options: tuple[Option, ...]) -> Features:
        offered = dict.fromkeys(options)
        if len(offered) > MOST_OFFERS:
            return b""
        return b"".join([self._copies["", "offered"][option, 1] for option in offered])

    def _of_value(self, path: Path, value: Any) -> Features:
        if isinstance(value, tuple):
            return self._of_list(path, value)
        if isinstance(value, frozenset):
            return self._of_set(path, value)
        facts = self._vocabulary.facts(path, _plain(value, path[0]))
        return self._numbered(*facts, *self._vocabulary.stats(path, value))

    def _of_list(self, path: Path, items: tuple[Any, ...]) -> Features:
        """A list's features as a board, where places matter, and as a hand, where copies do."""
        positions = self._positions[path]
        for at in range(len(positions), min(len(items), MOST_POSITIONS)):
            positions.append(self._values[(*path, at)])
        copies = map(self._copies[path].__getitem__, Counter(items).items())
        length = self._values[(*path, "length")][len(items)]
        placed: Iterator[Any] = map(getitem, positions, items)
        return b"".join([length, *placed, *copies])

    def _of_set(self, path: Path, items: frozenset[Any]) -> Features:
        """A dict arrives as a set of pairs."""
        found = [self._values[(*path, "length")][len(items)]]
        for item in sorted(items, key=repr):
            if isinstance(item, tuple) and len(item) == 2:
                found.append(self._values[(*path, "at", _plain(item[0], path[0]))][item[1]])
            else:
                found.append(self._copies[path][item, 1])
        return b"".join(found)

    def _of_copies(self, path: Path, held: tuple[Any, int]) -> Features:
        item, copies = _plain(held[0], path[0]), min(held[1], MOST_COPIES)
        if isinstance(item, float):
            return b""
        return self._numbered(*((path, "holds", item, copy) for copy in range(copies)))

    def _numbered(self, *facts: Hashable) -> Features:
        number = self._vocabulary.feature
        found = [number((seat, fact)) for fact in facts for seat in (0, self._seat)]
        return array("i", [each for each in found if each is not None]).tobytes()


def situation_of(options: Sequence[Option], view: SeatView) -> Situation:
    """Quickly, and so not always hashable: `hashable_situation` always is."""
    if type(view) is ViewAfterPeek:
        view = _with_memory(view)
    values = [tuple(value) if type(value) is list else value for value in view.values()]
    return tuple(options), tuple(view), *values


def hashable_situation(options: Sequence[Option], view: SeatView) -> Situation:
    if type(view) is ViewAfterPeek:
        view = _with_memory(view)
    return tuple(options), tuple(view), *(_hashable(view[name], name) for name in view)


def _with_memory(view: ViewAfterPeek) -> SeatView:
    cards = [each if isinstance(each, str | int) else (*plain_parts(each),) for each in view.peeked]
    return {**view, "its peek": cards, "draws since its peek": view.draws_since}


def _hashable(value: Any, name: str) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, Mapping):
        return frozenset([(key, _hashable(each, name)) for key, each in value.items()])
    if isinstance(value, Set):
        return frozenset(value)
    if isinstance(value, Sequence):
        return tuple([_hashable(each, name) for each in value])
    if not isinstance(value, Hashable):
        raise _unusable(value, name)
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
