"""The paper's car city: 312 made-up cars, with its eleven attributes."""

import csv
import io
from random import Random

from agents.runtime.tables import read_table

CARS = 312
DEMO_FILE = "demo car city.csv"
# Each make's price for a plain car, and its models.
_MAKES = {
    "Alder": (14_000, "Sprig", "Bough", "Grove"),
    "Brennock": (21_000, "Fell", "Tarn", "Scree"),
    "Corvane": (38_000, "Regent", "Envoy", "Consul"),
    "Dunmore": (17_000, "Drover", "Carter", "Ploughman"),
    "Elstree": (26_000, "Matinee", "Encore", "Cameo"),
    "Farrow": (11_000, "Pip", "Button", "Thimble"),
    "Galvani": (45_000, "Lampo", "Tuono", "Vento"),
    "Hoshino": (19_000, "Comet", "Nova", "Orbit"),
}
# Doors, passengers, and the price as a multiple of a plain car's.
_BODIES = {
    "hatchback": (5, 5, 0.9),
    "sedan": (4, 5, 1.0),
    "wagon": (5, 7, 1.1),
    "coupe": (2, 4, 1.25),
    "convertible": (2, 2, 1.4),
}
_ENGINES = ((3, 1.0), (4, 1.4), (4, 1.6), (4, 2.0), (6, 2.5), (6, 3.0), (8, 4.2))
_COLOURS = ("black", "white", "silver", "red", "blue", "green", "yellow")


# The UCI file comes without a header.
_UCI_COLUMNS = (
    "symboling,normalized-losses,make,fuel-type,aspiration,num-of-doors,body-style,drive-wheels,"
    "engine-location,wheel-base,length,width,height,curb-weight,engine-type,num-of-cylinders,"
    "engine-size,fuel-system,bore,stroke,compression-ratio,horsepower,peak-rpm,city-mpg,"
    "highway-mpg,price"
)
# Those of the paper's attributes that the UCI file has, with its fuel and power.
UCI_ATTRIBUTES = [
    "make",
    "body-style",
    "fuel-type",
    "num-of-doors",
    "num-of-cylinders",
    "drive-wheels",
    "engine-size",
    "horsepower",
    "price",
]


def uci_csv(content: bytes) -> str:
    """UCI's Automobile data, cut down to what a buyer would ask about."""
    header = b"" if b"make" in content[:1000] else _UCI_COLUMNS.encode() + b"\n"
    table, text = read_table(header + content), io.StringIO()
    rows = zip(*map(table.texts, UCI_ATTRIBUTES), strict=True)
    csv.writer(text).writerows([UCI_ATTRIBUTES, *rows])
    return text.getvalue()


def cars_csv(count: int = CARS) -> str:
    random, text = Random(2005), io.StringIO()
    cars = [_car(random, number) for number in range(1, count + 1)]
    writer = csv.DictWriter(text, list(cars[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(cars)
    return text.getvalue()


def _car(random: Random, number: int) -> dict[str, object]:
    make, body = random.choice(list(_MAKES)), random.choice(list(_BODIES))
    (plain, *models), (doors, passengers, dearer) = _MAKES[make], _BODIES[body]
    (cylinders, litres), year = random.choice(_ENGINES), random.randint(1996, 2005)
    price = plain * dearer * (0.8 + litres / 8) * 0.92 ** (2005 - year) * random.uniform(0.9, 1.1)
    return {
        "name": f"{make} {random.choice(models)} {body}",
        "make": make,
        "body style": body,
        "colour": random.choice(_COLOURS),
        "year made": year,
        "transmission": random.choice(("manual", "automatic")),
        "number of doors": doors,
        "number of cylinders": cylinders,
        "drive wheels": random.choice(("front-wheel drive", "rear-wheel drive", "all-wheel drive")),
        "number of passengers": passengers,
        "engine size": f"{litres} L",
        "price": f"{round(price / 50) * 50} USD",
        "url": f"https://car-city.example/cars/{number}",
    }
