"""The models and servers that people really have: each works, or a message names the cause."""

import math
import os
import ssl
import subprocess
import tomllib
from contextlib import closing

import pytest

from consolidator.base import hosts
from consolidator.base.model_catalog import DEFAULT_MODEL, TEST_MODEL
from consolidator.base.paths import config_file
from tests.scripted_ollama import MODEL, ScriptedOllama, finished

PORT = "The API listens on port 8410."
THINKS = "this model always thinks first"
THOUGHTS = {
    "opened by the template": finished("Okay, the user wants", done_reason="length"),
    "tagged": finished("<think>\nOkay", done_reason="length"),
    "in a field of its own": finished("", thinking="We need to", done_reason="length"),
}


def always(ollama, reply, status=200):
    ollama.fault = lambda http, stage, request: http.reply(reply, status)


def saved_model():
    return tomllib.loads(config_file().read_text()).get("model") if config_file().exists() else None


def test_init_tries_both_roles_in_five_calls(cli, ollama):
    assert cli("init").stderr == ""
    assert [stage for stage, _ in ollama.requests] == ["writer-probe", *["judge-probe"] * 4]
    assert saved_model() == MODEL


@pytest.mark.parametrize("thought", THOUGHTS)
def test_init_and_a_night_name_a_model_that_always_thinks(cli, ollama, note, thought):
    note(PORT)
    if thought == "opened by the template":
        ollama.capabilities.append("thinking")
    always(ollama, THOUGHTS[thought])
    [message] = cli.errors("init", status=1)
    assert THINKS in message
    assert f"init --model {DEFAULT_MODEL}" in message
    assert saved_model() is None
    assert any(THINKS in message for message in cli.errors(status=1))


def test_a_model_that_finishes_its_thought_can_write_but_not_judge(cli, ollama):
    ollama.capabilities.append("thinking")

    def think(http, stage, request):
        if stage == "writer-probe":
            return http.reply(finished("Okay, so.\n</think>\n\n" + ollama.answer(stage, request)["response"]))
        return http.reply(finished("Okay", done_reason="length"))

    ollama.fault = think
    assert f"as judge failed its trial. {MODEL} gave no answer: {THINKS}" in cli.errors("init", status=1)[0]


def test_one_long_reply_of_a_model_that_can_stop_thinking_is_not_taken_for_thought(cli, ollama, note):
    note(PORT)
    ollama.capabilities.append("thinking")
    ollama.fault = lambda http, stage, request: stage == "writer" and http.reply(finished("The", done_reason="length"))
    cli()
    assert "ran on" in cli("drops").stdout


@pytest.mark.parametrize(
    ("reply", "status", "cause"),
    [(finished(""), 200, "was empty"), ({"error": "does not support generate"}, 400, "does not support generate")],
)
def test_init_refuses_a_model_that_cannot_answer(cli, ollama, reply, status, cause):
    always(ollama, reply, status)
    assert cause in cli.errors("init", status=1)[0]
    assert saved_model() is None


@pytest.mark.parametrize(("reply", "cause"), [(THOUGHTS["tagged"], THINKS), (finished("Yes"), "kept the false claim")])
def test_init_only_warns_of_a_model_that_is_saved_already(cli, ollama, configure, reply, cause):
    configure(f"model = '{MODEL}'\n")
    always(ollama, reply)
    assert cause in cli("init").stderr


@pytest.mark.parametrize("reply", [finished("Yes"), finished("The the", done_reason="length")])
def test_init_refuses_a_model_that_fails_in_both_roles(cli, ollama, reply):
    always(ollama, reply)
    said = cli("init", status=1).stderr
    assert "as writer failed its trial" in said
    assert "as judge failed its trial" in said
    assert f"init --model {DEFAULT_MODEL}`. {MODEL} was not saved." in said
    assert not config_file().exists()


def test_init_saves_the_model_for_tests_however_it_answers(cli, ollama):
    ollama.digests[TEST_MODEL] = "b2" * 32
    always(ollama, finished("Yes"))
    assert "as judge failed its trial" in cli("init", "--model", TEST_MODEL).stderr
    assert saved_model() == TEST_MODEL


@pytest.mark.parametrize("role", ["writer", "judge"])
def test_a_script_is_only_warned_of_a_model_that_fails_in_one_role(cli, ollama, role):
    ollama.fault = lambda http, stage, request: stage == f"{role}-probe" and http.reply(finished("Yes"))
    assert f"as {role} failed its trial" in cli("init").stderr
    assert saved_model() == MODEL


@pytest.mark.parametrize(("typed", "status", "saved"), [(b"\n", 1, None), (b"y\n", 0, MODEL)])
def test_a_person_is_asked_about_a_model_that_fails_in_one_role(cli, ollama, typed, status, saved):
    ollama.fault = lambda http, stage, request: stage == "judge-probe" and http.reply(finished("Yes"))
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n" + typed)  # no folder of notes
    process = cli.start("init", stdin=terminal)
    said, _ = process.communicate(timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert "Save it all the same?" in said
    assert (process.returncode, saved_model()) == (status, saved)


def test_init_sends_nothing_to_a_cloud_model(cli, ollama):
    ollama.remote_hosts[MODEL] = "https://cloud.example"
    assert "allow_remote" in cli("init").stderr
    assert ollama.requests == []


def test_a_server_without_logprobs_draws_a_warning(cli, ollama, note):
    note(PORT)
    ollama.logprobs = False
    assert "51% sure" in cli("init").stderr
    [judge] = [probe for probe in cli.json("health")["probes"] if probe["name"].startswith("judge")]
    assert (judge["status"], "no logprobs" in judge["detail"]) == ("warn", True)


@pytest.mark.parametrize(("first", "second", "warns"), [(20, 19, True), (20, 1, False), (0.04, 0.03, False)])
def test_a_server_that_reuses_no_prefix_draws_a_warning(cli, ollama, first, second, warns):
    seconds = iter([1, 1, 1, first, second])
    ollama.fault = lambda http, stage, request: http.reply(
        ollama.answer(stage, request) | {"prompt_eval_duration": int(next(seconds) * 1e9)}
    )
    assert ("took 19.0 s to read it again" in (warnings := cli("init").stderr)) == warns == bool(warnings)


@pytest.mark.parametrize("wrapping", ["```\n{}\n```", "```text\n{}\n```\n", "<think>\nWell.\n</think>\n\n{}"])
def test_a_wrapped_sentence_is_unwrapped(cli, ollama, note, wrapping):
    note(PORT)
    ollama.write = wrapping.format
    cli()
    assert cli.texts("facts") == [PORT]


@pytest.mark.parametrize("opener", ["**", "\n", "```"])
def test_a_judge_that_opens_with_a_mark_is_scored_at_its_first_word(cli, ollama, note, opener):
    unsure = "The upload limit is 25MB."
    note(PORT, unsure)
    ollama.judge = lambda claim, model: 0.99 if claim == PORT else 0.1
    mark = {"token": opener, "logprob": math.log(0.99)}

    def marked(http, stage, request):
        if not request.get("logprobs"):
            return False
        tokens = [mark | {"top_logprobs": [mark]}, *ollama.answer(stage, request)["logprobs"]]
        tokens = tokens[: request["options"]["num_predict"]]
        return http.reply(finished("".join(each["token"] for each in tokens), logprobs=tokens, done_reason="length"))

    ollama.fault = marked
    assert [each["verdict"] for each in cli.json()["candidates"]] == ["keep", "review"]


def test_no_call_has_a_format_or_a_penalty_or_may_be_cut(cli, ollama, note):
    note(PORT)
    cli()
    assert ollama.requests
    for _, request in ollama.requests:
        assert "format" not in request
        assert (request["truncate"], request["shift"], request["think"]) == (False, False, False)
        penalties = [request["options"][f"{kind}_penalty"] for kind in ("repeat", "presence", "frequency")]
        assert penalties == [1, 0, 0]


def test_a_newer_ollamas_full_context_fails_one_window_only(cli, ollama, note, picks_all):
    note(PORT, *(f"Filler number {n} is about something else entirely." for n in range(90)), "The office is in Ghent.")
    error = '{"error":{"code":400,"message":"request (5000 tokens) exceeds the available context size (4096 tokens)"}}'
    ollama.fault = lambda http, stage, request: PORT in request["prompt"] and http.reply({"error": error}, 400)
    assert "Raise `context_tokens`" in cli.errors(status=1)[0]
    assert "The office is in Ghent." in cli.texts("facts", "Ghent")


def test_a_reply_that_trickles_times_out(cli, ollama, note, monkeypatch):
    def trickle(http, stage, request):
        http.send_response(200)
        http.end_headers()
        for _ in range(100):
            http.wfile.write(b" ")
            ollama.closing.wait(0.05)
        return True

    monkeypatch.setenv("CONSOLIDATE_CALL_SECONDS", "0.5")
    ollama.fault = trickle
    assert "timed out after 0.5 s" in cli("init").stderr


def test_a_name_with_its_registry_is_found(cli, ollama, note):
    note(PORT)
    cli("--model", f"registry.ollama.ai/library/{MODEL}")
    assert cli.texts("facts") == [PORT]


def test_a_private_certificate_authority(cli, note, monkeypatch, tmp_path):
    note(PORT)
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with closing(ScriptedOllama(tls)) as ollama:
        monkeypatch.setenv("OLLAMA_HOST", ollama.url)
        assert "SSL_CERT_FILE" in cli.errors("init", "--model", MODEL, status=1)[0]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        cli("init", "--model", MODEL)
        cli()
    assert cli.texts("facts") == [PORT]


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("::", "http://[::]:11434"),
        ("[::1]:5", "http://[::1]:5"),
        (":5", "http://127.0.0.1:5"),
        ("localhost", "http://localhost:11434"),
        ("http://localhost", "http://localhost:80"),
        ("https://localhost/ollama/", "https://localhost:443/ollama"),
    ],
)
def test_an_address_means_what_it_does_to_ollama(address, url):
    assert (hosts.url(address), hosts.is_local(address)) == (url, True)


def test_a_bare_ipv6_address_does_not_stop_the_program(cli):
    process = cli.start("init", "--help", env=os.environ | {"OLLAMA_HOST": "::"})
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
