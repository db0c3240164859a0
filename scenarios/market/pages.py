"""Each demo shop's own markup and way of writing prices and times."""

from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import jinja2

from agents.runtime.inspection import span


def _money(amount: Decimal, currency: str) -> str:
    if currency == "EUR":
        return f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))
    return f"{'£' if currency == 'GBP' else '$'}{amount:,.2f}"


def _closing(ends_at: datetime, now: datetime) -> str:
    """As the auction sites of the IntelliShopper paper wrote it."""
    left = ends_at - now
    if left < timedelta(hours=1):
        return f"in {left // timedelta(minutes=1)} minutes"
    if ends_at.date() == now.date():
        return f"at {ends_at:%I:%M%p}".replace("at 0", "at ")
    return f"in {left.days} days {left.seconds // 3600} hours"


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_templates.filters |= {"money": _money, "span": span, "closing": _closing}


def render(template: str, **values: object) -> str:
    return _templates.get_template(f"{template}.html").render(values)
