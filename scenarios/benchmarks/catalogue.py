"""The turns that each tree takes, what a few logged events teach it, and what it all costs."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import numpy as np

from agents.catalogue.products.attributes import Weights
from agents.catalogue.products.catalogue import Catalogue
from agents.catalogue.products.reading import catalogue_of
from agents.catalogue.trees.popularity import estimated
from agents.catalogue.trees.shortest import shortest_tree
from agents.catalogue.trees.tree import Tree
from agents.runtime.tables import read_table
from agents.society.folder import DataFolder
from agents.society.launcher import Society
from agents.society.settings import load_settings
from scenarios.car_city import UCI_ATTRIBUTES, cars_csv
from scenarios.evaluation import catalogue as measures
from scenarios.evaluation.customers import by_attributes, zipf
from scenarios.process import api_session, write_settings

EVENTS = 20
# Each file's attributes, and how many customers of each kind to simulate.
FILES = {
    "automobile_imports85": (UCI_ATTRIBUTES, 10),
    "epa_vehicles_2011_2015": (None, 3),
    "epa_vehicles": (None, 1),
    "diamonds": (["carat", "cut", "color", "clarity", "price"], 1),
}


def run(data: Path) -> Iterator[tuple[str, str]]:
    city = catalogue_of(read_table(cars_csv().encode()))
    yield from _turns("car city", city, 10)
    built = measures.build("paper", city, by_attributes(city, np.random.default_rng(0)))
    for what, figure in measures.report("paper", built, measures.depths(built.tree))[-4:-1]:
        yield f"car city, the paper's tree: {what}", figure
    for name, (attributes, customers) in FILES.items():
        table = read_table((data / "catalogues" / f"{name}.csv").read_bytes())
        yield from _turns(name, catalogue_of(table, attributes), customers)
    yield asyncio.run(_latency(data.resolve() / "catalogues" / "diamonds.csv"))


def _turns(name: str, catalogue: Catalogue, customers: int) -> Iterator[tuple[str, str]]:
    for kind in (zipf, by_attributes):
        randoms = [np.random.default_rng(seed) for seed in range(customers)]
        trials = [_trial(catalogue, kind(catalogue, random), random) for random in randoms]
        figures = ", ".join(f"{what} {mean(t[what] for t in trials):.2f}" for what in trials[0])
        worst = max(trial["shortest"] / trial["bound"] for trial in trials)
        what = f"{name}, {len(catalogue):,}, {kind.__name__.replace('_', ' ')}"
        yield what, f"{figures}; at most {worst:.3f} x the bound"


def _trial(catalogue: Catalogue, weights: Weights, random: np.random.Generator) -> dict[str, float]:
    def turns(tree: Tree) -> float:
        return float(weights @ measures.depths(tree))

    def taught(events: int) -> float:
        counts = random.multinomial(events, weights).astype(float)
        return turns(shortest_tree(catalogue, estimated(catalogue, counts)))

    ours = measures.build("shortest", catalogue, weights)
    return {
        "shortest": turns(ours.tree),
        "bound": measures.huffman_bound(weights),
        "paper": turns(measures.build("paper", catalogue, weights).tree),
        "don't mind": measures.turns_with_waiving(ours.tree),
        "no events": taught(0),
        f"{EVENTS} events": taught(EVENTS),
        "s CPU": ours.seconds,
    }


async def _latency(file: Path) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as path:
        write_settings(Path(path))
        (folder := DataFolder(Path(path))).create()
        (folder.catalogues / file.name).symlink_to(file)
        times = []
        async with (
            Society(folder, load_settings(folder.settings)) as society,
            api_session(society.access) as api,
        ):
            await api.post("/api/dialogue", json={})
            for said in [s for first in "12345" for s in (first, "0", "2", "6", "3", "1", "9")] * 3:
                began = time.process_time()
                async with api.post("/api/dialogue/answers", json={"said": said}) as response:
                    response.raise_for_status()
                    await response.read()
                times.append(1000 * (time.process_time() - began))
    usual, slow = median(times), np.percentile(times, 95)
    return "a turn among 53,940, through the API", f"{usual:.1f} ms CPU; 95% within {slow:.1f} ms"
