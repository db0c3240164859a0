from typing import Annotated

from babel.numbers import is_currency
from pydantic import BeforeValidator, Field

from agents.runtime.settings import Section
from ontology.offers import Currency, WebAddress
from ontology.taste import LearnerName


def _known_currency(given: object) -> str:
    if not is_currency(code := str(given).strip().upper()):
        raise ValueError("should be a currency code such as EUR")
    return code


class LearningSettings(Section):
    learner: LearnerName = "taste"
    deadline_seconds: Annotated[float, Field(gt=0, le=120)] = 8
    # How old a shop's earlier answer to the same search may be.
    max_age_seconds: Annotated[float, Field(ge=0, le=86400)] = 60
    # Prices are compared in this. By default, it is the one that most shops in a search use.
    currency: Annotated[Currency, BeforeValidator(_known_currency)] | None = None
    rates_max_age_days: Annotated[int, Field(ge=0, le=3660)] = 14
    rates_url: WebAddress = "https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml"
