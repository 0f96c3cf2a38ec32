"""Which settings a designer's rules read. All of this runs in workers."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from balance.base.errors import RunError
from balance.games.own.dealing import Dealer
from balance.games.own.results import silenced
from balance.games.own.setup import Setup
from balance.model.players import RANDOM

MOST_GAMES, MOST_CHOICES = 200, 10_000  # for each player, whichever come first


def settings_read(setup: Setup) -> set[str]:
    """The keys that random players and each strategy led to. A group's members have theirs too."""
    read = set[str]()
    with silenced():
        dealer = Dealer(setup, 0)
        plain = dealer.rules.settings
        dealer.rules.settings = lambda: _WatchedSettings(plain(), read)
        for name in RANDOM, *setup.declaration.strategies:
            choices = 0
            with suppress(RunError):  # which the real games will tell
                for index in range(MOST_GAMES):
                    choices += len(dealer.play(index, [name] * dealer.rules.seats).choices)
                    if choices > MOST_CHOICES:
                        break
    return read


class _WatchedSettings:
    def __init__(self, settings: object, read: set[str]) -> None:
        self._settings, self._read = settings, read

    def __getattr__(self, name: str) -> Any:
        self._read.add(name)
        value = getattr(self._settings, name)
        return _WatchedGroup(value, name, self._read) if isinstance(value, dict) else value

    __getitem__ = __getattr__


class _WatchedGroup(dict[str, Any]):
    def __init__(self, members: dict[str, Any], name: str, read: set[str]) -> None:
        super().__init__(members)
        self._name, self._read = name, read

    def _note(self, *keys: str) -> None:
        self._read.update(f"{self._name}.{key}" for key in keys)

    def __getitem__(self, key: str) -> Any:
        self._note(key)
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[str]:
        self._note(*super().__iter__())
        return super().__iter__()

    def __getattribute__(self, name: str) -> Any:
        """Any method may read every member."""
        if not name.startswith("_"):
            iter(self)
        return super().__getattribute__(name)
