"""Gives mem0ai the same logs and model. `night.py --mem0` runs this in an environment of its own."""

import json
import os
import sys
import time
from importlib.metadata import version
from tempfile import TemporaryDirectory

CONTEXT_TOKENS = 16_384  # at Ollama's default, its prompt is cut and it stores nothing


def main(folder: str) -> None:
    os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder, "HF_HUB_DISABLE_TELEMETRY": "1"}
    import ollama  # only now, since mem0 reads its settings on import
    from mem0 import Memory

    job = json.load(sys.stdin)
    server, model = ollama.Client(job["host"]), f"{job['model']}-long-context"
    server.create(model, from_=job["model"], parameters={"num_ctx": CONTEXT_TOKENS})
    try:
        memory = Memory.from_config(
            {
                "llm": {"provider": "ollama", "config": {"model": model, "ollama_base_url": job["host"]}},
                "embedder": {"provider": "huggingface", "config": {"model": "sentence-transformers/all-MiniLM-L6-v2"}},
                "vector_store": {"provider": "qdrant", "config": {"path": folder, "embedding_model_dims": 384}},
            }
        )
        server.generate(model)  # loading it is not timed on either side
        started, kept = time.monotonic(), {}
        for file, messages in job["sessions"].items():
            kept[file] = [each["memory"] for each in memory.add(messages, user_id="benchmark")["results"]]
            print(f"mem0ai after {time.monotonic() - started:.0f} s, {file}: {kept[file]}", file=sys.stderr)
        json.dump({"version": version("mem0ai"), "seconds": time.monotonic() - started, "kept": kept}, sys.stdout)
    finally:
        server.delete(model)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(scratch)
