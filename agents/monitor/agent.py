"""The monitor agent."""

from agents.monitor.settings import MonitorSettings
from agents.runtime.agent import SocietyAgent
from agents.runtime.context import Context


class MonitorAgent(SocietyAgent):
    job = "I keep watch on searches and products, and raise alerts."

    def __init__(self, context: Context, settings: MonitorSettings) -> None:
        super().__init__(context)
        self._settings = settings
