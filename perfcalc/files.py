"""Reads text as editors and spreadsheets save it, and writes files whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from perfcalc.errors import InputError

FilePath = str | os.PathLike[str]

_NARROW = ("utf_8", "cp1252", "latin_1")
_WIDE = ("utf_16", "utf_16_le", "utf_16_be", "utf_32")
_inputs: ContextVar[list[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def noting_inputs() -> Iterator[list[Path]]:
    """Gives the list of the files that are read meanwhile."""
    found: list[Path] = []
    token = _inputs.set(found)
    try:
        yield found
    finally:
        _inputs.reset(token)


def note_input(path: FilePath) -> None:
    if (found := _inputs.get()) is not None:
        found.append(Path(path).expanduser().absolute())


def data_path(*parts: str) -> Path:
    """A file under `specs/`: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent
    root = package / "specs" if (package / "specs").is_dir() else package.parent / "specs"
    return root.joinpath(*parts)


def read_text(path: FilePath, limit_bytes: int) -> str:
    """The file's text with `\\n` line ends. A file past the limit is refused unread."""
    try:
        with Path(path).expanduser().open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit_bytes
            data = b"" if too_large else file.read(limit_bytes + 1)
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot read it ({cause}); check the path") from None
    if too_large or len(data) > limit_bytes:
        limit = f"{limit_bytes >> 20} MiB" if limit_bytes >= 2**20 else f"{limit_bytes >> 10} KiB"
        raise InputError(f"{path}: larger than the limit of {limit} for this kind of file")
    note_input(path)
    text = data.decode() if Path(path).is_relative_to(data_path()) else _decode(data)
    if text is None:
        raise InputError(f"{path}: not a text file; save it as plain text in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # It is asked for every reading that is valid. Its own ranking goes by how much like prose each
    # looks, which says little about a table, so ours comes first.
    readings = from_bytes(data, cp_isolation=[*_NARROW, *_WIDE], threshold=100)
    places = {name: place for place, name in enumerate(_NARROW)}
    ranked = sorted(readings, key=lambda reading: places.get(reading.encoding, len(places)))
    texts = (text for text in map(str, ranked) if "\n" in text or b"\n" not in data)
    return next((text for text in texts if "\0" not in text), None)


def is_same_file(path: FilePath, other: FilePath) -> bool:
    try:
        return Path(path).expanduser().samefile(Path(other).expanduser())
    except (OSError, ValueError, RuntimeError):
        return False


def check_writable(path: FilePath, where: str) -> None:
    """Refuses a hopeless output path early, before minutes of measuring would be lost."""
    target = Path(path).expanduser()
    try:
        if target.is_dir():
            raise InputError(f"{where}: {path} is a folder; name a file")
        if not target.parent.is_dir():
            raise InputError(f"{where}: the folder {target.parent} does not exist; create it first")
    except OSError as error:
        raise InputError(f"{where}: cannot write {path} ({error.strerror})") from None
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"{where}: no permission to write in {target.parent}; choose another")


def write_atomically(path: FilePath, data: bytes, *, overwrite: bool = True) -> None:
    target = Path(path).expanduser().resolve()  # a symbolic link keeps pointing at the result
    draft = target.with_name(f".perfcalc-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
            return
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists() and not overwrite:
                raise InputError(f"{path} exists; add --force to replace it")
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write it ({error.strerror}); check the path") from None
