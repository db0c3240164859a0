"""What a door asks of the catalogue agent, and the turn of dialogue that every door presents."""

from typing import Annotated, Literal

from pydantic import Field, NaiveDatetime

from ontology.content import Content, Text, Value
from ontology.offers import WebAddress
from ontology.shopping import Hit, PersonaId

MAX_OPTIONS = 5
Method = Literal["shortest", "paper"]
Step = Literal["question", "product", "day", "time", "purchase", "booking", "cart", "ended"]
Word = Literal["more", "back", "repeat", "start over", "don't mind", "help", "cart", "stop"]
# Options are 1 to 5. Hanging up is how a caller stops.
KEYPAD: dict[str, Word] = {
    "6": "more",
    "7": "back",
    "8": "repeat",
    "9": "start over",
    "0": "don't mind",
    "*": "help",
    "#": "cart",
}
CatalogueName = Annotated[Text, Field(min_length=1, max_length=100)]


class Option(Value):
    # The same wherever and whenever this choice is offered, whatever its digit.
    key: str
    label: Text
    digit: Annotated[int, Field(ge=1, le=MAX_OPTIONS)]
    # Choosing it buys, books or deletes, so only the shopper may.
    binding: bool = False


class Product(Value):
    key: Text
    name: Text
    facts: dict[Text, Text]
    description: Text = ""


class Booking(Value):
    reference: Text
    catalogue: Text
    product: Text
    at: NaiveDatetime  # by the seller's clock


class Purchase(Value):
    link: WebAddress
    # If the dialogue narrows a search: which hit of it was bought.
    search: Text | None = None
    hit: int | None = None


class Turn(Content):
    """A door says `notice`, then `prompt`, then the options, and listens for them and `words`."""

    # Counts the replies, so that a door can say which turn it is answering.
    number: int
    catalogue: Text
    step: Step
    notice: Text = ""
    prompt: Text
    options: Annotated[tuple[Option, ...], Field(max_length=MAX_OPTIONS)] = ()
    words: tuple[Word, ...] = ()
    # How many products are still in question.
    remaining: int = 0
    product: Product | None = None
    # A door that is unsure who is there checks before it presents a private or binding turn.
    private: bool = False
    binding: bool = False
    # Silences and mishearings in a row.
    misses: int = 0
    # What the last reply brought about.
    purchase: Purchase | None = None
    booking: Booking | None = None


class Browse(Content):
    """Starts the persona's dialogue afresh, in a catalogue or among the hits of a search."""

    persona: PersonaId
    catalogue: CatalogueName | None = None  # by default, the only one
    search: Text | None = None
    hits: tuple[Hit, ...] = ()


class Reply(Content):
    """An option's `key`, or what was `said`, typed or pressed. With neither, it is silence."""

    persona: PersonaId
    key: str | None = None
    said: Text = ""
    # The door heard something, and could not make it out.
    misheard: bool = False
    # The autopilot's choice says nothing of what is popular.
    by_autopilot: bool = False
    # If this is not the current turn's number, nothing happens and that turn is given again.
    turn: int | None = None


class Resume(Content):
    """Asks for the current turn, and changes nothing."""

    persona: PersonaId


class ListCatalogues(Content):
    persona: PersonaId


class Listing(Value):
    name: Text
    source: Literal["file", "upload", "shop"]
    products: int
    # Why its latest version could not be read. The one before stays in use.
    fault: Text | None = None


class Catalogues(Content):
    catalogues: tuple[Listing, ...]
    sharing: bool


class AddCatalogue(Content):
    """From the text of a CSV file or, without one, from the feed of the shop of that name."""

    name: CatalogueName
    csv: str | None = None


class RemoveCatalogue(Content):
    name: CatalogueName


class ShowStock(Content):
    """Asks a vendor for everything in its feed. The answer is `Findings`."""


class ExportTree(Content):
    persona: PersonaId
    catalogue: CatalogueName


class TreeDocument(Content):
    pmml: str


class ImportTree(Content):
    """The persona's dialogues run from this document. With none, they follow the logs again."""

    persona: PersonaId
    catalogue: CatalogueName
    pmml: str | None


class ShareLogs(Content):
    """Whether the persona's logs may help to start new customers."""

    persona: PersonaId
    sharing: bool


class ListBookings(Content):
    persona: PersonaId
    everyone: bool = False


class Bookings(Content):
    bookings: tuple[Booking, ...]


class CancelBooking(Content):
    persona: PersonaId
    reference: Text


class ForgetBrowsing(Content):
    """Erases all that the catalogue agent holds of a persona."""

    persona: PersonaId
