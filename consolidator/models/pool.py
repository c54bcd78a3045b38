"""The models of one command, on a server that runs for as long as they are needed."""

from contextlib import ExitStack
from functools import cached_property

from consolidator.config import Settings
from consolidator.models.cache import Cache
from consolidator.models.model import Model, Usage
from consolidator.models.server import Server
from consolidator.runtime.server import ollama_server

REPLIES = "replies"


class Models(ExitStack):
    """Nothing is started or asked until a model is."""

    def __init__(self, settings: Settings, *, wait_seconds: float = 0) -> None:
        super().__init__()
        self.settings = settings
        self.wait_seconds = wait_seconds
        self.cache = Cache(REPLIES)
        self._models: dict[str, Model] = {}

    @cached_property
    def server(self) -> Server:
        host = self.enter_context(ollama_server(self.settings.ollama_host or None, self.settings.ollama_program))
        server = Server(host, self.settings.call_seconds)
        self.callback(server.close)
        patience, self.wait_seconds = self.wait_seconds, 0  # only the first use waits
        server.version(patience)
        self.callback(self.cache.prune)
        return server

    def get(self, name: str) -> Model:
        if name not in self._models:
            identity = self.server.identify(name)
            self._models[name] = Model(self.server, identity, self.settings.context_tokens, self.cache)
        return self._models[name]

    def usage(self) -> dict[str, Usage]:
        return {f"{stage}:{name}": used for name, model in self._models.items() for stage, used in model.usage.items()}
