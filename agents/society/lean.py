"""Keeps a society's process small and quick. Call `trim` before the agents are imported."""

import ctypes
import gc
import os
import sys
from types import ModuleType

# What our libraries import for features that Shopfolk never uses, and the names that they ask for.
_UNUSED = {
    # SPADE's own XMPP server, which brings SQLAlchemy's ORM and a logger.
    "pyjabber.server": ("Server",),
    "pyjabber.server_parameters": ("Parameters",),
    "loguru": (),
    # SPADE's dashboard, of which it would make one for each agent.
    "spade.web": ("WebApp",),
    # Alembic's dialects for other databases.
    "alembic.ddl.mssql": (),
    "alembic.ddl.mysql": (),
    "alembic.ddl.oracle": (),
}
_M_ARENA_MAX = -8


class _Nothing:
    def __init__(self, **options: object) -> None:
        pass


def trim() -> None:
    gc.disable()  # imports leave no garbage worth the scans; it is back on once the society is up
    for name, members in _UNUSED.items():
        placeholder = sys.modules.setdefault(name, ModuleType(name))
        for member in members:
            vars(placeholder).setdefault(member, _Nothing)
    # slixmpp colours its debugging output if it can, and otherwise does without.
    sys.modules.setdefault("pygments", None)  # type: ignore[arg-type]
    # A thread with a result in hand would wait up to 5 ms for the busy event loop to let it run.
    sys.setswitchinterval(0.0005)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small
    # glibc gives each thread a heap of its own, and each agent's database has a thread.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
