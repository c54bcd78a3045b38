"""The models that set-up knows by name."""

from dataclasses import dataclass

DEFAULT_MODEL = "qwen3:4b-instruct"
DEFAULT_MODEL_BYTES = 2_500_000_000
FALLBACK_MODEL = "smollm3:3b"
TEST_MODEL = "smollm2:135m"  # chosen for being small, by those who know that it is useless

END_OF_TURN = "<|im_end|>"


@dataclass(frozen=True)
class Recipe:
    """How a checkpoint on Hugging Face becomes an Ollama model. The sizes are rounded."""

    repository: str
    weights: tuple[str, ...]
    quantization: str
    template: str
    download_bytes: int
    model_bytes: int


def one_that_works(instead_of: str) -> str:
    return FALLBACK_MODEL if instead_of == DEFAULT_MODEL else DEFAULT_MODEL


def _chat_template(system_header: str = "", reply_opener: str = "") -> str:
    return (
        "<|im_start|>system\n"
        + system_header
        + "{{ if .System }}{{ .System }}{{ else }}You are a helpful AI assistant.{{ end }}<|im_end|>\n"
        + '{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}\n'
        + "{{ .Content }}<|im_end|>\n"
        + "{{ end }}{{ end }}<|im_start|>assistant\n"
        + reply_opener
    )


RECIPES = {
    "smollm3:3b": Recipe(
        repository="HuggingFaceTB/SmolLM3-3B",
        weights=("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
        quantization="Q4_0",
        # SmolLM3 thinks aloud unless it is told not to and its reply opens with an empty thought.
        template=_chat_template("Reasoning Mode: /no_think\n\n", "<think>\n\n</think>\n"),
        download_bytes=6_200_000_000,
        model_bytes=1_900_000_000,
    ),
    "smollm2:1.7b": Recipe(
        repository="HuggingFaceTB/SmolLM2-1.7B-Instruct",
        weights=("model.safetensors",),
        quantization="Q4_0",
        template=_chat_template(),
        download_bytes=3_400_000_000,
        model_bytes=1_000_000_000,
    ),
    TEST_MODEL: Recipe(
        repository="HuggingFaceTB/SmolLM2-135M-Instruct",
        weights=("model.safetensors",),
        quantization="Q8_0",
        template=_chat_template(),
        download_bytes=271_000_000,
        model_bytes=145_000_000,
    ),
}
