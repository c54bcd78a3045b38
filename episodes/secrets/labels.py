"""The first sign: a credential word, alone or as a part of a name."""

import re
import string
from enum import Enum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from episodes.secrets.values import Look


class Kind(Enum):
    """Each with the least look that makes a value secret: assigned to it, said to be it, and merely near it."""

    PASSWORD = Look.WORD, Look.NUMBER, Look.MIXED
    PIN = Look.NUMBER, Look.NUMBER, Look.RANDOM
    KEY = Look.HASH, Look.HASH, Look.RANDOM
    HINT = Look.HASH, Look.HASH, None  # a word with other everyday meanings

    def __init__(self, assigned: Look, said: Look, near: Look | None) -> None:
        self.assigned, self.said, self.near = assigned, said, near


class Label(NamedTuple):
    start: int
    end: int
    kind: Kind


_CODES = ("recovery", "backup", "access", "door", "verification", "security", "unlock", "alarm", "2fa")
# Each pattern runs only once the literal before it has been found in a word.
_WORDS = tuple(
    (literal, re.compile(pattern), kind)
    for kind, patterns in {
        Kind.PASSWORD: {
            "pass": r"pass(?:w(?:or[dt]|d|rd)|.?phrase|code|ord|e(?<=de.passe))s?",
            "pw": "pwd?",
            "psk": "psk",
            "mdp": "mdp",
            "wort": "wort(?<=kennwort)",
            "woord": "woord(?<=wachtwoord)",
            "contrase": "contrase.a",
            "senha": "senha",
            "parola": "parola",
            "salasana": "salasana",
            "sandi": "kata sandi",
            "heslo": "heslo",
            "identified": "identified (?:with [a-z0-9_]{1,40} )?by",
            "securestring": "securestring",
        },
        Kind.PIN: {
            "pin": "pin",
            "otp": "otp",
            "code": " code(?:" + "|".join(f"(?<={each} code)" for each in _CODES) + ")s?",
        },
        Kind.KEY: {
            "secret": "secret(?!ar)s?",
            "cred": "cred(?:ential)?s?(?![a-z])",
            "bearer": "bearer",
            # "API key" in more languages. A dot stands for a letter with a mark.
            "api": "api[ -](?:kl..(?![a-z])|n.(?:kkel|gle)|nyckel|sleutel|avain|anahtar.)"
            "|(?:chave|chiave|klucz|kunci|kh.a) (?:d[ae] )?api",
            "pat": "_pat(?![a-z])",
        },
        Kind.HINT: {
            "pass": "pass",
            "auth": "auth(?:orization)?",
            "log": "log(?:in|ged.in|.in)",
            "sign": "sign(?:ed)?[ -]in",
            "cookie": "cookies?",
            "sess": "sess(?:id|ionid(?<=jsessionid))",
            "clave": "clave",
            "wi": "wi-?fi",
            "salt": "salt",
        },
    }.items()
    for literal, pattern in patterns.items()
)
_LITERALS = {"key", "token", *(literal for literal, _, _ in _WORDS)}
_LETTERS = bytes(byte if chr(byte) in string.ascii_lowercase else ord(" ") for byte in range(256))
_SHORT = re.compile(
    r"pwd?|psk|mdp|pin|otp|salt|pass|auth|log.*|keys?|clave|parola|senha"
)  # only as a whole part of a name
# Code and prose are full of these two. They count where a sign follows them, or where something odd is near.
_COMMON = {"token(?!i[sz])s?": Kind.KEY, "keys?": Kind.HINT}
_SIGN = (
    r"(?=[\w-]{0,40}+(?:\.\w{1,40}+){0,4}+(?:[*`\]\\]{0,2} ?[:=>?|\t\n\"']|,\S|  "
    r"| [^ \n]{0,16}[a-z]{3}\d| (?:for|is|was|to) [^\n]{0,50}[a-z]{3}\d))"
)
_COMMON_WORDS = tuple((re.compile(word), re.compile(word + _SIGN), kind) for word, kind in _COMMON.items())
_CLASSES = bytes.maketrans(
    (string.ascii_lowercase + string.ascii_uppercase + string.digits).encode(), b"a" * 26 + b"A" * 26 + b"0" * 10
)
_ODD = (re.compile(rb"0[aA][^ \n]"), re.compile(rb"A(?<=[aA]A)(?:a?[A0])"))
_NEAR = 150
_OTHER_SCRIPTS = re.compile(
    "(?P<password>[Пп]арол[а-яё]{1,3}|ПАРОЛЬ|密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호"
    "|[şŞ]ifre|[Hh]asło|[Ll]ösenord|[Mm]ật khẩu|पासवर्ड"
    "|كلمة (?:المرور|السر)|סיסמה|[Κκ]ωδικός|รหัสผ่าน)"
    "|[Тт]окен[а-я]{0,2}|[Кк]люч[а-я]{0,2}|[Сс]екрет|密钥|秘钥|密鑰|金鑰|令牌|トークン|キー"
    "|シークレット|토큰|키|[Ss]chlüssel|[Cc]lé|[Cc]lef"
)
_STARTS_OTHER_WORD = re.compile("[şŞậüéłö\u0370-\u1fff\u3040-\ud7ff]")
_GLUED_PREFIX = re.compile(
    r"(?:api|db|user|admin|root|store|key|bind|app|access|secret|smtp|ssh|auth|php|j|pg|new|require|master)\Z"
)
_SECRET_KEY = re.compile(
    r"(?:api|access|secret|private|signing|encryption|licen[sc]e|master|account|auth|app|client|admin|deploy|service"
    r"|recovery|shared|subscription|session|product|activation)[ _.-]?\Z"
)
_NO_SECRET = re.compile(
    r"(?:(?:cache|primary|foreign|sort|partition|public|pub|idempotency|object|row|hash|map|dict|lookup|unique|redis|s3"
    r"|routing|shard|dedupe?|index|host|gpg|pgp|project|issue|storage|translation|lock)[ _.-]?key"
    r"|(?:page|next|continuation|max|min|num|input|output|total|eos|bos|pad|stop|design"
    r"|cancellation|sync)[ _.-]?token)s?\Z"
)
# What stands before the verb: its subject, or a word that only a verb follows. "redis pass" shows that an s is no sign.
_BEFORE_A_VERB = re.compile(
    r"\b(?:i|you|we|they|to|can|cannot|could|may|might|must|should|will|would|not|never|always|also|just|please|still"
    r"|now|all|both|(?:test|check|spec|suite|build|job|case|run|env|environment|linter|hook|caller)s"
    r"|\w+(?:n['’]t|['’]ll)) \Z"
)
_AFTER_THE_NOUN = re.compile(r"[\w.=-]| ?=| (?:is|was|for)\b")


def labels_in(text: str, lowered: str) -> list[Label]:
    words = lowered.encode().translate(_LETTERS).split()
    present = set(chain.from_iterable(map(_literals_in, words)))
    labels: list[Label] = []
    if not present.issubset(("key", "token")):
        for literal, pattern, kind in _WORDS:
            if literal in present:
                labels += (Label(*word.span(), kind) for word in pattern.finditer(lowered))
    if "key" in present or "token" in present:
        labels += _common_words(text, lowered)
    if not labels and text.isascii():
        return labels
    labels = [label for label in labels if _is_whole_part(text, lowered, label.start, label.end)]
    if not text.isascii() and _STARTS_OTHER_WORD.search(text):
        for word in _OTHER_SCRIPTS.finditer(text):
            labels.append(Label(*word.span(), Kind.PASSWORD if word["password"] else Kind.KEY))
    return sorted(labels, key=lambda label: (label.start, label.end))


def kind_in_place(text: str, label: Label) -> Kind | None:
    """The word before can change what a label means: an API key is a secret, and a cache key is none."""
    word = text[label.start : label.end].lower()
    before = text[max(label.start - 16, 0) : label.start].lower()
    if _NO_SECRET.search(before + word) or (word == "secret" and before.endswith("[")):
        return None
    if word.startswith("key") and _SECRET_KEY.search(before):
        return Kind.KEY
    is_in_a_name = before[-1:].isalpha() or before.endswith(("_", "-", "."))
    return Kind.PASSWORD if word == "pass" and (is_in_a_name or text.startswith("=", label.end)) else label.kind


def is_the_verb_pass(text: str, label: Label) -> bool:
    if text[label.start : label.end] != "pass" or _AFTER_THE_NOUN.match(text, label.end):
        return False
    return bool(_BEFORE_A_VERB.search(text[max(label.start - 20, 0) : label.start].lower()))


@lru_cache(maxsize=20_000)
def _literals_in(word: bytes) -> tuple[str, ...]:
    """Words repeat, so looking them up is faster than searching the text for each literal."""
    return tuple(filter(word.decode().__contains__, _LITERALS))


def _common_words(text: str, lowered: str) -> set[Label]:
    labels = {Label(*word.span(), kind) for _, signed, kind in _COMMON_WORDS for word in signed.finditer(lowered)}
    classes = text.encode("ascii", "replace").translate(_CLASSES)
    for pattern in _ODD:
        done = 0
        while odd := pattern.search(classes, done):
            done = odd.end() + _NEAR
            for plain, _, kind in _COMMON_WORDS:
                words = plain.finditer(lowered, max(odd.start() - _NEAR, 0), done + _NEAR)
                labels.update(Label(*word.span(), kind) for word in words)
    return labels


def _is_whole_part(text: str, lowered: str, start: int, end: int) -> bool:
    if not _SHORT.fullmatch(lowered, start, end):
        return True
    after = text[end : end + 1]
    if after.isascii() and after.isalpha() and not (after.isupper() and text[end - 1].islower()):
        return False
    if not lowered[start - 1 : start].isalpha() or (text[start].isupper() and text[start - 1].islower()):
        return True
    return bool(_GLUED_PREFIX.search(lowered, max(start - 8, 0), start))
