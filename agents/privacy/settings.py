from pydantic import AnyHttpUrl

from agents.runtime.settings import Port, Section

USUAL_PORT = 8322


class WebSettings(Section):
    host: str = "127.0.0.1"
    port: Port | None = None
    # Where people reach it by name, as through a proxy. No other name is answered.
    urls: tuple[AnyHttpUrl, ...] = ()
