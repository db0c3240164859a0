"""The data folder, which holds everything that a society keeps. Only its owner may read it."""

import os
import secrets
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from agents.society.errors import CannotStart


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path = path.expanduser().resolve()
        self.settings = path / "shopfolk.toml"
        self.access = path / "access.json"
        self.shops = path / "shops"
        self.catalogues = path / "catalogues"
        self.certificate = path / "certificate.pem"
        self.run = path / "run"
        self._databases = path / "databases"
        self._secrets = path / "secrets"

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (self.shops, self.catalogues, self.run, self._databases, self._secrets):
                folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise CannotStart(f"cannot use {error.filename} for data: {error.strerror}") from None

    def database_url(self, agent: str) -> str:
        path = str(self._databases / f"{agent}.sqlite")
        return "sqlite:///" + path.replace("%", "%25").replace("?", "%3F")

    def secret(self, name: str, make: Callable[[], str] = lambda: secrets.token_hex(16)) -> str:
        """Made on first use. Of two processes that try at once, both get the same."""
        path = self.secret_path(name)
        if path.exists() and not path.read_text("utf-8").strip():
            path.unlink(missing_ok=True)  # an empty secret would let anybody in
        if not path.exists():
            with _draft(path, make()) as draft, suppress(FileExistsError):
                os.link(draft, path)
        return path.read_text("utf-8").strip()

    def secret_path(self, name: str) -> Path:
        return self._secrets / name

    def lock(self, name: str) -> BaseFileLock:
        """The system frees it when its process dies, so a crash leaves nothing stale."""
        return FileLock(self.run / f"{name}.lock", timeout=0)

    @contextmanager
    def claimed(self, roles: Collection[str]) -> Iterator[None]:
        with ExitStack() as locks:
            try:
                for role in sorted(roles):
                    locks.enter_context(self.lock(role))
            except Timeout:
                raise CannotStart(f"Shopfolk is already running on {self.path}") from None
            yield


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old file or the whole new one, and only the owner may read it."""
    with _draft(path, text) as draft:
        draft.replace(path)


@contextmanager
def _draft(beside: Path, text: str) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(dir=beside.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)
