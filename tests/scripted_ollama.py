"""An HTTP server that speaks Ollama's protocol and says what a test tells it to."""

import json
import math
import re
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from consolidator.llm import prompts
from consolidator.llm.project_question import WHICH
from consolidator.verify.decoys import decoys, pair_decoys, quote_decoys
from healthchecks.checks import JUDGE_CANARY
from healthchecks.writer import CANARY

MODEL = "scripted:3b"
DECOYS = {case.claim: case for case in decoys() + quote_decoys()}
PAIR_DECOYS = pair_decoys()
QUESTIONING = {prompts.QUESTION_SYSTEM: "question", prompts.ANSWERS_SYSTEM: "answer"}
CHANGE = re.compile(r"\b(?:now|no longer|moved|raised|switched|changed)\b")


def fields(template, prompt, *, lines=False):
    """What was filled into a template, or None if the prompt does not hold it. A field is one line, or `lines`."""
    anything = "(?s:.*?)" if lines else ".*"
    parts = string.Formatter().parse(template)
    pattern = "".join(re.escape(words) + (f"(?P<{name}>{anything})" if name else "") for words, name, *_ in parts)
    found = re.search(pattern, prompt)
    return found and found.groupdict()


def claim_in(prompt):
    """The sentence that a judge is asked about. A quote is its log's first line."""
    if prompt.endswith(prompts.HOLDS):
        return log_lines(prompt)[0]
    return (fields(prompts.JUDGE, prompt) or {}).get("claim")


def facts_in(prompt):
    found = prompt.count("\n") == 1 and fields(prompts.COMPARE, prompt)
    return found and (found["older"], found["newer"])


def tells_of_a_change(older, newer):
    """What the judge makes of two facts, unless a test says otherwise."""
    has_its_subject = older.split()[:2] == newer.split()[:2]
    return 0.99 if has_its_subject and older not in newer and CHANGE.search(f"{older} {newer}") else 0.01


def answer_if_related(older, newer):
    has_other_numbers = re.findall(r"\d+|\w\.\w+", older) != re.findall(r"\d+|\w\.\w+", newer)
    return "Changed" if has_other_numbers or CHANGE.search(f"{older} {newer}") else "Same"


def log_lines(prompt):
    log = fields(prompts.LOG, prompt, lines=True)["lines"]
    return [re.sub(r"^(?:(?:user|assistant|tool): )?(?:- )?", "", line) for line in log.split("\n")]


def finished(text, **changes):
    reply = {"response": text, "done": True, "done_reason": "stop", "prompt_eval_count": 90, "eval_count": 9}
    return reply | changes


class ScriptedOllama:
    def __init__(self, tls=None):
        self.digests = {MODEL: "a1" * 32}
        self.remote_hosts = {}
        self.version = "0.24.0"
        self.write = lambda statement: statement  # -> its restatement
        self.judge = lambda claim, model: 0.99  # -> P(yes)
        self.judge_decoy = lambda case, model: 0.99 if case.supported else 0.01
        self.is_about = lambda statement, phrase: 0.01  # -> P(yes)
        self.compare = tells_of_a_change  # (older, newer) -> P(they are about one thing)
        self.related_as = answer_if_related  # (older, newer) -> "Same" or "Changed"
        self.compare_decoy = lambda answer: answer  # the right answer -> the one that it gives
        self.question_of = lambda older: "What of it?"
        self.answers = lambda question, newer: 0.01  # -> P(yes)
        self.which_project = lambda statement, names: "none"
        self.fault = None  # (handler, stage, request) -> True when it has answered
        self.refusals_while_booting = 0
        self.logprobs = True
        self.capabilities = ["completion"]
        self.requests = []
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.script = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def restates(self, sentences):
        """Has the writer give these sentences for these statements, and copy all others."""
        self.write = lambda statement: sentences.get(statement, statement)

    def prompts(self, stage=None):
        return [request["prompt"] for each, request in self.requests if stage in (None, each)]

    def stage(self, request):
        prompt = request["prompt"]
        if fields(CANARY, prompt):
            return "writer-probe"
        if fields(WHICH, prompt):
            return "project"
        if fields(JUDGE_CANARY, prompt):
            return "judge-probe"
        if request["system"] in QUESTIONING:
            return QUESTIONING[request["system"]]
        if pair := facts_in(prompt):
            return "pair-decoy" if pair in PAIR_DECOYS else "reconcile"
        if claim := claim_in(prompt):
            return "decoy" if claim in DECOYS else "judge"
        return "steering" if fields(prompts.TOPIC, prompt) else "writer"

    def answer(self, stage, request):
        prompt = request["prompt"]
        if stage == "writer":
            return finished(self.write(log_lines(prompt)[-1]))
        if stage in ("reconcile", "question", "answer", "pair-decoy"):
            return self._about_two_facts(stage, prompt)
        if stage == "project":
            return finished(self.which_project(log_lines(prompt)[-1], fields(WHICH, prompt)["names"].split(", ")))
        if stage == "writer-probe":
            return finished(log_lines(prompt)[-1])
        if stage == "judge-probe":
            return self.vote(0.99 if claim_in(prompt) in log_lines(prompt) else 0.01)
        if stage == "steering":
            return self.vote(self.is_about(log_lines(prompt)[-1], fields(prompts.TOPIC, prompt)["phrase"]))
        if stage == "decoy":
            return self.vote(self.judge_decoy(DECOYS[claim_in(prompt)], request["model"]))
        return self.vote(self.judge(claim_in(prompt), request["model"]))

    def _about_two_facts(self, stage, prompt):
        if stage == "question":
            return finished(self.question_of(fields(prompts.QUESTION, prompt)["older"]))
        if stage == "answer":
            return self.vote(self.answers(**fields(prompts.ANSWERS, prompt)))
        if stage == "pair-decoy":
            return self.vote(0.99, self.compare_decoy(PAIR_DECOYS[facts_in(prompt)]).title(), "Different")
        return self.vote(self.compare(*facts_in(prompt)), self.related_as(*facts_in(prompt)), "Different")

    def vote(self, p_yes, yes="Yes", no="No"):
        choices = [{"token": word, "logprob": math.log(max(p, 1e-9))} for word, p in ((yes, p_yes), (no, 1 - p_yes))]
        best = max(choices, key=lambda choice: choice["logprob"])
        return finished(best["token"], logprobs=[best | {"top_logprobs": choices}] if self.logprobs else None)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        script = self.server.script
        if script.refusals_while_booting:
            script.refusals_while_booting -= 1
            return
        models = [
            {"name": name, "model": name, "digest": digest, "remote_host": script.remote_hosts.get(name, "")}
            for name, digest in script.digests.items()
        ]
        self.reply({"version": script.version} if self.path == "/api/version" else {"models": models})

    def do_POST(self):
        script = self.server.script
        if not (body := self.rfile.read(int(self.headers["Content-Length"]))):
            raise ConnectionResetError
        request = json.loads(body)
        if request["model"].removeprefix("registry.ollama.ai/library/") not in script.digests:
            self.reply({"error": f"model '{request['model']}' not found"}, 404)
        elif self.path == "/api/show":
            self.reply({"model_info": {}, "capabilities": script.capabilities})
        else:
            stage = script.stage(request)
            script.requests.append((stage, request))
            if not (script.fault and script.fault(self, stage, request)):
                self.reply(script.answer(stage, request))

    def reply(self, body, status=200):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        return True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True  # tests kill clients on purpose

    def log_message(self, *_):
        """Keeps test output quiet."""
