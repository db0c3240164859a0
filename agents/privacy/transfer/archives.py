"""The files of a backup, read within limits and never written to disk."""

import io
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath

from agents.privacy.transfer.entries import BadFile

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 2**30
# Settings pack about 50 to 1 at best, and a bomb a thousand to 1.
MAX_RATIO = 200
_SMALL = 2**20


class Archive:
    """Names count from the backup's own folder, wherever that is."""

    def __init__(self, files: Mapping[str, Callable[[], bytes]]) -> None:
        self._files = files
        self._unpacked = 0
        self.names = list(files)

    def read(self, name: str) -> bytes | None:
        if name not in self._files:
            return None
        content = self._files[name]()
        self._unpacked += len(content)
        if self._unpacked > MAX_UNPACKED_BYTES:
            raise BadFile(f"the backup holds more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
        return content


def open_zip(content: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise BadFile("the zip file is damaged or cut short") from None
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > MAX_RATIO * len(content) + _SMALL:
        raise BadFile(f"the zip file unpacks to over {MAX_RATIO} times its size, so it is refused")
    return archive


def rooted(archive: zipfile.ZipFile, landmarks: tuple[str, ...]) -> Archive:
    """From the folder that holds a landmark: people unpack backups and zip them again."""
    paths = map(PurePosixPath, archive.namelist())
    folders = ("/".join([*path.parts[:-1], ""]) for path in paths if path.name in landmarks)
    root = min(folders, key=len, default="")
    return Archive(
        {
            member.filename.removeprefix(root): partial(_unpack, archive, member)
            for member in archive.infolist()
            if member.filename.startswith(root)
        }
    )


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.file_size > MAX_FILE_BYTES:
        raise BadFile(f"a file in the zip is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    # With other methods, zipfile unpacks a block whole, whatever size was declared.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadFile("the zip file is packed in an unusual way; use the backup as it was made")
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BadFile("the zip file is damaged, or locked with a password") from None
