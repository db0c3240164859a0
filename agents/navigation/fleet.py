"""The pilots in memory: loaded on first use, saved behind the presses, dropped for room."""

import asyncio
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cachetools import LRUCache

from agents.navigation import store
from agents.navigation.crowd import Crowd
from agents.navigation.learner import Learner
from agents.navigation.mixer import Mixer
from agents.navigation.network import Network
from agents.navigation.pilot import Entry, Pilot, recall
from agents.navigation.qlearning import EpsilonGreedy, QLearning
from agents.navigation.settings import NavigationSettings
from agents.navigation.store import Saved, Seat
from agents.runtime.database import Database
from behaviours.errors import Refused
from ontology.navigation import NavigationProfile, SetNavigation

MAX_DEVICES = 32  # for each persona
MAX_PILOTS = 200
MAX_CONTEXTS_IN_ALL = 300_000
_CROWD_PRESSES = 20_000  # from which a crowd is made again, an equal part from each sharer
_MAX_CROWDS = 8
_RELIVED = 300  # presses that are judged again on loading, to tell which contexts to trust


class Fleet:
    """Its user lets one call finish before it makes the next."""

    def __init__(self, database: Database, settings: NavigationSettings) -> None:
        self.pilots: OrderedDict[Seat, Pilot] = OrderedDict()
        self.unsaved: dict[Seat, list[Entry]] = defaultdict(list)
        self._database = database
        self._settings = settings
        self._crowds: LRUCache[str, Crowd] = LRUCache(_MAX_CROWDS)

    async def pilot(self, seat: Seat) -> Pilot:
        if seat not in self.pilots:
            await self.save()
            self.pilots[seat] = await self._load(seat)
            self._make_room()
        self.pilots.move_to_end(seat)
        return self.pilots[seat]

    async def save(self) -> None:
        changes = {
            seat: Saved(replace(self.pilots[seat].budget), _weights(self.pilots[seat]), entries)
            for seat, entries in self.unsaved.items()
            if entries
        }
        self.unsaved = defaultdict(list)
        if changes:
            await asyncio.shield(
                self._database.run(store.save, changes, self._settings.max_presses)
            )
            self._make_room()

    async def choose(self, wanted: SetNavigation) -> NavigationProfile:
        await self.save()
        before = await self._database.run(store.profile, wanted.persona)
        if wanted.sharing not in (None, before.sharing):
            self._unload(wanted.persona, with_crowds=True)
        profile = await self._database.run(store.choose, wanted)
        for seat, pilot in self.pilots.items():
            if seat.persona == wanted.persona:
                pilot.engaged = profile.autopilot
        return profile

    async def forget(self, persona: str) -> None:
        """Its presses, weights and choices, and all that it gave to a crowd."""
        await self.save()
        profile = await self._database.run(store.profile, persona)
        self._unload(persona, with_crowds=profile.sharing)
        await self._database.run(store.forget, persona)

    def _unload(self, persona: str, *, with_crowds: bool) -> None:
        for seat, pilot in list(self.pilots.items()):
            in_crowd = isinstance(pilot.learner, Mixer) and pilot.learner.crowd
            if seat.persona == persona or (with_crowds and in_crowd):
                del self.pilots[seat]
        if with_crowds:
            self._crowds.clear()

    def _make_room(self) -> None:
        learners = [pilot.learner for pilot in self.pilots.values()]
        sizes = [len(one.tallies if isinstance(one, Mixer) else ()) for one in learners]
        while len(sizes) > MAX_PILOTS or (len(sizes) > 1 and sum(sizes) > MAX_CONTEXTS_IN_ALL):
            self.pilots.popitem(last=False)
            del sizes[0]

    async def _load(self, seat: Seat) -> Pilot:
        profile = await self._database.run(store.profile, seat.persona)
        if len({seat.device, *(device.name for device in profile.devices)}) > MAX_DEVICES:
            raise Refused("invalid", f"a persona may have {MAX_DEVICES} devices")
        saved = await self._database.run(store.load, seat, self._settings.max_presses)
        learner = await asyncio.to_thread(_restored, self._settings.learner, saved)
        if profile.sharing and isinstance(learner, Mixer):
            learner.join(await self._crowd(seat.device), seat.persona)
        return Pilot(learner, saved.budget, profile.autopilot)

    async def _crowd(self, device: str) -> Crowd:
        if device not in self._crowds:
            histories = await self._database.run(store.shared_histories, device, _CROWD_PRESSES)
            self._crowds[device] = await asyncio.to_thread(_gathered, histories)
        return self._crowds[device]


def _restored(kind: str, saved: Saved) -> Learner:
    learner: Learner = {"mixer": Mixer, "q-learning": QLearning}.get(kind, EpsilonGreedy)()
    recall(learner, saved.entries[:-_RELIVED], learner.remember)
    recall(learner, saved.entries[-_RELIVED:], learner.learn)
    if saved.weights and isinstance(learner, Mixer):
        learner.network = Network.from_bytes(saved.weights)
    return learner


def _gathered(histories: Mapping[str, Sequence[Entry]]) -> Crowd:
    """A crowd is never stored, so nothing is left in it of a persona that has gone."""
    crowd = Crowd()
    for persona, history in histories.items():
        mixer = Mixer()
        mixer.join(crowd, persona)
        recall(mixer, history, mixer.learn)
    return crowd


def _weights(pilot: Pilot) -> bytes | None:
    mixer = pilot.learner
    return mixer.network.to_bytes() if isinstance(mixer, Mixer) and not mixer.crowd else None
