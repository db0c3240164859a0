"""Reports each choice to the navigation agent without waiting, and runs the autopilot's presses."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from math import ceil
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from agents.privacy.guidance.menu import Choice, Menu
from agents.privacy.results import Result
from behaviours.errors import Refused, Setback
from behaviours.request import request
from behaviours.supervised import Standby
from ontology.navigation import Countdown, Event, NextKeys, Step
from ontology.roles import Role

if TYPE_CHECKING:
    from agents.privacy.actions.declaration import Caller

# An answer in chat cannot be added to, so it waits this long, and only while none is overdue.
MOMENT_SECONDS = 0.04
WORTH_SAYING = 0.3
_UNDO = ("undo", "back")


@dataclass
class Course:
    """The menu that a persona saw last."""

    menu: Menu
    door: str
    advice: NextKeys | None = None
    countdown: Countdown | None = None
    answered: asyncio.Event = field(default_factory=asyncio.Event)
    acted: bool = False  # the autopilot led here
    taken: Choice | None = None  # by this


class Guide(Standby):
    def __init__(self, push: Callable[["Caller", Result], None]) -> None:
        """`push` sends a chat message that nobody asked for."""
        super().__init__("suggestions and autopilot")
        self.courses: LRUCache[str, Course] = LRUCache(1000)
        self.moment = MOMENT_SECONDS
        self._push = push
        self._overdue = False
        self._due: list[datetime] = []

    @property
    def busy(self) -> bool:
        return any(at <= self.board.clock.now() for at in self._due)

    def show(self, caller: "Caller", menu: Menu, event: Event, key: str | None = None) -> None:
        """`menu` is what `event` led to."""
        before = self.courses.get(caller.persona)
        course = self.courses[caller.persona] = Course(menu, caller.door, acted=event == "act")
        if before and event == "cancel":
            course.acted, course.taken = before.acted, before.taken
        elif before and event == "act":
            course.taken = before.menu.choices.get(key or "")
        step = Step(
            persona=caller.persona, device=menu.device, event=event, key=key, screen=menu.screen
        )
        self.spawn(self._report(course, step))

    async def advised(self, caller: "Caller", result: Result) -> Result:
        """The result with its suggestions, if they come in time. A web page fetches its own."""
        course = self.courses[caller.persona]
        if caller.door != "web" and not self._overdue:
            with suppress(TimeoutError):
                await asyncio.wait_for(course.answered.wait(), self.moment)
            self._overdue = not course.answered.is_set()
        advice = self.advice(course)
        if caller.door == "chat" and course.countdown:
            self.spawn(self._count_down(caller, course, course.countdown))
        lines = _lines(advice, counting=caller.door == "chat")
        return Result([*result.blocks, *lines], {**result.data, "navigation": advice})

    def advice(self, course: Course) -> dict[str, Any]:
        """Only a countdown that has been given out here can end in a press."""
        choices, told = course.menu.choices, course.advice
        left = told.seconds_left(self.board.clock.now()) if told else None
        course.countdown = told.countdown if told and left else None
        return {
            "turn": told and told.turn,
            "suggestions": [
                {**choice._asdict(), "confidence": one.confidence}
                for one in (told.suggestions if told else ())
                if (choice := choices.get(one.key))
            ],
            "countdown": left,
            "can_undo": course.acted,
        }

    async def act(self, caller: "Caller", turn: int) -> Result:
        course = self.courses.get(caller.persona)
        if not (course and course.countdown and course.advice and course.advice.turn == turn):
            raise Refused("conflict", "that countdown is over")
        key = course.countdown.key
        self.stand_down(caller.persona)
        result = await course.menu.take(caller, key)
        did = f'Autopilot chose {course.menu.choices[key].label}. Say "back" to undo that.'
        return replace(result, blocks=[did, *result.blocks])

    async def undo(self, caller: "Caller") -> Result:
        course = self.courses.get(caller.persona)
        if not (course and course.acted):
            raise Refused("conflict", "the autopilot has done nothing to undo")
        course.acted = False
        self.stand_down(caller.persona)
        return await course.menu.back(caller)

    def cancel(self, caller: "Caller") -> None:
        if (course := self.courses.get(caller.persona)) and self.stand_down(caller.persona):
            self.show(caller, course.menu, "cancel")

    def stand_down(self, persona: str) -> bool:
        """Stops any countdown, and teaches nothing. Returns whether there was one."""
        if not (course := self.courses.get(persona)):
            return False
        counting, course.countdown = course.countdown, None
        course.advice = course.advice and course.advice.model_copy(update={"countdown": None})
        return counting is not None

    async def hear(
        self, caller: "Caller", line: str, obey: Callable[["Caller", str], Awaitable[Result]]
    ) -> Result:
        """Any line stops a countdown, and one word takes back the autopilot's press."""
        course = self.courses.get(caller.persona)
        if course is None or course.door != caller.door:
            return await obey(caller, line)
        if course.acted and line.strip(" .!").lower() in _UNDO:
            return await self.undo(caller)
        stopped = self.stand_down(caller.persona)
        try:
            return await obey(caller, line)
        except Refused as refusal:
            if stopped and refusal.reason.code == "invalid":
                return Result(["The autopilot has stopped."])
            raise
        finally:
            if self.courses.get(caller.persona) is course:  # the line chose nothing
                course.acted = False
                if stopped:
                    self.show(caller, course.menu, "cancel")

    async def _report(self, course: Course, step: Step) -> None:
        with suppress(Setback):
            course.advice = await request(self.board, Role.NAVIGATION, step, NextKeys)
            course.acted |= step.event == "undo" and course.advice.can_undo
            self._overdue = False
        course.answered.set()

    async def _count_down(self, caller: "Caller", course: Course, countdown: Countdown) -> None:
        self._due.append(countdown.at)
        try:
            await self.board.clock.sleep_until(countdown.at)
            with suppress(Setback):
                turn = course.advice.turn if course.advice else 0
                self._push(caller, await self.act(caller, turn))
        finally:
            self._due.remove(countdown.at)


def _lines(advice: dict[str, Any], *, counting: bool) -> list[str]:
    likely = [one for one in advice["suggestions"] if one["confidence"] >= WORTH_SAYING]
    named = [f"{one['number']}, {one['label']} ({one['confidence']:.0%})" for one in likely]
    if counting and (seconds := advice["countdown"]) is not None:
        return [f"Autopilot: choosing {named[0]} in {ceil(seconds)} s. Say anything to stop it."]
    return [f"You may want {' or '.join(named)}."] if named else []
