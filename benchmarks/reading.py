"""Writes a large Claude Code transcript and times `read_episode` on it, in a process of its own.

Usage: python benchmarks/reading.py [MEGABYTES ...]   (default: 50 500)

The mix follows real transcripts: most bytes are tool results, stored twice, and the envelopes around short messages.
About 5% of the bytes are read, as about 1,000 lines a megabyte.
"""

import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

import orjson

from episodes.model import ReadOptions
from episodes.reading import read_episode

WANTED_MB_A_SECOND = 50
MOST_MEMORY_MB = 200

PROSE = (
    "the a to of and is in it that now cache request handler token key test port 8410 `app.ini` config fails → v1.4.2"
)
CODE = (
    "\tif err := store.Save(ctx, key, value{n}); err != nil {{",
    '\t\treturn fmt.Errorf("load object %s: %w", hash{n}, err)',
    "\t}}",
    "",
    "// refresh{n} renews the token before it expires, see https://example.org/docs/{n}",
    "func (s *Server) handle{n}(w http.ResponseWriter, r *http.Request) {{",
    "internal/server/routes.go:{n}:\tmux.Handle(prefix, next)",
    "ok  \texample.org/kiln/internal/store\t0.{n}s",
)


class Session:
    def __init__(self) -> None:
        self._random = random.Random(1)
        self._time = datetime(2026, 3, 2, tzinfo=UTC)
        self._parent = ""
        self._code = [self._random.choice(CODE).format(n=n % 997) for n in range(20_000)]

    def records(self) -> Iterator[dict[str, Any]]:
        for step in count():
            if step % 15 == 0:
                yield self._record("user", message={"role": "user", "content": self._prose(2)})
                yield self._reply({"type": "text", "text": "## Plan\n\n- " + self._prose(10).replace("\n", "\n- ")})
            if step % 2 == 0:
                yield self._reply({"type": "thinking", "thinking": self._prose(4), "signature": "Eq8C" * 200})
                yield self._reply({"type": "text", "text": self._prose(1)})
            yield from self._tool(f"toolu_{step:024}", huge=step % 5_000 == 4_999)

    def _tool(self, call: str, *, huge: bool) -> Iterator[dict[str, Any]]:
        size = 15_000 if huge else self._random.choice([1, 1, 2, 5, 20, 40, 80, 300])
        start = self._random.randrange(len(self._code) - size)
        lines = self._code[start : start + size]
        if size < 40:
            name, arguments, shown = "Bash", {"command": f"go test ./internal/... -run Test{start}"}, lines
        else:
            name, arguments = "Read", {"file_path": f"/src/kiln/internal/file{start}.go"}
            shown = [f"{n:6}→{line}" for n, line in enumerate(lines, 1)]
        yield self._reply({"type": "tool_use", "id": call, "name": name, "input": arguments})
        yield self._record("progress", data={"type": "hook_progress", "hookName": f"PostToolUse:{name}"})
        result = {"type": "tool_result", "tool_use_id": call, "content": "\n".join(shown)}
        copy = {"stdout": "\n".join(lines), "stderr": "", "interrupted": False}
        yield self._record("user", message={"role": "user", "content": [result]}, toolUseResult=copy)

    def _prose(self, lines: int) -> str:
        return "\n".join(" ".join(self._random.choices(PROSE.split(), k=18)) + "." for _ in range(lines))

    def _reply(self, block: dict[str, Any]) -> dict[str, Any]:
        usage = {f"{kind}_tokens": 1234 for kind in ("input", "cache_creation_input", "cache_read_input", "output")}
        usage |= {f"ephemeral_{span}_input_tokens": 0 for span in ("5m", "1h")}
        message = {"model": "a-model", "id": f"msg_{self._id()}", "type": "message", "role": "assistant"}
        message |= {"content": [block], "stop_reason": None, "stop_sequence": None, "usage": usage}
        return self._record("assistant", message=message, requestId=f"req_{self._id()}")

    def _record(self, kind: str, **fields: Any) -> dict[str, Any]:
        parent, self._parent = self._parent, self._id()
        self._time += timedelta(seconds=2)
        envelope = {"parentUuid": parent, "isSidechain": False, "userType": "external", "cwd": "/src/kiln"}
        envelope |= {"sessionId": str(UUID(int=1)), "version": "2.1.60", "gitBranch": "main", "type": kind}
        return {**envelope, **fields, "uuid": self._parent, "timestamp": self._time.isoformat()}

    def _id(self) -> str:
        return str(UUID(int=self._random.getrandbits(128)))


def write(path: Path, megabytes: int) -> None:
    with path.open("wb") as file:
        for record in Session().records():
            file.write(orjson.dumps(record) + b"\n")
            if file.tell() >= megabytes * 1_000_000:
                return


def measure(path: Path) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    lines = read_episode(path, ReadOptions()).lines
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    kept = sum(len(line.text.encode()) for line in lines) / path.stat().st_size
    return {"wall": wall, "cpu": cpu, "memory": peak / 1e6, "lines": len(lines), "kept": kept}


def main(sizes: list[int]) -> int:
    is_met = True
    for megabytes in sizes:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "session.jsonl"
            write(path, megabytes)
            result = json.loads(subprocess.check_output([sys.executable, __file__, "--measure", path]))
        print(
            f"{megabytes} MB: {result['cpu']:.2f} s of CPU ({megabytes / result['cpu']:.0f} MB/s), "
            f"{result['wall']:.2f} s on the clock ({megabytes / result['wall']:.0f} MB/s), "
            f"peak memory {result['memory']:.0f} MB, {result['lines']:,} lines, {result['kept']:.1%} of the bytes"
        )
        is_met &= megabytes / result["cpu"] >= WANTED_MB_A_SECOND and result["memory"] < MOST_MEMORY_MB
    return 0 if is_met else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(measure(Path(sys.argv[2]))))
    else:
        sys.exit(main([int(size) for size in sys.argv[1:]] or [50, 500]))
