"""Word of a game that is still going, carried from a Dask worker to the user's machine."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

import distributed

from balance.base.errors import ClusterError
from balance.workers.activity import Sighting
from balance.workers.lookout import Lookout

SECONDS_TO_TELL = 1


class Relay(Lookout):
    """On a Dask worker. It also ends a game that nobody waits for, which would hold the worker."""

    def __init__(self, topic: str) -> None:
        super().__init__()
        self._topic = topic

    def see(self, sighting: Sighting) -> None:
        distributed.get_worker().log_event(self._topic, asdict(sighting))
        if distributed.Event(self._topic).is_set():  # type: ignore[no-untyped-call]
            raise ClusterError("nobody is waiting for these games.")


@contextmanager
def relayed_to(lookout: Lookout, client: Any) -> Iterator[str]:
    """The topic to give to each `Relay`."""
    topic = f"balance-{uuid.uuid4().hex}"
    client.subscribe_topic(topic, lambda event: lookout.see(_sighting(event[1])))
    try:
        with lookout.naming_what_is_stopped():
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


def _sighting(event: dict[str, Any]) -> Sighting:
    return Sighting(**{key: value for key, value in event.items() if key != "worker"})
