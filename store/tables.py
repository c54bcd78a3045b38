"""The stored format. A change here needs a migration."""

from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, ForeignKey, MetaData, Text, TypeDecorator, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class UtcTime(TypeDecorator[datetime]):
    """SQLite drops an offset without converting, so times are converted first."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class ClaimVerdict(StrEnum):
    KEEP = "keep"
    REVIEW = "review"
    DROP = "drop"


class FactStatus(StrEnum):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class Rejection(StrEnum):
    FALSE = "false"
    JUNK = "junk"
    STALE = "stale"


class Action(StrEnum):
    APPROVE = "approve"
    KEEP_BOTH = "keep-both"
    REJECT = "reject"
    EDIT = "edit"
    ADD = "add"
    LAPSE = "lapse"
    RECHECK = "recheck"
    WITHDRAW = "withdraw"
    MOVE = "move"


class EnumText(TypeDecorator[StrEnum]):
    """Plain text in the database, so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, members: type[StrEnum]) -> None:
        super().__init__()
        self.members = members

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return None if value is None else self.members(value).value

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.members(value)


def now() -> datetime:
    return datetime.now(UTC)


class Table(DeclarativeBase):
    # Alembic can alter a SQLite table only if its constraints have names.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: Text, datetime: UtcTime, dict[str, Any]: JSON}


class StateRow(Table):
    """Single values, such as the floor date."""

    __tablename__ = "state"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class ProjectRow(Table):
    __tablename__ = "projects"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    archived_at: Mapped[datetime | None]


class ProjectKeyRow(Table):
    """What logs call a project: a repository's path, or a name. Keys outlive a rename or a merge."""

    __tablename__ = "project_keys"
    key: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    project: Mapped[ProjectRow] = relationship()


class RunRow(Table):
    __tablename__ = "runs"
    id: Mapped[int] = mapped_column(primary_key=True)
    started_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]
    status: Mapped[str] = mapped_column(default="running")  # then ok, probe-failed, failed, interrupted or killed
    night: Mapped[date | None]  # set by a scheduled run
    machine: Mapped[str | None]  # set where several share the store
    summary: Mapped[dict[str, Any]] = mapped_column(default=dict)


class SourceRow(Table):
    """A log file. It need not be opened again while its signature holds."""

    __tablename__ = "sources"
    id: Mapped[int] = mapped_column(primary_key=True)
    path: Mapped[str] = mapped_column(unique=True)
    signature: Mapped[str | None]  # of the file when nothing in it was left to read
    read_from: Mapped[date | None]  # the earliest day that the signature speaks for
    failed_nights: Mapped[int] = mapped_column(default=0)
    last_failed_on: Mapped[date | None]
    failed_as: Mapped[str | None]  # the file's signature and the model, at the last failure
    first_look_from: Mapped[date | None]  # lines from before this day were left out when it was first opened
    too_old: Mapped[list[str] | None] = mapped_column(JSON)  # digests of those lines
    names: Mapped[dict[str, Any] | None]  # what it shows about the names of projects


class EpisodeRow(Table):
    """One reading of a source. It is never changed: growth or an edit makes the next revision."""

    __tablename__ = "episodes"
    id: Mapped[int] = mapped_column(primary_key=True)
    source_id: Mapped[int] = mapped_column(ForeignKey("sources.id"), index=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), index=True)
    revision: Mapped[int]
    format: Mapped[str]
    status: Mapped[str]  # done, empty or failed
    error: Mapped[str | None]
    model: Mapped[str | None]
    model_digest: Mapped[str | None]
    prompt_version: Mapped[str | None]
    source: Mapped[SourceRow] = relationship()
    run: Mapped[RunRow] = relationship()


class LineRow(Table):
    """A line of a window that was finished. Its key is the read position."""

    __tablename__ = "lines"
    id: Mapped[int] = mapped_column(primary_key=True)
    episode_id: Mapped[int] = mapped_column(ForeignKey("episodes.id"), index=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    window: Mapped[int]
    shown: Mapped[bool]  # to the model
    n: Mapped[int]
    role: Mapped[str]
    text: Mapped[str]
    time: Mapped[datetime]
    parents: Mapped[list[int]] = mapped_column(JSON)
    key: Mapped[str | None] = mapped_column(index=True)  # None for a line that was there only as context
    is_gone: Mapped[bool] = mapped_column(default=False, server_default=false())  # edited or deleted in its file
    became: Mapped[str | None] = mapped_column(index=True)  # the key of the line that it was edited into


class ClaimRow(Table):
    """A candidate. It is a fact too once it has a status, so the two share one id.

    Only `consolidator.memory.state` changes its verdict, its status and its links.
    """

    __tablename__ = "claims"
    __table_args__ = ({"sqlite_autoincrement": True},)  # the id of a forgotten fact is never used again
    id: Mapped[int] = mapped_column(primary_key=True)
    episode_id: Mapped[int] = mapped_column(ForeignKey("episodes.id"), index=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    window: Mapped[int]
    text: Mapped[str]
    text_key: Mapped[str] = mapped_column(index=True)  # equal for exact repeats
    first_written_as: Mapped[str | None]  # before a split or an edit, or what a quote stands in for
    said_at: Mapped[datetime]  # when its evidence was written
    known_from: Mapped[datetime]  # the earliest `said_at` of it and its repeats
    queued_at: Mapped[datetime] = mapped_column(default=now)  # when it was written, or last sent to review
    verdict: Mapped[ClaimVerdict] = mapped_column(EnumText(ClaimVerdict), index=True)
    check: Mapped[str | None]  # the one that decided
    reason: Mapped[str]
    label: Mapped[str | None]
    attribution: Mapped[str | None]  # stated, observed or unconfirmed
    status: Mapped[FactStatus | None] = mapped_column(EnumText(FactStatus))
    repeats_id: Mapped[int | None] = mapped_column(ForeignKey("claims.id"), index=True)
    superseded_by_id: Mapped[int | None] = mapped_column(ForeignKey("claims.id"), index=True)
    # What holds it in review or, once it is retracted, the value next to it in time.
    replaces_id: Mapped[int | None] = mapped_column(ForeignKey("claims.id"), index=True)
    edit_of_id: Mapped[int | None] = mapped_column(ForeignKey("claims.id"), index=True)
    is_settled: Mapped[bool] = mapped_column(index=True)  # compared with the facts that were there
    kind: Mapped[str] = mapped_column(default="fact", server_default="fact")  # or rule
    is_quoted: Mapped[bool] = mapped_column(default=False, server_default=false())  # the source's own words
    rejected_as: Mapped[Rejection | None] = mapped_column(EnumText(Rejection))
    rejected_at: Mapped[datetime | None]
    dated_by: Mapped[str] = mapped_column(default="clock", server_default="clock")  # or day, or file
    heading: Mapped[str | None]  # the nearest one above it that names something
    is_withdrawn: Mapped[bool] = mapped_column(default=False, server_default=false(), index=True)  # its line is gone

    episode: Mapped[EpisodeRow] = relationship()
    project: Mapped[ProjectRow] = relationship()
    findings: Mapped[list["FindingRow"]] = relationship(order_by="FindingRow.id", cascade="all, delete-orphan")
    citations: Mapped[list["CitationRow"]] = relationship(order_by="CitationRow.id", cascade="all, delete-orphan")
    decisions: Mapped[list["DecisionRow"]] = relationship(order_by="DecisionRow.id", cascade="all, delete-orphan")
    repeats: Mapped[list["ClaimRow"]] = relationship(foreign_keys=repeats_id, order_by="ClaimRow.id", viewonly=True)

    @property
    def is_a_fact(self) -> bool:
        """Now or in the past."""
        return self.status in {FactStatus.ACTIVE, FactStatus.SUPERSEDED}

    @property
    def own_citations(self) -> list["CitationRow"]:
        """The lines that say it, without the headings and lead-ins above them."""
        return [each for each in self.citations if not each.is_context]

    @property
    def own_quotes(self) -> list[str]:
        return [each.quote for each in self.own_citations]

    @property
    def proposed_for(self) -> int | None:
        """The fact that it would replace, even if the proposal has lapsed or was rejected since."""
        return self.replaces_id if any(each.label == "proposal" for each in self.findings) else None

    @property
    def all_citations(self) -> list["CitationRow"]:
        """Its own and those of its repeats that were kept, each line once."""
        backers = [self, *(repeat for repeat in self.repeats if repeat.verdict == ClaimVerdict.KEEP)]
        own_first = [citation for claim in backers for citation in claim.citations]
        return list({(citation.source, citation.quote): citation for citation in own_first}.values())


class TermRow(Table):
    """The index that finds a fact's neighbours."""

    __tablename__ = "terms"
    __table_args__ = ({"sqlite_with_rowid": False},)
    term: Mapped[str] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(primary_key=True)
    claim_id: Mapped[int] = mapped_column(ForeignKey("claims.id"), primary_key=True, index=True)


class WordRow(Table):
    """The index of a person's search. A foreign key would need a second index of the same size."""

    __tablename__ = "words"
    __table_args__ = ({"sqlite_with_rowid": False},)
    # In the order of their bytes, so that those with one start lie together.
    word: Mapped[str] = mapped_column(Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True)
    is_in_text: Mapped[bool] = mapped_column(primary_key=True)  # or else only in a quote or the heading
    claim_id: Mapped[int] = mapped_column(primary_key=True)


class VectorsRow(Table):
    """The vectors of many claims, since a search reads them all."""

    __tablename__ = "vectors"
    first_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    packed: Mapped[bytes]


class ForgottenRow(Table):
    """Digests of forgotten lines, so that they are never read again."""

    __tablename__ = "forgotten"
    digest: Mapped[str] = mapped_column(primary_key=True)


class FindingRow(Table):
    """One check's verdict on one claim."""

    __tablename__ = "findings"
    id: Mapped[int] = mapped_column(primary_key=True)
    claim_id: Mapped[int] = mapped_column(ForeignKey("claims.id"), index=True)
    check: Mapped[str]
    verdict: Mapped[str]
    reason: Mapped[str]
    label: Mapped[str | None]
    token: Mapped[str | None]
    nearest: Mapped[str | None]
    score: Mapped[float | None]
    model_digest: Mapped[str | None]
    prompt_version: Mapped[str | None]
    reply: Mapped[str | None]


class CitationRow(Table):
    """Holds its quote, since logs get edited and deleted."""

    __tablename__ = "citations"
    id: Mapped[int] = mapped_column(primary_key=True)
    claim_id: Mapped[int] = mapped_column(ForeignKey("claims.id"), index=True)
    source: Mapped[str]
    line: Mapped[int]
    role: Mapped[str]
    quote: Mapped[str]
    time: Mapped[datetime]
    # Such as a heading, a lead-in, a table's header or a question, which other claims may cite too.
    is_context: Mapped[bool] = mapped_column(default=False, server_default=false())


class DecisionRow(Table):
    """What a person, or the passing of time, did to a claim after its checks."""

    __tablename__ = "decisions"
    id: Mapped[int] = mapped_column(primary_key=True)
    claim_id: Mapped[int] = mapped_column(ForeignKey("claims.id"), index=True)
    action: Mapped[Action] = mapped_column(EnumText(Action))
    made_at: Mapped[datetime] = mapped_column(default=now)
    undone_at: Mapped[datetime | None]
    before: Mapped[dict[str, Any]]  # by claim id: what an undo puts back


class ProbeResultRow(Table):
    __tablename__ = "probe_results"
    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), index=True)
    name: Mapped[str]
    status: Mapped[str]
    detail: Mapped[str]
    seconds: Mapped[float]
