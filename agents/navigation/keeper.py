"""The navigation agent as a keeper of personae."""

from agents.navigation.agent import NavigationAgent


class NavigationKeeper(NavigationAgent):
    async def forget(self, persona: str) -> None:
        async with self._in_turn:
            await self._fleet.forget(persona)
