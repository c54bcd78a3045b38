"""Logs in other languages are scored through a gloss, and quoted in their own words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consolidator.picking.glossary import gloss
from consolidator.text.language import are_foreign

LOGS = {
    "German": (
        ["Der Export schlägt fehl, weil der Proxy nur Dateien bis 20 MB annimmt."],
        ["Heute habe ich an den Tests weitergearbeitet.", "Alles ist committet und gepusht.", "Morgen geht es weiter."],
    ),
    "French": (
        ["L'export échoue parce que le proxy n'accepte que des fichiers de 20 Mo."],
        ["Aujourd'hui j'ai avancé sur les tests.", "Tout est commité et poussé.", "On continue demain matin."],
    ),
    "Chinese": (
        ["导出失败的原因是代理只接受 20 MB 以内的文件。"],
        ["今天继续写了一些测试。", "代码已经提交并推送。", "明天接着做。"],
    ),
    "Russian": (
        ["Экспорт падает, потому что прокси принимает файлы только до 20 МБ."],
        ["Сегодня поработал над тестами.", "Завтра продолжу."],
    ),
}


@pytest.mark.parametrize(("lasting", "passing"), LOGS.values(), ids=LOGS)
def test_only_what_lasts_is_kept_and_in_its_own_words(cli, ollama, note, lasting, passing):
    note(passing[0], *lasting, *passing[1:])
    cli()
    assert cli.texts("facts") == lasting


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ab jetzt bitte nie mehr ohne Rückfrage auf den Hauptzweig pushen.", "rule"),
        ("Ne pousse jamais sur la branche principale sans me demander.", "rule"),
        ("以后没有我的同意不要推送到主分支。", "rule"),
        ("Der Hauptzweig heißt seit dem Umzug trunk.", "fact"),
    ],
)
def test_a_rule_is_known_as_one(cli, text, kind):
    cli("add", text, "--project", "kiln")
    assert [each["kind"] for each in cli.json("facts")] == [kind]


@pytest.mark.parametrize(
    "line",
    [
        "Η εξαγωγή αποτυγχάνει επειδή ο διακομιστής δέχεται αρχεία μόνο έως 20 MB.",
        "การส่งออกล้มเหลวเพราะพร็อกซีรับไฟล์ได้ไม่เกิน 20 MB",
    ],
)
def test_a_script_that_the_glossary_lacks_is_not_thereby_dull(cli, note, line):
    note(line)
    [statement] = cli.json("episodes")[0]["statements"]
    assert statement["picked"]
    assert "by its form" in statement["reason"]


@pytest.mark.parametrize(
    ("turning", "rest"),
    [
        ("Verworfene Ideen", "## Warenkorb im Speicher\n### Eigene Schicht\n- Der Warenkorb liegt in Redis"),
        ("Won't fix", "## Warenkorb im Speicher\n### Eigene Schicht\n- Der Warenkorb liegt in Redis"),
        ("Myths", "## Warenkorb im Speicher\n### Eigene Schicht\n- Der Warenkorb liegt in Redis"),
        (
            "Verworfen",
            "## Datenbank Umzug\n### Postgres Cluster\n- Der Server läuft auf Port 5433\n- Die Daten liegen auf birch\n"
            "- Sessions in Redis speichern",
        ),
        ("À ne jamais faire", "## Panier en mémoire\n### Couche séparée\n- Mettre le panier dans Redis"),
        ("下一步计划", "## 购物车缓存\n### 独立服务\n- 购物车存放在 Redis 里"),
    ],
)
def test_a_far_heading_that_turns_the_meaning_stays_with_the_quote(cli, ollama, note, picks_all, turning, rest):
    note().write_text(f"# {turning}\n{rest}\n")
    cli()
    assert [fact.startswith(turning) for fact in cli.texts("facts")] == [True] * rest.count("\n- ")
    assert cli.json("recheck")["fallen"] == []


def test_english_among_another_language_is_scored_as_english(cli, note):
    english = "The export was slow because the proxy will not stream a file."
    note(*LOGS["German"][1], english)
    assert [each["text"] for each in cli.json("episodes")[0]["statements"] if each["picked"]] == [english]


def test_a_terse_english_rule_is_not_taken_for_its_neighbours_language():
    assert are_foreign([*LOGS["Chinese"][1], "Don't commit secrets", "Sessions in Redis speichern"])[3:] == [
        False,
        True,
    ]
    assert gloss("Shouldn't läuft") == "Shouldn't runs"


@given(st.text(max_size=80), st.from_regex(r"[a-z]{2,8}(_[a-z]{2,8}|[A-Z][a-z]{2,8})", fullmatch=True))
def test_a_gloss_leaves_a_name_in_code_as_it_is(text, name):
    assert gloss(f"{text} {name}").endswith(name)
