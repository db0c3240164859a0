"""The autopilot's switches, and suggestions for any device with keys."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from agents.privacy.actions.declaration import Arguments, Caller, Command, action, validated
from agents.privacy.results import Block, Result, Table
from agents.privacy.wording import counted
from behaviours.errors import Refused
from behaviours.request import request
from behaviours.subscribe import Subscription
from ontology.content import Done
from ontology.navigation import (
    Device,
    Event,
    FollowSuggestions,
    ForgetPresses,
    Key,
    NavigationProfile,
    NextKeys,
    Screen,
    SetNavigation,
    Step,
)
from ontology.roles import Role


class ChoiceArguments(Arguments):
    autopilot: bool | None = None


class StepArguments(Arguments):
    device: Device
    event: Event = "press"
    key: Key | None = None
    screen: Screen = Field(Screen(), description="What the device shows afterwards.")


class FollowArguments(Arguments):
    device: Device
    after: Annotated[int, Field(description="Waits for a later turn than this.")] = 0
    wait: Annotated[float, Field(gt=0, le=60, description="For so many seconds.")] = 25


class ActArguments(Arguments):
    turn: int


def _switch(words: str) -> dict[str, Any]:
    if (word := words.strip(" .!").lower()) not in ("", "on", "off"):
        raise Refused("invalid", 'say "on" or "off" after it')
    return {"autopilot": word == "on"} if word else {}


@action(
    "POST /api/navigation",
    Command(
        "autopilot ON|OFF",
        "Let me make your usual choices, after a countdown. I never buy, book or delete",
        _switch,
    ),
)
async def set_navigation(caller: Caller, arguments: ChoiceArguments) -> Result:
    """Switches the autopilot, which is off at first."""
    if arguments.autopilot is False:
        caller.agent.guide.stand_down(caller.persona)
    wanted = SetNavigation(persona=caller.persona, autopilot=arguments.autopilot)
    profile = await request(caller.board, Role.NAVIGATION, wanted, NavigationProfile)
    blocks: list[Block] = [
        f"The autopilot is {'on' if profile.autopilot else 'off'}, "
        f"and your presses are {'' if profile.sharing else 'not '}shared."
    ]
    rows = [
        (one.name, f"{one.presses} pressed", counted(one.acts, "act"), f"{one.wrong} wrong")
        for one in profile.devices
    ]
    if rows:
        blocks.append(Table(("Device", "Presses", "Autopilot", "Mistakes"), rows))
    return Result(blocks, profile.model_dump(mode="json"))


@action("GET /api/navigation")
async def navigation(caller: Caller, arguments: Arguments) -> Result:
    """The switches, and the autopilot's record on each device."""
    return await set_navigation.handler(caller, ChoiceArguments())


@action("DELETE /api/navigation", Command("forget presses", "Erase what suggestions are made from"))
async def forget_presses(caller: Caller, arguments: Arguments) -> Result:
    """Erases all that the navigation agent holds of the persona."""
    caller.agent.guide.courses.pop(caller.persona, None)
    await request(caller.board, Role.NAVIGATION, ForgetPresses(persona=caller.persona), Done)
    return Result(["Your presses are forgotten. The autopilot is off, and none are shared."])


@action("POST /api/devices/{device}/steps")
async def device_step(caller: Caller, arguments: StepArguments) -> Result:
    """Reports what happened at a device, and answers with up to three keys to press next."""
    step = validated(Step, arguments.model_dump() | {"persona": caller.persona})
    return _told(caller, await request(caller.board, Role.NAVIGATION, step, NextKeys))


@action("GET /api/devices/{device}/suggestions")
async def device_suggestions(caller: Caller, arguments: FollowArguments) -> Result:
    """A device's suggestions, as soon as they are newer than `after`."""
    topic = FollowSuggestions(persona=caller.persona, device=arguments.device)
    async with Subscription(caller.board, Role.NAVIGATION, topic, NextKeys) as changes:
        latest = await anext(changes)
        with suppress(TimeoutError):
            async with asyncio.timeout(arguments.wait):
                while latest.turn <= arguments.after:
                    latest = await anext(changes)
    return _told(caller, latest)


@action("POST /api/autopilot/act")
async def autopilot_act(caller: Caller, arguments: ActArguments) -> Result:
    """In a list or the catalogue: the countdown of that turn has been shown, and has run out."""
    return await caller.agent.guide.act(caller, arguments.turn)


@action("POST /api/autopilot/cancel")
async def autopilot_cancel(caller: Caller, arguments: Arguments) -> Result:
    """In a list or the catalogue: stops the countdown."""
    caller.agent.guide.cancel(caller)
    return Result(())


@action("POST /api/autopilot/undo")
async def autopilot_undo(caller: Caller, arguments: Arguments) -> Result:
    """In a list or the catalogue: takes back the autopilot's latest press."""
    return await caller.agent.guide.undo(caller)


def _told(caller: Caller, told: NextKeys) -> Result:
    """The countdown is given in seconds, since a device's clock may be wrong."""
    left = told.seconds_left(caller.agent.clock.now())
    return Result((), told.model_dump(mode="json") | {"countdown": left})


ACTIONS = (
    set_navigation,
    navigation,
    forget_presses,
    device_step,
    device_suggestions,
    autopilot_act,
    autopilot_cancel,
    autopilot_undo,
)
