"""Reading and writing the files of sequences. The engine makes and checks their contents."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nimatron._core import InvalidArgument, Sequence

SECONDS_BETWEEN_SAVES = 10.0
LINES_AT_ONCE = 65_536


def read(path: str | os.PathLike[str]) -> bytes:
    return Path(path).expanduser().read_bytes()


def exists(path: str | os.PathLike[str]) -> bool:
    return Path(path).expanduser().exists()


def replace(path: str | os.PathLike[str], pieces: Iterable[bytes]) -> None:
    """Write a file so that it is the old one or the new one, whole, at whatever moment the process dies."""
    given = Path(path).expanduser()
    if given.exists() and not given.is_file():
        # A pipe or a device must not be swapped for a file.
        with given.open("wb") as file:
            file.writelines(pieces)
        return
    target = given.resolve()
    draft = target.with_name(f"{target.name}.{os.urandom(4).hex()}.saving")
    try:
        _remove_drafts(target)
        with draft.open("xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_drafts(target: Path) -> None:
    """Clear away what a save that was killed left behind."""
    with suppress(OSError):
        for name in os.listdir(target.parent):
            if re.fullmatch(re.escape(target.name) + r"\.[0-9a-f]{8}\.saving", name):
                target.with_name(name).unlink()


def b_file(sequence: Sequence, offset: int = 0) -> Iterator[bytes]:
    """An OEIS b-file, in pieces. It is bytes because its lines end in LF on every system."""
    if offset >= len(sequence):
        raise InvalidArgument(f"the sequence ends at {len(sequence) - 1}, so it cannot start at {offset}")
    starts = range(offset, len(sequence), LINES_AT_ONCE)
    return (sequence._b_file(start, start + LINES_AT_ONCE) for start in starts)
