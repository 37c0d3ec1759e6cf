"""The tables of a GTFS feed, zipped or in a folder."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import pandas as pd

from cruise_planner import limits
from cruise_planner.errors import InputError
from cruise_planner.language import tr
from cruise_planner.progress import Progress
from cruise_planner.sources.tables import find_column, read_table

_TABLES = ("agency.txt", "routes.txt", "trips.txt", "stops.txt", "stop_times.txt", "shapes.txt")
_TELLING_TABLES = ("trips.txt", "stop_times.txt", "routes.txt")
_STOP_TIME_COLUMNS = ("trip_id", "stop_id", "stop_sequence")
_ROWS_PER_BATCH = 50_000


def is_feed(path: Path) -> bool:
    """A user may also pick one of the feed's own files."""
    if path.is_dir():
        names = [file.name for file in path.iterdir()]
    elif zipfile.is_zipfile(path):
        try:
            with zipfile.ZipFile(path) as archive:
                names = [_file_name(member) for member in archive.infolist()]
        except zipfile.BadZipFile:
            return False
    else:
        return path.is_file() and path.name.lower() in _TABLES
    return any(name.lower() in _TELLING_TABLES for name in names)


class Feed:
    def __init__(self, folder: Path, encoding: str | None) -> None:
        self._folder, self._encoding = folder, encoding
        self._files = {file.name.lower(): file for file in folder.iterdir()}

    def has(self, name: str) -> bool:
        return name in self._files and self._files[name].stat().st_size > 0

    def label(self, name: str) -> str:
        return str(self._path(name))

    def table(
        self, name: str, required: tuple[str, ...], optional: tuple[str, ...], progress: Progress
    ) -> pd.DataFrame:
        """Trimmed text under the standard's column names. An optional column that is absent is blank."""
        expected = [{column: [column] for column in required}]
        table = read_table(self._path(name), expected=expected, encoding=self._encoding, progress=progress)
        for column in (*required, *optional):
            found = find_column(table.columns, [column])
            table[column] = table[found] if found else ""
        return table[[*required, *optional]]

    def stop_times(self, progress: Progress) -> Iterator[pd.DataFrame]:
        """In batches, because this one table can hold tens of millions of rows."""
        path = self._path("stop_times.txt")
        try:
            with path.open("rb") as file:
                for batch in pd.read_csv(
                    file,
                    dtype=object,
                    na_filter=False,
                    index_col=False,
                    skipinitialspace=True,
                    usecols=lambda column: column.strip().lower() in _STOP_TIME_COLUMNS,
                    encoding=self._encoding or "utf-8-sig",
                    encoding_errors="replace",  # in the columns that are not read
                    chunksize=_ROWS_PER_BATCH,
                ):
                    progress.advance(file.tell() / path.stat().st_size)
                    batch = batch.rename(columns=lambda column: column.strip().lower())
                    batch = pd.DataFrame({name: batch[name].str.strip() for name in _STOP_TIME_COLUMNS})
                    batch.index = (batch.index + 2).rename("line")
                    yield batch[(batch["stop_id"] != "") & (batch["stop_id"] != "stop_id")]
        except (KeyError, ValueError) as error:
            message = tr(
                "{file} is not as GTFS asks: UTF-8 text with commas, whose first line names trip_id, stop_id "
                "and stop_sequence. Export the feed again."
            )
            raise InputError(message.format(file=path)) from error

    def _path(self, name: str) -> Path:
        if name not in self._files:
            message = tr("The GTFS feed {file} lacks {name}. Download the whole feed again.")
            raise InputError(message.format(file=self._folder, name=name))
        return self._files[name]


@contextmanager
def open_feed(path: Path, encoding: str | None, progress: Progress) -> Iterator[Feed]:
    if path.is_dir() or path.name.lower() in _TABLES:
        folder = path if path.is_dir() else path.parent
        _check_size(path, sum(f.stat().st_size for f in folder.iterdir() if f.name.lower() in _TABLES))
        yield Feed(folder, encoding)
        return
    with TemporaryDirectory() as unpacked:
        _unpack(path, Path(unpacked), progress)
        try:
            yield Feed(Path(unpacked), encoding)
        except InputError as error:
            raise InputError(str(error).replace(unpacked, str(path)), setting=error.setting) from error


def _unpack(path: Path, folder: Path, progress: Progress) -> None:
    """Agencies often zip the folder and not its files."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _file_name(member) in _TABLES]
            _check_size(path, sum(member.file_size for member in members))
            if len(set(map(_file_name, members))) < len(members):
                message = tr("{file} holds several GTFS feeds. Unzip it and choose the folder of one.")
                raise InputError(message.format(file=path))
            for member in members:
                with archive.open(member) as packed, (folder / _file_name(member)).open("wb") as file:
                    while chunk := packed.read(2**20):
                        progress.check()
                        file.write(chunk)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        message = tr("{file} cannot be unzipped ({cause}). Download it again, or unzip it yourself.")
        raise InputError(message.format(file=path, cause=error)) from error


def _file_name(member: zipfile.ZipInfo) -> str:
    return PurePosixPath(member.filename.replace("\\", "/")).name.lower()


def _check_size(path: Path, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        message = tr("The GTFS feed {file} is over the limit of {limit:g} GB unpacked. Use one city's feed.")
        raise InputError(message.format(file=path, limit=limits.MAX_UNPACKED_BYTES / 2**30))
