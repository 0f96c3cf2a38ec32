"""Files are read up to a limit, written whole or not at all, and never replaced by accident."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from balance.base.errors import InputError, RunError

MOST_BYTES = 2_000_000  # several times the largest design with every matchup written out
DRAFT_PATTERN = ".balance-*.part"
FRESH_SECONDS = 5
LONGEST_NAME = 255  # on every usual kind of disk

_BAD_PATHS = {
    errno.ENOENT: "its folder does not exist",
    errno.ENOTDIR: "part of this path is a file, not a folder",
    errno.EEXIST: "part of this path is a file, not a folder",
    errno.EISDIR: "this is a folder; name a file",
    errno.ENAMETOOLONG: "this name is too long",
    errno.ELOOP: "this link leads back to itself",
}
_BAD_WINDOWS_PATHS = {
    123: 'this name is too long, or has one of < > : " | ? *',  # ERROR_INVALID_NAME
    206: _BAD_PATHS[errno.ENAMETOOLONG],  # ERROR_FILENAME_EXCED_RANGE
}
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def read_bytes(path: Path, kind: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"too large for {kind}, which is at most {MOST_BYTES:,} bytes")
    return data


def write_whole(path: Path, data: str | bytes, *, force: bool) -> None:
    """Write bytes, or text as UTF-8. Only `force` replaces a file that is already there."""
    with whole_file(path, force=force) as file:
        file.write(data.encode() if isinstance(data, str) else data)


def write_together(files: Mapping[Path, bytes], *, force: bool) -> None:
    """Write several files. None appears until every one of them has been written."""
    with ExitStack() as drafts:
        for path, data in files.items():
            file = drafts.enter_context(whole_file(path, force=force))
            file.write(data)
            file.flush()


@contextmanager
def whole_file(path: Path, *, force: bool) -> Iterator[BinaryIO]:
    """A file that appears at `path` only if the block ends well. Missing folders are made."""
    with writing_to(path):
        if str(path) in _STANDARD_STREAMS:
            # Opening it by name would empty a file that the shell is appending to.
            with os.fdopen(os.dup(_STANDARD_STREAMS[str(path)]), "wb") as stream:
                yield stream
        elif path.is_dir():  # Windows would deny permission
            raise IsADirectoryError(errno.EISDIR, str(path))
        elif path.exists() and not path.is_file():
            with path.open("wb") as device:
                yield device
        else:
            with _draft_of(path, force) as draft:
                yield draft


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Explain the system's errors: a path that cannot be is bad input, a full disk is not."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, as with `| head`
    except OSError as error:
        if problem := _fault_of(path, error):
            raise InputError(f"{problem}.", source=str(path)) from error
        raise RunError(f"{path}: cannot write: {error.strerror or error}.") from error


def _fault_of(path: Path, error: OSError) -> str | None:
    if path.drive and not os.path.lexists(path.anchor):
        return f"there is no drive {path.drive}"
    if max(map(len, path.parts), default=0) > LONGEST_NAME:
        return _BAD_PATHS[errno.ENAMETOOLONG]
    on_windows = _BAD_WINDOWS_PATHS.get(getattr(error, "winerror", 0))
    return on_windows or _BAD_PATHS.get(error.errno or 0)


@contextmanager
def _draft_of(path: Path, force: bool) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))  # a link stays a link
    _refuse_to_replace(path, force)
    # Missing folders are made last, so that a failure leaves none behind.
    nearest = next((folder for folder in target.parents if folder.exists()), target.parent)
    if nearest.is_file():  # Windows would only say that it found nothing
        raise NotADirectoryError(errno.ENOTDIR, str(nearest))
    _remove_abandoned_drafts(nearest)
    draft = nearest / DRAFT_PATTERN.replace("*", secrets.token_hex(8))
    try:
        with draft.open("xb") as file:
            _claim(file)
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _refuse_to_replace(path, force)  # one may have appeared during a long write
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _claim(draft: BinaryIO) -> bool:
    """Lock a draft until it is closed or its process ends, and say whether that worked."""
    from filelock import lock_descriptor  # slow to import, and most commands write nothing

    with suppress(OSError):  # this disk has no locks
        return lock_descriptor(draft.fileno(), blocking=False)
    return False


def _remove_abandoned_drafts(folder: Path) -> None:
    """A killed command leaves its draft. One that was just touched may be about to be claimed."""
    for draft in folder.glob(DRAFT_PATTERN):
        with suppress(OSError):
            with draft.open("rb") as file:
                is_free = time.time() - draft.stat().st_mtime > FRESH_SECONDS and _claim(file)
            if is_free:
                draft.unlink()


def _refuse_to_replace(path: Path, force: bool) -> None:
    if path.exists() and not force:
        raise InputError("this file already exists. Add --force to replace it.", source=str(path))
