import random
import string
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from episodes.excerpt import excerpt
from episodes.limits import TOOL_TAIL_CHARS
from episodes.secrets import mask, redact
from tests.episodes.files import jsonl, quick, read

# Put together here, so that no scanner takes this file for a leak.
BODY = "Zq7Lm2Xw9Rt4Vb8Nc3Kd6Hf1Js5Pg0YaUe2Q"
PREFIXES = ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "hf_", "npm_"]
KEYS = [*(prefix + BODY for prefix in PREFIXES), "AKIA" + BODY[:16].upper(), f"eyJ{BODY}.eyJ{BODY}.{BODY}"]
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
FIT = tomllib.loads((Path(__file__).parents[2] / "benchmarks/masking_fit.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *(("use %s now", key) for key in KEYS),
        ("postgres://app:%s@db.example.org:5432/kiln", "p@ss-w0rd"),
        ("redis://:%s@192.0.2.4", "swordfish"),
        ("DB_PASSWORD=%s", "swordfish"),
        ("PGPASSWORD=%s psql", "123456"),
        ("DB_PASS=%s", "swordfish"),
        ("password: %s", "swordfish"),
        ("- **Password**: %s", "hunter22"),
        ("- **Password:** `%s`", "swordfish"),
        ('{"password": "%s", "port": 5432}', "two words"),
        ('{\\"apiKey\\": \\"%s\\"}', BODY),
        ("password = '%s'", "blue.horse"),
        ("the password is %s.", "hunter22"),
        ("login --password %s --port 22", "hunter22"),
        ("Server=db;Pwd=%s;Port=1433", "swordfish"),
        ("https://example.org/?token=%s&page=2", BODY),
        ("AWS_SECRET_ACCESS_KEY = %s", f"{BODY}/+aB"),
        ("Authorization: Bearer %s", BODY),
        ("curl -s -u ana:%s example.org", "swordfish"),
        ("İİİ api_key=%s", BODY),
        *((f"{words}: `%s`", BODY) for words in ("API klíč", "API-sleutel", "API-nøkkel", "Klucz API", "Chave da API")),
        ("Dashboard: http://192.0.2.4:3000 (admin/%s)", "hunter22"),
        ("The NAS is at https://nas.test (root/%s).", "Tr0ub4dor&3"),
    ],
)
def test_masks_the_secret_and_nothing_else(template: str, secret: str) -> None:
    assert mask(template % secret) == template % "[secret]"


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 123e4567-e89b-12d3-a456-426614174000, v1.4.2, 192.0.2.12:8410",
        "max_tokens=4096, max_token=4096, token: 12,000",
        "password=$DB_PASSWORD API_KEY=${KEY} token: ${{ secrets.TOKEN }}",
        'api_key = os.environ["API_KEY"]',
        "password = read_password(path)",
        "See admin/settings2/users, admin/oauth2.py, /root/backup2024 and the branch admin/issue42",
        "Primární klíč: user_id2024, Kata kunci: Laravel10",
        "password=password",
        "password: str",
        "postgres://app:${PASSWORD}@db/kiln",
        "ssh://git@example.org:22/kiln and http://localhost:8080/@ana",
        "The password is rotated monthly. Password: rotated by Ana",
        "secret: /run/secrets/kiln PWD=/src/kiln",
        "cache key: 9fceb02d0ae598e9",
        "task-runner-with-a-long-name-v2",
        "Wrap it in `<private>` tags.",
    ],
)
def test_leaves_what_facts_are_made_of(text: str) -> None:
    assert mask(text) == text


@pytest.mark.parametrize("end", [END, BODY])
def test_masks_a_private_key_whole_or_cut_off(end: str) -> None:
    assert mask(f"key:\n{BEGIN}\n{BODY}\n{end}\nport 22") == "key:\n[secret]\n\n\nport 22"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>b\nc</private> d", "a \n d"),
        ("a<PRIVATE>b<private>c</private>d</PRIVATE>e", "ae"),
        ("a<private>b\nc", "a\n"),
    ],
)
def test_removes_private_spans(text: str, expected: str) -> None:
    assert mask(text) == expected


def test_a_colour_code_does_not_hide_a_key() -> None:
    assert redact(f"ghp_\x1b[1m{BODY}\x1b[0m data:image/png;base64,{BODY}") == "[secret] [image]"


@quick
@given(st.text(), st.sampled_from(KEYS), st.text())
def test_no_key_survives_in_any_text(before: str, key: str, after: str) -> None:
    assert key not in mask(f"{before} {key} {after}")


@quick
@given(st.lists(st.sampled_from([BEGIN, END, BODY, "\n", " ", '"', "password=", "<private>", "</private>", "://a:"])))
def test_lines_keep_their_numbers(parts: list[str]) -> None:
    assert mask("".join(parts)).count("\n") == parts.count("\n")


@pytest.mark.parametrize("template", FIT["secret"])
def test_masks_a_labelled_value_once_and_for_all(template: str) -> None:
    masked = mask(template.replace("{X}", "Tr0ub4dor77x").replace("{K}", BODY).replace("{N}", "48291736"))
    assert not any(part in masked for part in ("Tr0u", "r77x", BODY[:4], BODY[-4:], "4829"))
    assert (mask(masked), masked.count("\n")) == (masked, template.count("\n"))


def test_leaves_talk_about_secrets() -> None:
    assert [line for line in FIT["innocent"] if mask(line) != line] == []


def test_no_part_of_a_random_password_survives() -> None:
    chance, alphabet = random.Random(1), string.ascii_letters + string.digits + string.punctuation
    lines = ["PASSWORD=" + "".join(chance.choices(alphabet, k=12)) for _ in range(5_000)]
    assert [line for line in lines if mask(line) != "PASSWORD=[secret]"] == []


@pytest.mark.parametrize(
    "output",
    [
        "| user | password |\n" + "| ana | Tr0ub4dor77x |\n" * 300,
        *(
            "a b\n" * 2_000 + "Password:\nTr0ub4dor77x\n" + "c" * n
            for n in range(TOOL_TAIL_CHARS - 16, TOOL_TAIL_CHARS)
        ),
    ],
    ids=len,
)
def test_an_excerpt_does_not_part_a_value_from_its_label(output: str) -> None:
    assert "r77x" not in excerpt(output)


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("password: ", "supersecret"),
        ("login --password=", "hockey"),
        ("DB_PASSWORD=", "my-dog-rex"),
        ("API_TOKEN=", "abc_def_123"),
        ("DB_PASSWORD_APP_USER=", "Tr0ub4dor77x"),
    ],
)
def test_an_assigned_value_is_masked_though_it_reads_like_words(label, value):
    assert mask(label + value) == f"{label}[secret]"


@pytest.mark.parametrize(("answer", "read_as"), [("Winter2024x", "[secret]"), ("unknown", "unknown")])
def test_a_bare_answer_takes_its_label_from_the_question(tmp_path, answer, read_as):
    said = [("assistant", "What is the password for the staging database?"), ("user", answer)]
    episode = read(tmp_path / "a.jsonl", jsonl(*({"role": role, "content": text} for role, text in said)))
    assert episode.lines[-1].text == read_as


@pytest.mark.parametrize(
    "text",
    [
        "All environments pass (py310–py314, lint)",
        "It breaks if you pass `result$res` to it",
        "All 12 checks pass (chrome120)",
        "Don't pass `df$col1` twice",
    ],
)
def test_the_verb_pass_is_no_label(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *((each, "Summer2024") for each in ("user admin pass %s", "redis pass %s", "the builds pass is %s")),
        ("you pass %s as the password", "Summer2024"),
        ("then you pass %s to it", BODY[:14]),
    ],
)
def test_the_noun_pass_is_a_label_and_what_is_passed_can_be_secret(template, secret):
    assert mask(template % secret) == template % "[secret]"
