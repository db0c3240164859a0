"""Simulated people who choose in different ways, to see that no one way is assumed."""

from collections.abc import Callable
from math import log
from random import Random

from scenarios.evaluation.choices import Choices, Round

# From a person's quirks, an item's size and colour, the round and the last colour chosen.
Utility = Callable[[list[float], float, int, int, int], float]
KINDS: dict[str, Utility] = {
    "linear": lambda quirks, size, colour, turn, last: 2 * quirks[5] * size + quirks[colour],
    "ideal point": lambda quirks, size, colour, turn, last: -3 * (size - quirks[5] / 3) ** 2,
    "one colour first": lambda quirks, size, colour, turn, last: 9 * quirks[colour] - size,
    "habit": lambda quirks, size, colour, turn, last: 3 * (colour == last),
    "change of mind": lambda quirks, size, colour, turn, last: (
        3 * quirks[(colour + turn // 15) % 5]
    ),
}


def simulated(kind: str, people: int = 40, rounds: int = 30, items: int = 6) -> Choices:
    random = Random(kind)
    everyone: list[list[Round]] = []
    for _ in range(people):
        quirks = [random.gauss(0, 1) for _ in range(6)]
        history, last = [], -1
        for turn in range(rounds):
            goods = [(random.gauss(0, 1), random.randrange(5)) for _ in range(items)]
            worths = [
                KINDS[kind](quirks, size, colour, turn, last) - log(random.expovariate(1))
                for size, colour in goods
            ]
            last = goods[worths.index(max(worths))][1]
            first = (len(everyone) * rounds + turn) * items
            history.append(
                Round(
                    list(range(first, first + items)),
                    [
                        {
                            "size": 9000 + 700 * size,
                            "colour": f"c{colour}",
                            "noise": random.random(),
                        }
                        for size, colour in goods
                    ],
                    [float(worth == max(worths)) for worth in worths],
                )
            )
        everyone.append(history)
    return Choices(everyone)
