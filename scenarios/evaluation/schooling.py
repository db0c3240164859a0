"""Makes the mixer's starting weights, from simulated people alone.

python -m scenarios.evaluation.schooling
"""

import json
from collections.abc import Iterator
from itertools import islice
from random import Random

import numpy as np

from agents.navigation.crowd import Crowd
from agents.navigation.evidence import FEATURES
from agents.navigation.mixer import Mixer
from agents.navigation.network import HIDDEN, STARTING_WEIGHTS, Network
from scenarios.evaluation.habits import Custom, Person, menu_presses, spread

PRESSES = 700_000
_AT_ONCE = 200  # people take turns, so that the network favours none


def school(presses: int = PRESSES) -> Network:
    random = Random(0)
    network = Network(np.random.default_rng(0).normal(0, 0.1, (FEATURES + 1, HIDDEN)).astype("f"))
    desks = [_desk(random, network, number) for number in range(_AT_ONCE)]
    for done in range(presses):
        network.rate = 0.03 * (1 - done / presses)
        next(desks[done % _AT_ONCE])
    return network


def _desk(random: Random, network: Network, number: int) -> Iterator[None]:
    """One person after another. Some desks keep a crowd, some a long history, some menus."""
    crowd = Crowd(network) if number % 5 == 0 else None
    longest = 5000 if number % 5 == 1 else random.choice((150, 400))
    custom = None
    while True:
        if not (crowd and custom):
            custom = Custom(
                random.random(), round(spread(random, 6, 1000 if longest > 1000 else 150))
            )
        presses = Person(random, custom).presses(spread(random, 15, 2000), spread(random, 40, 5000))
        if number % 20 == 2:
            presses = menu_presses(random)
        mixer = Mixer(network)
        if crowd:
            mixer.join(crowd, str(random.random()))
        for press in islice(presses, round(spread(random, longest / 15, longest))):
            if press.begins:
                mixer.begin()
            mixer.see(press.scene)
            mixer.learn(press.key)
            yield


if __name__ == "__main__":
    rows = school().weights.astype(float).round(3).tolist()
    STARTING_WEIGHTS.write_text(json.dumps(rows, separators=(",", ":")) + "\n")
