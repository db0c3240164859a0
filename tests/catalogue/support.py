import re

import numpy as np

from agents.catalogue.products.exports import plain_table
from agents.catalogue.products.reading import catalogue_of
from agents.runtime.tables import read_table
from scenarios.car_city import cars_csv


def catalogue(text, wanted=None):
    content = text if isinstance(text, bytes) else text.encode()
    return catalogue_of(plain_table(read_table(content)), wanted)


def even(products):
    return np.full(len(products), 1 / len(products))


def is_true(label, cell):
    """Reads an answer as a person would, knowing nothing of how it was made."""
    if label.casefold() == cell.casefold() or (label == "not given" and cell in ("", "?")):
        return True
    if not re.fullmatch(r"-?[\d.]+( \w+)?", cell):
        low, _, high = label.casefold().partition(" to ")
        return bool(high) and low <= cell.casefold() and cell.casefold()[: len(high)] <= high
    value = float(cell.split()[0])
    numbers = [float(n.replace(",", "")) for n in re.findall(r"-?\d[\d,.]*", label)]
    if label.startswith("under"):
        return value < numbers[0]
    if label.endswith("and up"):
        return value >= numbers[0]
    return numbers[0] <= value and (
        value < numbers[-1] if "under" in label else value <= numbers[-1]
    )


CITY = catalogue(cars_csv())
