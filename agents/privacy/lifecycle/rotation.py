"""Runs the steps of rotations as they fall due."""

from collections import defaultdict
from datetime import timedelta
from typing import TYPE_CHECKING

from agents.privacy import levels, personae
from agents.privacy.lifecycle import errands, retiring
from agents.privacy.lifecycle.errands import Errand
from agents.privacy.store import all_users
from agents.privacy.transfer.exporting import past_prices
from agents.privacy.transfer.listing import all_histories, all_watches
from behaviours.errors import Refused, Setback
from behaviours.periodic import Periodic
from behaviours.request import request
from ontology.content import Done
from ontology.personae import Seed
from ontology.roles import Role
from ontology.watching import AddWatches, RemoveWatch, WatchesAdded, WatchPlan

if TYPE_CHECKING:
    from agents.privacy.agent import PrivacyAgent


class Rotation(Periodic):
    def __init__(self, door: "PrivacyAgent") -> None:
        super().__init__("rotation of personae", timedelta(minutes=1), self._work)
        self._door = door
        self._transact = door.database.run

    async def _work(self) -> None:
        steps = {"rotate": self._rotate, "seed": self._seed, "leave": self._leave}
        now = self.board.clock.now()
        for errand in await self._transact(errands.listed):
            if errand.due > now:
                return
            try:
                await steps[errand.kind](errand)
            except Refused as refusal:
                await self._transact(errands.postpone, errand, now)
                await self._tell(errand.user, f"A rotation is put off: {refusal.reason.text}.")
            except Setback:
                continue  # an agent is down, and the step stays due

    async def _rotate(self, errand: Errand) -> None:
        now = self.board.clock.now()
        name, former = await self._transact(
            errands.rotate, errand.user, errand.persona, errand.plan, now
        )
        await self._door.reload_users()
        await self._tell(errand.user, rotated(name, former, errand.plan))

    async def _seed(self, errand: Errand) -> None:
        seed = Seed(persona=errand.persona, descriptor=errand.plan.descriptor)
        await request(self.board, Role.LEARNING, seed, Done)
        await self._transact(errands.drop, errand.persona, "seed")

    async def _leave(self, errand: Errand) -> None:
        """A persona that is in use, or that a watch depends on, stays for the time being."""
        user, persona = errand.user, errand.persona
        await retiring.stop_sharing(self._door, user, persona)
        if errand.heir and errand.heir in await self._transact(personae.active, user):
            await self._hand_over(persona, errand.heir)
            await self._transact(errands.disinherit, persona)
        states = {watch.state async for watch in all_watches(self.board, persona)}
        current, _ = await self._transact(personae.current, user)
        if "active" in states or current == persona:
            await self._transact(errands.postpone, errand, self.board.clock.now())
        else:
            await retiring.retire(self._door, user, persona)

    async def _hand_over(self, old: str, new: str) -> None:
        """Each is added before it is removed, so a crash loses none."""
        await levels.before_watching(self._door.database, self.board, new)
        pasts = defaultdict(list)
        async for history in all_histories(self.board, old):
            if history.points:
                pasts[history.watch].append(past_prices(history))
        for watch in [one async for one in all_watches(self.board, old) if one.state != "ended"]:
            plan = WatchPlan(
                wish=watch.wish,
                urls=watch.urls,
                terms=watch.terms,
                histories=tuple(pasts[watch.id]),
            )
            add = AddWatches(persona=new, plans=(plan,), keep_existing=True)
            await request(self.board, Role.MONITOR, add, WatchesAdded)
            await request(self.board, Role.MONITOR, RemoveWatch(persona=old, watch=watch.id), Done)

    async def _tell(self, name: str, text: str) -> None:
        for user in await self._transact(all_users):
            if user.name == name and user.jid:
                self._door.say(user.jid, text)


def rotated(name: str, former: str, plan: errands.Plan) -> str:
    seed = " What it carries reaches it within the hour." if plan.descriptor else ""
    then = (
        "Within a week its watches move over, and it retires."
        if plan.watches
        else "It keeps its watches, and retires within a week of the last one's end."
    )
    return f'"{name}" is a new persona, with no blocks.{seed} The old one is now "{former}". {then}'
