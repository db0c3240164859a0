"""The learners on real logs and simulated habits, and the time from a press to a suggestion."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles

from agents.navigation.learner import Learner, Scene
from agents.runtime.tables import read_table
from scenarios.evaluation.habits import long_history
from scenarios.evaluation.navigation import Replay, Row, newcomers, read_presses, replay
from scenarios.process import access, api_session, started, write_settings

LONG = 100_000
LEARNERS = ("mixer", "q-learning", "epsilon-greedy")
Rows = Iterator[tuple[str, str]]


def run(data: Path) -> Rows:
    yield asyncio.run(_through_the_society())
    yield from _long_history()
    yield from _recovery()
    for name in ("msnbc", "climate", "dtv_table2"):
        rows = read_presses(read_table((data / "navigation" / f"{name}.csv").read_bytes()))
        yield f"{name}: mixer, shared", _scores(replay(rows, newcomers("mixer", shared=True)))
        for learner in LEARNERS:
            yield f"{name}: {learner}", _scores(replay(rows, newcomers(learner)))


def _scores(result: Replay) -> str:
    presses, acts, wrong = result.budget.presses, result.budget.acts, result.budget.wrong
    return (
        f"top-1 {result.top_1 / presses:.3f}, top-3 {result.top_3 / presses:.3f}, "
        f"saved {result.saved:.1%}, wrong {wrong / presses:.1%} of presses "
        f"and {wrong / max(acts, 1):.0%} of acts"
    )


def _long_history() -> Rows:
    presses = list(islice(long_history(seed=7), LONG + 2000))
    sessions = accumulate(press.begins for press in presses)
    rows = [Row("1", str(at), press.key) for at, press in zip(sessions, presses, strict=True)]
    for name in LEARNERS[:2]:
        learner = newcomers(name)("1")
        result = replay(rows[:LONG], {"1": learner}.__getitem__)
        yield f"{LONG:,} simulated presses: {name}", _scores(result)
        began = time.process_time()
        for row in rows[LONG:]:
            learner.suggest()
            learner.learn(row.action)
        each = (time.process_time() - began) / len(rows[LONG:])
        yield f"CPU per press after that: {name}", f"{each * 1000:.2f} ms"


def _recovery() -> Rows:
    for name in LEARNERS:
        for change, keys in (("reordered", "abcdef"), ("replaced by a new menu", "uvwxyz")):
            rounds = median(_rounds(newcomers(name)("1"), keys, Random(seed)) for seed in range(9))
            yield f"rounds to relearn a six-key routine {change}: {name}", str(rounds)


def _rounds(learner: Learner, keys: str, random: Random) -> int:
    """After 200 rounds of the old routine, the rounds before the first with no miss."""

    def misses(routine: list[str]) -> int:
        learner.begin()
        missed = 0
        for key in routine:
            learner.see(Scene(offered=tuple(sorted(routine))))
            missed += [guess.key for guess in learner.suggest()[:1]] != [key]
            learner.learn(key)
        return missed

    for _ in range(200):
        misses(list("abcdef"))
    new = random.sample(keys, len(keys))
    return next((done for done in range(200) if not misses(new)), 200)


async def _through_the_society() -> tuple[str, str]:
    times = []
    with tempfile.TemporaryDirectory() as name:
        write_settings(folder := Path(name))
        async with started(folder), api_session(access(folder)) as api:
            for press in islice(long_history(seed=7), 1000):
                began = time.perf_counter()
                body = {"key": press.key}
                async with api.post("/api/devices/tv/steps", json=body, raise_for_status=True) as r:
                    await r.json()
                times.append(1000 * (time.perf_counter() - began))
    figure = f"median {median(times):.1f} ms, 99th percentile {quantiles(times, n=100)[-1]:.1f} ms"
    return "press to suggestion, by HTTP and XMPP", figure
