from pydantic import AnyHttpUrl

from agents.runtime.settings import Port, Section

USUAL_PORT = 8322


class WebSettings(Section):
    host: str = "127.0.0.1"
    port: Port | None = None
    # Where people reach it by name, as through a proxy. No other name is answered.
    urls: tuple[AnyHttpUrl, ...] = ()

    def local_address(self, port: int) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{port}"

    def address(self, port: int) -> str:
        """The one to give to people."""
        return str(self.urls[0]).rstrip("/") if self.urls else self.local_address(port)
