"""Word of a game that is still going, carried from a Dask worker to the user's machine."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

import distributed

from balance.base.errors import ClusterError
from balance.workers.activity import SlowGame
from balance.workers.watchdog import Watchdog

SECONDS_TO_TELL = 1


class Relay(Watchdog):
    """A Dask worker's watchdog. It also ends a game that nobody waits for, freeing the worker."""

    def __init__(self, topic: str) -> None:
        super().__init__()
        self._topic = topic

    def see(self, slow_game: SlowGame) -> None:
        distributed.get_worker().log_event(self._topic, asdict(slow_game))
        if distributed.Event(self._topic).is_set():  # type: ignore[no-untyped-call]
            raise ClusterError("nobody is waiting for these games.")


@contextmanager
def relayed_to(watchdog: Watchdog, client: Any) -> Iterator[str]:
    """The topic to give to each `Relay`."""
    topic = f"balance-{uuid.uuid4().hex}"
    client.subscribe_topic(topic, lambda event: watchdog.see(_sighting(event[1])))
    try:
        with watchdog.naming_what_is_stopped():
            yield topic
    except ClusterError:
        raise  # there may be no scheduler left to tell
    except BaseException:
        with suppress(Exception):
            client.sync(client.scheduler.event_set, name=topic, callback_timeout=SECONDS_TO_TELL)
        raise
    finally:
        with suppress(Exception):
            client.unsubscribe_topic(topic)


def _sighting(event: dict[str, Any]) -> SlowGame:
    return SlowGame(**{key: value for key, value in event.items() if key != "worker"})
