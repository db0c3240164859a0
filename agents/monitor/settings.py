from agents.runtime.settings import Section


class MonitorSettings(Section):
    pass
