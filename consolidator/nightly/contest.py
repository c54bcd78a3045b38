"""Has two writers read the same episodes, under the same judges, and tells where they differ. Nothing is stored."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta

from consolidator.base import when
from consolidator.base.errors import UsageError
from consolidator.intake.backlog import Backlog, Selection
from consolidator.intake.looking import FIRST_RUN_DAYS
from consolidator.llm.model import Usage
from consolidator.llm.pool import Models, require_local
from consolidator.memory.episode_outcome import EpisodeOutcome
from consolidator.nightly.episode_loop import EpisodeLoop
from consolidator.nightly.outcome import RunOutcome, Watcher
from consolidator.nightly.run_state import RunState
from consolidator.text.keys import text_key
from store.database import peek_at_store

_Place = tuple[str, int]  # a source and a line


@dataclass(frozen=True)
class WriterView:
    """The counts are of the episodes that both writers finished."""

    model: str
    kept: int
    quoted: int  # of those kept: the log's own words stood in
    review: int
    dropped: int
    only: int  # kept by this writer alone
    writing_calls: int
    writing_seconds: float  # with loading the model, if that fell to a writing call
    errors: list[str]


@dataclass(frozen=True)
class Difference:
    """What only one writer kept from one line."""

    source: str
    line: int
    quote: str
    first: list[str]
    second: list[str]


@dataclass(frozen=True)
class ContestView:
    writers: list[WriterView]
    judges: list[str]
    episodes: int  # that both finished
    left_out: int  # episodes that one of them did not finish
    both: int  # facts that both kept
    differences: list[Difference]


@dataclass(frozen=True)
class _Entry:
    model: str
    outcome: RunOutcome
    episodes: dict[str, EpisodeOutcome]


class _Keeper(EpisodeLoop):
    """Keeps each episode that was read whole."""

    def __init__(self, backlog: Backlog, state: RunState) -> None:
        super().__init__(backlog, state)
        self.whole: dict[str, EpisodeOutcome] = {}

    def _announce(self, episode: EpisodeOutcome) -> None:
        super()._announce(episode)
        if episode.is_whole and not episode.error:
            self.whole[str(episode.path)] = episode


def run_contest(models: Models, rival: str, selection: Selection, watcher_of: Callable[[str], Watcher]) -> ContestView:
    settings = models.settings
    require_local(settings.model_copy(update={"model": rival}))
    if models.get(settings.model).identity.digest == models.get(rival).identity.digest:
        raise UsageError(f"{rival} is the writer already. Give --against another model.")
    is_bounded = selection.paths or selection.until
    usual_since = when.EARLIEST if is_bounded else when.today(settings.zone) - timedelta(days=FIRST_RUN_DAYS)
    selection = replace(selection, again=True, since=selection.since or usual_since)
    entries = []
    with peek_at_store(settings.store_location) as store:
        for name in (settings.model, rival):
            outcome = RunOutcome(dry_run=True)
            # With no cache, or the writer that was tried before would seem to take no time.
            state = RunState(models, outcome, watcher_of(name), writer=replace(models.get(name), cache=None))
            loop = _Keeper(Backlog(settings, selection, store), state)
            loop.run()
            outcome.close(models.usage())
            entries.append(_Entry(name, outcome, loop.whole))
    return _compared(entries[0], entries[1], settings.judge_names)


def _compared(first: _Entry, second: _Entry, judges: list[str]) -> ContestView:
    sources = [each for each in first.episodes if each in second.episodes]
    quotes: dict[_Place, str] = {}
    left, right = (_kept(entry, sources, quotes) for entry in (first, second))
    differences, both = [], 0
    for place in sorted(quotes):
        shared = left[place].keys() & right[place].keys()
        both += len(shared)
        own = [[text for key, text in side[place].items() if key not in shared] for side in (left, right)]
        if any(own):
            differences.append(Difference(*place, quotes[place], own[0], own[1]))
    writers = [
        _writer(first, sources, only=sum(len(each.first) for each in differences)),
        _writer(second, sources, only=sum(len(each.second) for each in differences)),
    ]
    planned = max(entry.outcome.episodes.total() for entry in (first, second))
    return ContestView(writers, judges, len(sources), planned - len(sources), both, differences)


def _kept(entry: _Entry, sources: list[str], quotes: dict[_Place, str]) -> dict[_Place, dict[str, str]]:
    """Each line's facts, by their keys. The lines' own words are added to `quotes`."""
    kept: dict[_Place, dict[str, str]] = defaultdict(dict)
    for source in sources:
        for candidate in entry.episodes[source].candidates:
            if candidate.verdict == "keep":
                line = candidate.claim.evidence[0].line
                quotes[source, line.n] = line.text
                kept[source, line.n][text_key(candidate.claim.text)] = candidate.claim.text
    return kept


def _writer(entry: _Entry, sources: list[str], only: int) -> WriterView:
    candidates = [each for source in sources for each in entry.episodes[source].candidates]
    verdicts = [each.verdict for each in candidates]
    writing = entry.outcome.usage.get(f"writer:{entry.model}", Usage())
    return WriterView(
        model=entry.model,
        kept=verdicts.count("keep"),
        quoted=sum(each.verdict == "keep" and each.claim.is_quote for each in candidates),
        review=verdicts.count("review"),
        dropped=verdicts.count("drop"),
        only=only,
        writing_calls=writing.calls,
        writing_seconds=round(writing.seconds, 2),
        errors=entry.outcome.errors,
    )
