"""Messages between the engine and one player: a length, then a pickle.

Players share no pipe and no lock, so one that is killed in mid-write holds up nobody.
"""

import pickle
import socket
import struct
from typing import Any

LENGTH = struct.Struct("!I")
MOST_BYTES = 65_536


class WireError(Exception):
    """The other end has gone, or has broken the rule of one answer to each message."""


class Wire:
    def __init__(self, end: socket.socket, most_bytes: float = MOST_BYTES) -> None:
        self.end, self._most_bytes = end, most_bytes
        self._partial = b""

    def send(self, message: object) -> None:
        body = pickle.dumps(message)
        try:
            self.end.sendall(LENGTH.pack(len(body)) + body)
        except TimeoutError:
            raise WireError("it stopped listening") from None
        except OSError:
            raise WireError("its process died") from None

    def await_message(self) -> Any:
        while (message := self.receive()) is None:
            pass
        return message

    def receive(self) -> Any:
        """Read once. None means that the message is not whole yet."""
        try:
            chunk = self.end.recv(MOST_BYTES)
        except OSError:
            chunk = b""
        if not chunk:
            raise WireError("its process died")
        self._partial += chunk
        if len(self._partial) < LENGTH.size:
            return None
        whole = LENGTH.size + LENGTH.unpack_from(self._partial)[0]
        if len(self._partial) > whole or whole > self._most_bytes:
            raise WireError("it flooded the queue")
        if len(self._partial) < whole:
            return None
        body, self._partial = self._partial[LENGTH.size :], b""
        try:
            return pickle.loads(body)
        except Exception:
            raise WireError("it sent nonsense") from None
