"""How German and French spell units, numbers and months, with the commonest of their neighbours' words."""

from consolidator.text.tokens.units import by_spelling

UNITS = by_spelling(
    "ms millisekunde millisekunden milliseconde millisecondes,"
    "s sekunde sekunden sek seconde secondes segundo segundos secondi seconden,"
    "min minuten minütig minütige minütigen minuto minutos minuti,"
    "h stunde stunden std stündig stündige stündigen heure heures hora horas,"
    "d tag tage tagen tages tägig tägige tägigen jour jours día días dia dias giorno giorni dagen,"
    "wk woche wochen wöchig wöchige wöchigen semaine semaines semana semanas settimane weken,"
    "mo monat monate monaten monats monatig monatige monatigen mois mes mês meses mesi maanden,"
    "yr jahr jahre jahren jahres jährig jährige jährigen an ans année années año años ano anos anni jaar,"
    "% prozent pourcent, byte octet octets, kb kilooctets, mb mégaoctet mégaoctets, gb gigaoctet gigaoctets,"
    "tb téraoctet téraoctets, chf franken francs, gbp pfund, cent centime centimes, deg grad degré degrés,"
    "metre metern mètre mètres, km kilometern kilomètre kilomètres, g gramm gramme grammes, kg kilogramm,"
    "litre litern, x mal fois"
)
UNITS["pour cent"] = "%"
OCTETS = {"Ko": "KB", "ko": "KB", "Mo": "MB", "Go": "GB", "To": "TB", "Kio": "KiB", "Mio": "MiB", "Gio": "GiB"}
MULTIPLIERS = by_spelling(
    "thousand tausend tsd mille, million millionen millions mio, billion milliarde milliarden mrd milliard milliards"
)
PERIOD_ADVERBS = {"stündlich": "h", "täglich": "d", "wöchentlich": "wk", "monatlich": "mo", "jährlich": "yr"}
IDIOMS = {"halbe stunde": "30 min", "halben stunde": "30 min", "demi-heure": "30 min", "doppelt": "2 x"}
# In English text these mean something else.
ALSO_ENGLISH = {"tag", "an", "mal", "grad", "dia", "octet", "octets", "elf", "sept", "seize", "six", "cent", "mars"}

_GERMAN_DIGITS = dict(enumerate(["ein", "zwei", "drei", "vier", "fünf", "sechs", "sieben", "acht", "neun"], 1))
_GERMAN_TEENS = "zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn"
_GERMAN_TENS = "zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig"
_FRENCH_SMALL = "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
_FRENCH_TENS = {"vingt": 20, "trente": 30, "quarante": 40, "cinquante": 50, "soixante": 60, "quatre-vingt": 80}


def _german_numbers() -> dict[str, int]:
    numbers = {word: n for n, word in _GERMAN_DIGITS.items()}
    numbers |= {word: n for n, word in enumerate(_GERMAN_TEENS.split(), 10)}
    for tens, word in enumerate(_GERMAN_TENS.split(), 2):
        numbers |= {word: 10 * tens} | {f"{digit}und{word}": 10 * tens + n for n, digit in _GERMAN_DIGITS.items()}
    return numbers | {"eins": 1}


def _french_numbers() -> dict[str, int]:
    small = dict(enumerate([*_FRENCH_SMALL.split(), "dix-sept", "dix-huit", "dix-neuf"], 1))
    numbers = {word: n for n, word in small.items()} | _FRENCH_TENS | {"quatre-vingts": 80}
    for word, tens in _FRENCH_TENS.items():
        for n in range(1, 20 if tens >= 60 else 10):
            numbers |= {word + joint + small[n]: tens + n for joint in ("-", *(("-et-", " et ") * (n % 10 == 1)))}
    return numbers


BELOW_A_HUNDRED = _german_numbers() | _french_numbers()
ONLY_VOUCH = {"neuf"}  # also "new"
MONTHS = {
    spelling: int(number)
    for spelling, number in by_spelling(
        "1 januar jänner jan janvier janv enero, 2 februar feb février fevrier févr febrero,"
        "3 märz maerz mär mrz mars marzo, 4 april apr avril avr abril, 5 mai mayo, 6 juni jun juin junio,"
        "7 juli jul juillet juil julio, 8 august aug août aout agosto, 9 september sep sept septembre septiembre,"
        "10 oktober okt octobre oct octubre, 11 november nov novembre noviembre,"
        "12 dezember dez décembre decembre déc diciembre"
    ).items()
    if spelling != number
}
