"""Hands each probe the real thing that it exercises."""

from collections.abc import Iterator
from functools import partial

from consolidator.config import Settings
from consolidator.evaluation.cases import Case
from consolidator.models.pool import Models
from consolidator.writer import write_facts
from healthchecks.probe import Probe, Result
from healthchecks.runner import run_probe
from healthchecks.writer import probe_writer


def check_health(settings: Settings) -> Iterator[Result]:
    with Models(settings, cached=False) as models:
        yield run_probe(Probe("writer", partial(probe_writer, partial(_write, models)), settings.call_seconds + 30))


def _write(models: Models, note: str) -> list[str]:
    [passage] = Case(source=note, claim=note, supported=True).passages()
    return write_facts(models.get(models.settings.model), passage)
