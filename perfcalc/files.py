"""Reads text as editors and spreadsheets save it, and writes files whole or not at all."""

import codecs
import os
from pathlib import Path

from perfcalc.errors import InputError

FilePath = str | os.PathLike[str]

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
    text = _decode(data)
    if "\0" in text:
        raise InputError(f"{path}: not a text file; save it as plain text in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a")


def _decode(data: bytes) -> str:
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return data.decode(encoding, errors="replace")
    if b"\0" in data[:2]:  # UTF-16 with no mark
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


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
