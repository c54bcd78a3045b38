"""Logs in other languages are scored through a gloss, and quoted in their own words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from consolidator.picking.glossary import gloss
from consolidator.text.language import are_foreign
from tests.scripted_ollama import claim_in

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


def shown_beside(cli, ollama, note, early, later):
    note(early, later)
    cli()
    return any(later in prompt for prompt in ollama.prompts("judge") if claim_in(prompt) == early)


@pytest.mark.parametrize(
    ("early", "later"),
    [
        ("Die Sicherung liegt auf der externen Platte.", "Die Sicherung wurde von der Platte auf das NAS verschoben."),
        ("Die Sicherung liegt auf der externen Platte.", "Die Sicherung liegt nicht mehr auf der externen Platte."),
        ("La sauvegarde tourne à minuit.", "La sauvegarde ne tourne plus à minuit."),
        ("El panel usa el puerto 8080.", "El panel usa el puerto 9090, no el 8080."),
        ("Der Shop nutzt Redis für den Cache.", "Redis für den Cache im Shop wurde abgeschaltet."),
        ("Der Shop nutzt npm für die Pakete.", "Der Shop ist für die Pakete auf pnpm umgestiegen."),
        ("La sauvegarde tourne à minuit.", "Finalement la sauvegarde tourne à 3 h."),
        ("El panel usa el puerto 8080 en producción.", "Cambiamos el puerto del panel a 9090."),
        ("Il backup dei dati è sul disco esterno.", "Abbiamo spostato il backup dei dati sul NAS."),
        ("Панель слушает порт 8080.", "Поменяли, панель слушает порт 9090."),
        ("订单服务使用 Redis 做缓存。", "订单服务的缓存已切换到 Valkey。"),
        ("管理画面のポートは8080です。", "管理画面のポートを9090に変更した。"),
        ("Το αντίγραφο τρέχει τη Δευτέρα.", "Τελικά το αντίγραφο τρέχει την Τρίτη."),
    ],
)
def test_the_judge_is_shown_a_later_change_in_any_language(cli, ollama, note, picks_all, early, later):
    assert shown_beside(cli, ollama, note, early, later)


@pytest.mark.parametrize(
    ("early", "later"),
    [
        ("Die Sicherung liegt auf der externen Platte.", "Der Drucker steht auf dem Tisch, und die Tinte ist leer."),
        (
            "La sauvegarde des factures tourne à minuit sur le serveur du bureau.",
            "Le serveur du bureau a un ventilateur bruyant, que le fournisseur viendra regarder.",
        ),
    ],
)
def test_a_line_that_only_shares_some_words_is_not_shown_as_a_change(cli, ollama, note, picks_all, early, later):
    assert not shown_beside(cli, ollama, note, early, later)


@pytest.mark.parametrize(
    "entry",
    [
        "Option 2: the shop keeps carts in Redis. Rejected because the host has too little memory.",
        "Option 2 : la boutique garde les paniers dans Redis. Rejeté car le serveur a trop peu de mémoire.",
        "Der Shop hält die Warenkörbe in Redis. Das wurde verworfen, weil der Server zu wenig Speicher hat.",
    ],
)
def test_a_sentence_is_not_kept_apart_from_the_one_that_turns_it_down(cli, ollama, note, picks_all, entry):
    note(entry)
    cli()
    assert cli.texts("facts") == [entry]


def test_the_start_of_a_lead_in_that_turns_its_meaning_stays_with_the_quote(cli, ollama, note, picks_all):
    lead_in = "Das machen wir nie. Der Import würde dann:"
    note().write_text(f"{lead_in}\n- alle Zeilen ohne ein Datum und ohne einen Preis einfach still überspringen\n")
    cli()
    assert [each.startswith("Das machen wir nie") for each in cli.texts("facts") if "Zeilen" in each] == [True]
