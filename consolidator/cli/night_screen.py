"""A night as lines of text: as many of its claims as fit the screen, and the commands that list the rest."""

import shlex
from collections.abc import Iterator, Sequence
from datetime import date, datetime, tzinfo
from pathlib import Path

from consolidator.base.phrases import count, duration, excerpt, up_to
from consolidator.cli.output import STYLES, Line, Part, claim_line, line, rows_of
from consolidator.recall.night import Night, ProjectNews
from consolidator.recall.report import RunEntry, RunView
from consolidator.recall.views import ClaimView

MOST_CLAIMS = 40
_LEAST_FACTS = 5
_MOST_MESSAGES = 3
_MOST_PROJECTS = 8
_FACTS_A_DROP = 3  # what agents will be told gets most of the room
_UNDER_A_CLAIM = 7


def screen(night: Night, zone: tzinfo, height: int) -> list[Line]:
    """With more room it lists more, but a small screen scrolls a little sooner than show next to nothing."""
    head, foot = list(heading(night, zone)), list(_footer(night))
    room = height - sum(map(rows_of, head + foot))
    body = list(_claims(night, _LEAST_FACTS))
    for facts in range(_LEAST_FACTS + 1, MOST_CLAIMS + 1):
        if sum(map(rows_of, fuller := list(_claims(night, facts)))) > room:
            break
        body = fuller
    return [*head, *body, *foot]


def heading(night: Night, zone: tzinfo) -> Iterator[Line]:
    """Health and the totals."""
    run = night.run
    took = "" if run.seconds is None else f" in {duration(run.seconds)}"
    if len(night.runs) == 1:
        yield line((f"Run {run.id}, {started(run, zone)}: ", "bold"), status(run.status), took)
    else:
        runs = f" ({len(night.runs)} runs; run {run.id}, {started(run, zone)}: {run.status}{took})"
        yield line((f"Night of {date.fromisoformat(night.day):%a %Y-%m-%d}: ", "bold"), status(night.status), runs)
    yield from _some("error", "red", night.errors, "--json")
    yield from _some("also", "red", [_failure(each, zone) for each in night.failed_runs], "--runs")
    yield from _some("warning", "yellow", night.warnings, "--json")
    if night.waits_for_mains_since:
        since = datetime.fromisoformat(night.waits_for_mains_since).astimezone(zone)
        yield _titled("Waiting", f"The next night waits for mains power, since {since:%a %Y-%m-%d %H:%M}.")
    passed = ", ".join(probe.name for probe in night.probes if probe.status == "ok")
    yield _titled("Health", f"ok: {passed}" if passed else "No probe passed." if night.probes else "No probe ran.")
    for probe in (probe for probe in night.probes if probe.status != "ok"):
        yield line(f"{probe.name}: {probe.detail}", lead=(f"{probe.status:<7}", STYLES[probe.status]), indent=2)
    yield _titled("Read", _read(night))
    yield _titled("Totals", _totals(night))


def started(run: RunView, zone: tzinfo) -> str:
    return f"{datetime.fromisoformat(run.started_at).astimezone(zone):%a %Y-%m-%d %H:%M}"


def status(name: str) -> Part:
    return name, "bold green" if name == "ok" else "bold yellow" if name == "running" else "bold red"


def _failure(run: RunEntry, zone: tzinfo) -> str:
    return f"run {run.id}, {started(run, zone)}, {run.status}: {excerpt(next(iter(run.problems), ''))}"


def _some(title: str, style: str, messages: Sequence[str], flag: str) -> Iterator[Line]:
    for message in messages[:_MOST_MESSAGES]:
        yield line(message, lead=(f"{title}: ", style), indent=2)
    if len(messages) > _MOST_MESSAGES:
        yield line((f"and {len(messages) - _MOST_MESSAGES} more: consolidate report {flag}", "dim"), indent=2)


def _titled(title: str, *parts: Part) -> Line:
    return line(*parts, lead=(f"{title:<9}", "bold"))


def _read(night: Night) -> str:
    episodes = night.totals.episodes
    read = count(sum(episodes.values()), "episode")
    if night.totals.characters:
        read += f", {count(night.totals.characters, 'character')}"
    notable = _tally({"empty": episodes.get("empty", 0), "failed": episodes.get("failed", 0)})
    still_due = up_to(f"{night.left:,} still due", night.unopened) if night.left else ""
    return "; ".join(filter(None, [read, notable, still_due]))


def _totals(night: Night) -> str:
    totals = night.totals
    rest = {
        "retracted": len(night.corrected),
        "known already": totals.repeated,
        "out of date": totals.outdated,
        "rejected by you": totals.rejected,
    }
    news = f"{totals.learned:,} new, {totals.changed:,} changed"
    main = f"{news}, {totals.waiting:,} to review, {totals.dropped:,} dropped"
    return f"{main}; {others}" if (others := _tally(rest)) else main


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)


def _first(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def _claims(night: Night, facts: int) -> Iterator[Line]:
    others = 1 + facts // _FACTS_A_DROP
    yield from _news(night, facts)
    if night.corrected:
        yield line()
        yield _titled("Retracted", f" {len(night.corrected):,}, since their line in a note was edited")
        yield from (claim_line(each.id, (f"{each.project}  ", "bold"), each.text) for each in night.corrected[:others])
    if night.totals.dropped:
        yield line()
        yield _titled("Dropped", _tally(night.drops_by_reason), _command("drops", _runs_flag(night)))
        if night.quoted_instead:
            yield line(
                (f"For {len(night.quoted_instead):,} of them, the log's own words were stored.", "dim"), indent=9
            )
        for drop in [each for each in night.drops if not night.is_harmless(each)][:others]:
            yield claim_line(drop.id, (f"{drop.project}  ", "bold"), drop.text)
            named = f"{drop.label or drop.check}: "
            yield line((named, "red"), (drop.reason.removeprefix(named), "dim"), indent=_UNDER_A_CLAIM)


def _news(night: Night, facts: int) -> Iterator[Line]:
    """Every changed value comes before any new fact, and the projects take turns."""
    turns = [(False, turn, n) for n, each in enumerate(night.projects) for turn in range(len(each.changed))]
    turns += [(True, turn, n) for n, each in enumerate(night.projects) for turn in range(len(each.learned))]
    chosen = [n for *_, n in sorted(turns)[:facts]]
    if night.projects:
        yield line()
    for n, project in enumerate(night.projects):
        if n in chosen:
            yield from _project(project, chosen.count(n), _runs_flag(night))
    if left_out := [each for n, each in enumerate(night.projects) if n not in chosen]:
        named = [f"{each.project} {each.changed_count + each.learned_count:,}" for each in left_out]
        yield _titled("Also in", _first(named, _MOST_PROJECTS), _command("facts", _runs_flag(night)))


def _project(news: ProjectNews, shown: int, runs_flag: str) -> Iterator[Line]:
    is_cut = shown < news.changed_count + news.learned_count
    yield line(
        (f"{news.project}  ", "bold"),
        _tally({"new": news.learned_count, "changed": news.changed_count}),
        _command("facts", runs_flag, "--project", shlex.quote(news.project)) if is_cut else "",
    )
    for change in news.changed[:shown]:
        yield _fact(change.new)
        yield line((change.old.text, "dim"), lead=("was: ", "yellow"), indent=_UNDER_A_CLAIM)
    for fact in news.learned[: max(shown - len(news.changed), 0)]:
        yield _fact(fact)


def _fact(fact: ClaimView) -> Line:
    rule = "rule: " if fact.kind == "rule" else ""
    doubt = "  (unconfirmed)" if fact.attribution == "unconfirmed" else ""
    return claim_line(fact.id, (rule, "magenta"), fact.text, (doubt, "dim"))


def _footer(night: Night) -> Iterator[Line]:
    yield line()
    if night.waiting:
        older = night.waiting - night.totals.waiting
        yield _titled(
            "Review", _tally({"from this night": night.totals.waiting, "from others": older}), _command("review")
        )
    if night.totals.passed_over:
        yield _titled(
            "Passed", f"over {count(night.totals.passed_over, 'statement')}", _command("episodes --again --lines")
        )
    if empty := [Path(each.source).name for each in night.episodes if each.status == "empty"]:
        yield _titled("Empty", f"nothing worth keeping in {_first(empty, _MOST_MESSAGES)}")
    if skipped := _tally(night.totals.skipped_lines):
        yield _titled("Skipped", skipped, _command("episodes --skipped"))
    if names := ", ".join(f"{each.name} ({count(each.facts, 'fact')})" for each in night.suggested_projects):
        yield _titled("Unknown", f"{names}. If one is a project", _command("projects add NAME"))
    yield _titled("Next", "to decide", _command("audit"), "; all runs", _command("report --runs"))


def _runs_flag(night: Night) -> str:
    """A run that did not finish has no counts, but may have claims."""
    return " ".join(f"--run {run.id}" for run in reversed(night.runs) if run.episodes or run.seconds is None)


def _command(*words: str) -> Part:
    return f": consolidate {' '.join(filter(None, words))}", "dim"
