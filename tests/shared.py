"""Real pages and data that cannot be shipped. They lie beside the checkout, if anywhere."""

from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def shared(path):
    if not (DATA / path).exists():
        pytest.skip(f"needs ../shared/data/{path}, which cannot be shipped")
    return DATA / path
