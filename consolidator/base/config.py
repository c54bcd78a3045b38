"""Settings: a flag, then the environment, then `config.toml`, then the default."""

import difflib
import json
import os
from datetime import tzinfo
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import webencodings
from pydantic import AfterValidator, BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from consolidator.base import given, hosts, paths
from consolidator.base.errors import UsageError
from consolidator.base.model_catalog import DEFAULT_MODEL
from episodes.encodings import encoding_of
from episodes.model import DateOrder

UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Name = Annotated[str, Field(min_length=1)]
Phrases = dict[str, list[Name]] | list[Name]
ALL_PROJECTS = "*"


class OwnProbe(BaseModel, extra="forbid"):
    name: Name
    expect: str = Field(pattern=r"\S")  # required: a probe that expects nothing proves nothing
    command: str | list[str] = ""
    url: str = ""
    body: str | None = None  # makes the request a POST
    seconds: float = Field(default=60, gt=0, le=86_400)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("needs either `command` or `url`")
        return self


class Export(BaseModel, extra="forbid"):
    file: UserPath
    project: str | None = None
    max_bytes: int = Field(default=8_000, ge=500)


class Settings(BaseSettings):
    """Each description is the comment in the config file and the entry in the reference."""

    model_config = SettingsConfigDict(env_prefix=given.PREFIX, env_ignore_empty=True, extra="forbid")

    sources: Annotated[list[UserPath], NoDecode] = Field(
        default=[], description="Files and folders to read. Empty: the usual folders of the tools that are installed."
    )
    extra_sources: Annotated[list[UserPath], NoDecode] = Field(
        default=[], description="Files and folders to read beside those, such as your notes.", examples=[["~/notes"]]
    )
    projects: dict[str, list[str]] = Field(
        default={}, description='Project names for notes, each with its aliases: { kiln = ["the shop"] }.'
    )
    exclude_projects: Annotated[list[str], NoDecode] = Field(default=[], description="Projects that are never read.")
    exclude_paths: Annotated[list[UserPath], NoDecode] = Field(
        default=[], description="Logs, folders of logs and repositories that are never read. `*` matches anything."
    )
    focus: Annotated[Phrases, NoDecode] = Field(
        default=[],
        description='Subjects to keep, in plain phrases. By project: { kiln = ["prices"], "*" = ["deadlines"] }.',
        examples=[["prices and deadlines"]],
    )
    ignore: Annotated[Phrases, NoDecode] = Field(
        default=[], description="Subjects to pass over, written as `focus` is.", examples=[["who is reviewing what"]]
    )
    timezone: str = Field(default="", description="An IANA time zone such as Europe/Berlin. Empty: the machine's.")
    date_order: DateOrder | None = Field(
        default=None, description='How to read 03/04/2026: "dmy" or "mdy".', examples=["dmy"]
    )
    encoding: Annotated[dict[UserPath, str] | str, NoDecode] = Field(
        default="utf-8",
        description='The encoding of files that have no byte order mark. By file or folder: { "~/old" = "cp1252" }.',
    )
    store: str = Field(default="", description="A SQLite file or a database URL. Empty: store.db in the data folder.")
    model: Name = Field(default=DEFAULT_MODEL, description="The Ollama model that writes facts.")
    judges: Annotated[list[Name], NoDecode] = Field(
        default=[], description="The models that check facts. Empty: the writer's model."
    )
    strict: bool = Field(default=False, description="Match hard tokens word for word, with no equivalences.")
    ollama_host: str = Field(
        default="", description="Ollama's address; OLLAMA_HOST overrides it. Empty: this machine's usual port."
    )
    ollama_program: UserPath | None = Field(
        default=None,
        description="An Ollama to start when none answers. `init` sets it.",
        examples=["~/.cache/consolidate/ollama/bin/ollama"],
    )
    allow_remote: bool = Field(default=False, description="Allow a cloud model, or an Ollama on another machine.")
    context_tokens: int = Field(default=4096, ge=2048, description="The model's context length, for every call.")
    call_seconds: float = Field(default=600, gt=0, le=86_400, description="The time limit of one model call.")
    parallel: int = Field(
        default=1, ge=1, le=64, description="Requests in flight at once. Match the server's OLLAMA_NUM_PARALLEL."
    )
    review_days: int = Field(default=30, ge=1, le=36_500, description="What waits in review for this long lapses.")
    context_characters: int = Field(
        default=given.BRIEFING_CHARACTERS,
        ge=given.LEAST_BRIEFING_CHARACTERS,
        description="The most that `context` tells an agent at its start.",
    )
    context_approved_only: bool = Field(
        default=False, description="Give a connected agent only the facts that you approved, edited or added."
    )
    search_by_meaning: bool = Field(
        default=True, description="With the `semantic` extra, download its model and search by meaning too."
    )
    exports: list[Export] = Field(
        default=[],
        description="Files whose block of facts each run and decision updates. A trial with `--store` does not.",
        examples=[[{"file": "~/src/kiln/AGENTS.md", "project": "kiln", "max_bytes": 8000}]],
    )
    night_minutes: float = Field(
        default=240, gt=0, le=20 * 60, description="A run's time budget. What is left stays due."
    )
    run_on_battery: bool = Field(
        default=False, description="Let a scheduled run start on battery. Otherwise it waits for mains power."
    )
    wait_seconds: float = Field(default=120, ge=0, description="How long a scheduled run waits for Ollama to come up.")
    probe_seconds: float = Field(default=300, gt=0, le=86_400, description="The time limit of each built-in probe.")
    quiet_days: int = Field(default=14, ge=1, description="Warn when a source has had no new log for this long.")
    probes: list[OwnProbe] = Field(
        default=[],
        description="Your own probes: a `command` or a `url`, and the text to `expect` from it.",
        examples=[[{"name": "backups", "command": "restic snapshots --latest 1", "expect": "1 snapshots"}]],
    )
    heartbeat_url: str = Field(
        default="",
        pattern=r"^$|^https?://[^\s\[\]]+$|^https?://\[[\w:]+\]\S*$",
        description="Gets a ping at /start, then at itself or at /fail.",
    )
    notify: Annotated[list[str], NoDecode] = Field(
        default=[], description="Apprise URLs to notify. Needs the `notify` extra."
    )
    notify_on: Literal["failure", "always"] = Field(default="failure", description='"failure" or "always".')
    notify_details: bool = Field(
        default=False, description="Add error messages to pings and notifications. They name files, and can quote them."
    )

    @field_validator("sources", "extra_sources", "judges", "notify", "exclude_projects", "exclude_paths", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [part.strip() for part in value.split(",")] if isinstance(value, str) else value

    @field_validator("focus", "ignore", mode="before")
    @classmethod
    def _phrases(cls, value: object) -> object:
        if isinstance(value, str):
            value = json.loads(value) if value.startswith(("{", "[")) else cls._one_or_many(value)
        return {name: cls._one_or_many(each) for name, each in value.items()} if isinstance(value, dict) else value

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return name and ZoneInfo(name).key
        except (KeyError, OSError, ValueError):
            raise ValueError("is not a time zone; use a name such as Europe/Berlin") from None

    @field_validator("encoding", mode="before")
    @classmethod
    def _known_encodings(cls, value: object) -> object:
        value = json.loads(value) if isinstance(value, str) and value.startswith("{") else value
        for label in value.values() if isinstance(value, dict) else [value]:
            if not isinstance(label, str) or webencodings.lookup(label) is None:
                raise ValueError(f"{label!r} is not an encoding; use a name such as windows-1252")
        return value

    @field_validator("ollama_host")
    @classmethod
    def _is_an_address(cls, host: str) -> str:
        hosts.hostname(host)
        return host

    @property
    def zone(self) -> tzinfo:
        return given.zone_named(self.timezone)

    @property
    def usual_encoding(self) -> str:
        return self.encoding if isinstance(self.encoding, str) else "utf-8"

    @property
    def encodings(self) -> dict[Path, str]:
        return {} if isinstance(self.encoding, str) else self.encoding

    def encoding_of(self, path: Path) -> str:
        return encoding_of(path, self.encodings, self.usual_encoding)

    @property
    def store_location(self) -> str:
        return given.store_location(self.store)

    @property
    def no_store_yet(self) -> str:
        return given.no_store_at(self.store_location)

    @property
    def judge_names(self) -> list[str]:
        return list(dict.fromkeys(self.judges)) or [self.model]


def load_settings(**flags: Any) -> Settings:
    layers = [
        (str(paths.config_file()), given.in_file()),
        ("the environment", _from_environment()),
        ("the command line", _from_flags(flags)),
    ]
    try:
        return Settings(**{name: value for _, layer in layers for name, value in layer.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        origin = next(origin for origin, layer in reversed(layers) if problem["loc"][0] in layer)
        raise UsageError(f"Bad setting in {origin}: {_explain(problem)}") from None


def given_settings(**flags: Any) -> list[str]:
    """The names of those that come from a flag or the environment."""
    return list(_from_environment() | _from_flags(flags))


def _from_flags(flags: dict[str, Any]) -> dict[str, Any]:
    passed = {name: value for name, value in flags.items() if value not in (None, ())}
    return {name: str(value) if isinstance(value, Path) else value for name, value in passed.items()}


def _from_environment() -> dict[str, Any]:
    try:
        values = EnvSettingsSource(Settings)()
    except ValueError as error:
        raise UsageError(f"Bad setting in the environment: {error}. Give it as JSON.") from None
    return {"ollama_host": host, **values} if (host := os.environ.get("OLLAMA_HOST")) else values


def _explain(problem: ErrorDetails) -> str:
    name = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        close = difflib.get_close_matches(name, Settings.model_fields, 1)
        return f"there is no setting `{name}`. " + (f"Did you mean `{close[0]}`?" if close else "Remove it.")
    shown = "OLLAMA_HOST or ollama_host" if name == "ollama_host" else name
    return f"{shown} = {problem['input']!r}: {problem['msg'].removeprefix('Value error, ')}."
