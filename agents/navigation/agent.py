"""The navigation agent."""

import asyncio
from collections.abc import AsyncGenerator
from datetime import timedelta
from itertools import count
from weakref import WeakKeyDictionary

from agents.navigation.fleet import Fleet
from agents.navigation.pilot import OutOfTurn, Pilot
from agents.navigation.settings import NavigationSettings
from agents.navigation.store import MIGRATIONS, Seat
from agents.runtime.agent import Mood, SocietyAgent
from agents.runtime.context import Context
from behaviours.errors import Refused
from behaviours.periodic import Periodic
from behaviours.subscribe import Publisher
from ontology.content import Done
from ontology.navigation import (
    Countdown,
    FollowSuggestions,
    ForgetPresses,
    NavigationProfile,
    NextKeys,
    SetNavigation,
    Step,
    Suggestion,
)
from ontology.roles import Role

SAVE_EVERY = timedelta(seconds=2)


class NavigationAgent(SocietyAgent):
    job = "I suggest each persona's next key, and press it if asked to."
    migrations = MIGRATIONS

    def __init__(self, context: Context, settings: NavigationSettings) -> None:
        super().__init__(context)
        self._settings = settings
        self._fleet = Fleet(self.database, settings)
        self._in_turn = asyncio.Lock()  # fair, so steps are taken in the order of their arrival
        self._shown_at: WeakKeyDictionary[Pilot, NextKeys] = WeakKeyDictionary()
        self._followers: dict[asyncio.Queue[NextKeys], Seat] = {}
        self._turns = count(int(self.clock.now().timestamp() * 1000))  # rises across restarts
        self._steps = 0

    async def setup(self) -> None:
        doors = {Role.PRIVACY}
        self.serve(Step, self._step, doors)
        self.serve(SetNavigation, self._choose, doors)
        self.serve(ForgetPresses, self._forget, doors)
        self.add(Publisher(FollowSuggestions, self._follow, doors))
        self.add(Periodic("saving presses", SAVE_EVERY, self._save))

    async def farewell(self) -> None:
        await self._save()

    def mood(self) -> Mood:
        return Mood(f"ready; steps: {self._steps}")

    def facts(self) -> dict[str, str]:
        return {"learner": self._settings.learner, "in memory": str(len(self._fleet.pilots))}

    async def _step(self, step: Step, sender: str) -> NextKeys:
        """A press is learned even if a long history takes so long to load that nobody waits."""
        return await asyncio.shield(self._take(step))

    async def _take(self, step: Step) -> NextKeys:
        seat = Seat(step.persona, step.device)
        async with self._in_turn:
            pilot = await self._fleet.pilot(seat)
            try:
                self._fleet.unsaved[seat] += pilot.step(step.event, step.key or "", step.screen)
            except OutOfTurn as error:
                raise Refused("conflict", str(error)) from None
            self._steps += 1
            return self._publish(seat, pilot)

    async def _follow(self, topic: FollowSuggestions) -> AsyncGenerator[NextKeys, None]:
        seat, changes = Seat(topic.persona, topic.device), asyncio.Queue[NextKeys]()
        async with self._in_turn:
            pilot = await self._fleet.pilot(seat)
            changes.put_nowait(self._shown_at.get(pilot) or self._publish(seat, pilot))
        self._followers[changes] = seat
        try:
            while True:
                yield await changes.get()
        finally:
            del self._followers[changes]

    async def _choose(self, wanted: SetNavigation, sender: str) -> NavigationProfile:
        async with self._in_turn:
            profile = await self._fleet.choose(wanted)
            for seat, pilot in self._fleet.pilots.items():
                if seat.persona == wanted.persona and wanted.autopilot is not None:
                    self._publish(seat, pilot)
            return profile

    async def forget(self, persona: str) -> None:
        async with self._in_turn:
            await self._fleet.forget(persona)

    async def _forget(self, wanted: ForgetPresses, sender: str) -> Done:
        await self.forget(wanted.persona)
        return Done()

    async def _save(self) -> None:
        async with self._in_turn:
            await self._fleet.save()

    def _publish(self, seat: Seat, pilot: Pilot) -> NextKeys:
        due = self.clock.now() + timedelta(seconds=self._settings.countdown_seconds)
        shown = self._shown_at[pilot] = NextKeys(
            turn=next(self._turns),
            suggestions=tuple(
                Suggestion(key=key, confidence=round(confidence, 3))
                for key, confidence in pilot.guesses
            ),
            countdown=Countdown(key=plan, at=due) if (plan := pilot.plan) else None,
            can_undo=pilot.can_undo,
            autopilot=pilot.engaged,
        )
        for changes, followed in self._followers.items():
            if followed == seat:
                changes.put_nowait(shown)
        return shown
