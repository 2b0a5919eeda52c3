"""Rows of a CSV file, however a person or a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from perfcalc.errors import InputError, quoted
from perfcalc.files import FilePath, read_text

MAX_BYTES = 32 * 2**20
MAX_LINES = 200_000
_DELIMITERS = ",;\t|"
_SNIFFED_CHARACTERS = 20_000
_ERROR_CODE = re.compile(  # Excel's, in English, German, French, Spanish, Dutch and Italian
    r"#(?:N/[ADB]|NV|GETTING_DATA|¡?(?:REF|DIV/0|VALUE|NUM|NULL|SPILL|CALC|ERROR|FIELD|BLOCKED"
    r"|BEZUG|WERT|ZAHL|VALEUR|NOMBRE|VALOR|VERW|WAARDE|RIF|VALORE)!|¿?(?:NAME|NOM|NOMBRE|NOME)\?)",
    re.IGNORECASE,
)
_TRAILING_COMMENT = re.compile(r"(?<=\d)\s+(?:#|//)")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Trimmed, and without a trailing comment or trailing empty cells. Never all empty."""


class TableFile:
    def __init__(self, path: FilePath) -> None:
        self.path = path
        self._text = read_text(path, MAX_BYTES)
        if self._text.count("\n") > MAX_LINES:
            raise InputError(f"{path}: past the limit of {MAX_LINES:,} lines; split it")
        self._delimiter = _delimiter(self._text[:_SNIFFED_CHARACTERS])

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(
            io.StringIO(self._text), delimiter=self._delimiter, skipinitialspace=True
        )
        line = 1
        try:
            for raw in reader:
                cells = [cell.strip().strip("\u200b") for cell in raw]
                if reader.line_num > line and any(
                    "\n" in cell and cell.count(self._delimiter) > 2 for cell in cells
                ):
                    raise csv.Error("a quote is not closed, and swallows the rows below")
                while cells and (
                    not cells[-1] or (len(cells) > 1 and _starts_a_comment(cells[-1]))
                ):
                    cells.pop()
                if cells:
                    if not cells[-1].isdigit():
                        cells[-1] = _TRAILING_COMMENT.split(cells[-1])[0]
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"{self.path}, line {line}: not valid CSV ({error})") from None

    def plain_number(self, cell: str, where: str) -> str:
        """A number without its thousands separators, and with a point for its decimal mark."""
        if cell.isdigit():
            if len(cell) == 3 and cell[0] == "0" and self._delimiter == ",":
                raise InputError(
                    f"{where}: {quoted(cell)} looks like half of 1,{cell}; drop the comma"
                )
            return cell
        decimal, grouping = (",", ".") if self._delimiter == ";" else (".", ",")
        cell = cell.removeprefix("'").removeprefix('="').removesuffix('"')  # a spreadsheet's text
        if re.fullmatch(rf"[1-9]\d{{0,2}}[{decimal}]000", cell):
            raise InputError(f"{where}: {quoted(cell)} is ambiguous; write it with digits alone")
        if re.fullmatch(rf"[1-9]\d{{0,2}}([{grouping}\s'’]\d{{3}})+([{decimal}]\d+)?", cell):
            cell = re.sub(rf"[{grouping}\s'’]", "", cell)
        return cell.replace(",", ".") if re.fullmatch(r"\d+,\d+(e[+-]?\d+)?", cell, re.I) else cell

    def decimals(self, column: list[str]) -> list[str]:
        """Fractions, written plainly. `1,275` could be either; the column's other cells decide."""
        cells = [re.sub(r"""[\s'’"=]""", "", cell) for cell in column]

        def shows(mark: str) -> bool:
            thousands = re.compile(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+")
            ending = (cell for cell in cells if re.search(rf"[{mark}]\d+(e.*)?$", cell, re.I))
            return not all(map(thousands.fullmatch, ending))

        commas, points = (any(mark in cell for cell in cells) for mark in ",.")
        usual = commas and (not points or self._delimiter == ";") and self._delimiter != ","
        if shows(",") and shows("."):
            raise InputError(f"{self.path}: a column mixes decimal commas and points; use one")
        if shows(",") or (usual and not shows(".")):
            return [cell.replace(".", "").replace(",", ".") for cell in cells]
        return [cell.replace(",", "") for cell in cells]


def is_comment(row: Row) -> bool:
    return _starts_a_comment(row.cells[0])


def _starts_a_comment(cell: str) -> bool:
    """`#2` is a name, and `#REF!` a spreadsheet's error."""
    is_hash = cell.startswith("#") and not cell[1:2].isdigit() and not _ERROR_CODE.fullmatch(cell)
    return is_hash or cell.startswith("//")


def refuse_error_code(cell: str, where: str) -> None:
    if cell[:1] == "#" and _ERROR_CODE.fullmatch(cell):
        raise InputError(f"{where}: {cell} is a spreadsheet's error; mend the formula behind it")


def _delimiter(sample: str) -> str:
    """The one that Excel's `sep=` line names, or else the one that splits most lines most."""
    if named := re.match(rf'"?sep=([{_DELIMITERS}])', sample, re.IGNORECASE):
        return named[1]
    votes: Counter[str] = Counter()
    for line in re.sub(r'"[^"\n]*"', "", sample).splitlines():
        if not _starts_a_comment(re.split("[,;\t|]", line.strip())[0]):
            # A tab or a decimal comma beside the real delimiter must not outvote it.
            line = re.sub(r"\t*([,;])\t*", r"\1", line.strip())
            best = max(";,\t|", key=line.count)
            votes[best] += line.count(best)
    return max(_DELIMITERS, key=votes.__getitem__)
