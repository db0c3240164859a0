"""An action is declared once, with its arguments, help, route and chat commands."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from agents.privacy import levels, store
from agents.privacy.results import Result
from agents.runtime.context import OWNER
from behaviours.errors import Refused
from behaviours.switchboard import Switchboard
from ontology.content import Text, complaint

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent

T = TypeVar("T")


@dataclass(frozen=True)
class Caller:
    agent: "PrivacyAgent"
    user: store.User
    persona: str
    door: str

    @property
    def board(self) -> Switchboard:
        return self.agent.board

    def require_login(self) -> None:
        """Or a stolen token or phone could make a way in that outlives its revocation."""
        if self.user.via != "login":
            raise Refused("unauthorised", "do that in the web app or from your chat account here")

    def require_owner(self, what: str) -> None:
        if self.user.name != OWNER:
            raise Refused("unauthorised", f"only the owner may {what}")

    async def is_private(self) -> bool:
        return await self.agent.database.run(levels.is_private, self.persona)


class Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    persona: Text | None = Field(None, description="The persona to act for, by name.")


class ListArguments(Arguments):
    limit: Annotated[int, Field(ge=1, le=1000)] = 100
    cursor: Annotated[str, Field(pattern=r"^\d{0,18}$")] | None = None

    def page(self, items: Sequence[T]) -> tuple[Sequence[T], str | None]:
        """For lists short enough to be fetched whole: the part asked for, and the next cursor."""
        start = int(self.cursor or 0)
        end = start + self.limit
        return items[start:end], str(end) if end < len(items) else None


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Command:
    """One way to say an action in chat. The lower-case words that start `usage` are its verb."""

    usage: str
    help: str
    # Turns the words after the verb into arguments. None means that the command takes no words.
    read: Callable[[str], Mapping[str, Any]] | None = None
    aliases: tuple[str, ...] = ()

    @property
    def verb(self) -> str:
        words = self.usage.split()
        length = next((n for n, word in enumerate(words) if not word.islower()), len(words))
        return " ".join(words[:length])


@dataclass(frozen=True)
class Action(Generic[A]):
    name: str
    summary: str
    route: str  # the method and the path, as in "POST /api/searches"
    commands: tuple[Command, ...]
    arguments: type[A]
    handler: Callable[[Caller, A], Awaitable[Result]]

    async def run(self, caller: Caller, given: Mapping[str, Any]) -> Result:
        arguments = validated(self.arguments, given)
        if arguments.persona is not None:
            database = caller.agent.database
            persona = await database.run(store.persona_named, caller.user.name, arguments.persona)
            if persona is None:
                raise Refused("not-found", f'you have no persona named "{arguments.persona}"')
            caller = replace(caller, persona=persona)
        return await self.handler(caller, arguments)


def action(
    route: str, *commands: Command
) -> Callable[[Callable[[Caller, A], Awaitable[Result]]], Action[A]]:
    """The handler's docstring is the summary, and its `arguments` parameter gives the schema."""

    def declare(handler: Callable[[Caller, A], Awaitable[Result]]) -> Action[A]:
        arguments = get_type_hints(handler)["arguments"]
        return Action(handler.__name__, handler.__doc__ or "", route, commands, arguments, handler)

    return declare


M = TypeVar("M", bound=BaseModel)


def validated(model: type[M], given: Mapping[str, Any]) -> M:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise Refused("invalid", complaint(error)) from None
