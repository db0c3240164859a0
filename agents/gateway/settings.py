from agents.runtime.settings import Section


class GatewaySettings(Section):
    # Whether own doors, which are anonymous, may change shops and rates and inspect the agents.
    administration: bool = False
