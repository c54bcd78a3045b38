"""The names of months and weekdays in the languages that a note's dates may be written in."""

_ENGLISH = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_LANGUAGES = (
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
_FOREIGN = {name: n for names in _LANGUAGES for n, name in enumerate(names.split(), 1)}
_STARTS = {(name[:length], n) for name, n in _FOREIGN.items() for length in (3, 4, 5)}
_SHORT = {start: n for start, n in sorted(_STARTS) if start != "jui"}  # juin or juillet

FOREIGN_MONTH = "|".join(_FOREIGN)
SHORT_FOREIGN_MONTH = "|".join(_SHORT)
FOREIGN_WEEKDAY = (
    r"\b(?:(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche"
    r"|lunes|martes|miércoles|jueves|viernes|sábado|domingo|(?:segunda|terça|quarta|quinta|sexta)(?:-feira)?"
    r"|(?:lune|marte|mercole|giove|vener)dì|sabato|domenica|(?:maan|dins|woens|donder|vrij|zater|zon)dag"
    r"|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье)"
)


def weekday_number(weekday: str) -> int | None:
    """Monday is 0. Only English names have one."""
    return next((n for n, name in enumerate(_WEEKDAYS) if weekday.lower().startswith(name)), None)


def month_number(month: str) -> int:
    name = month.upper().casefold().rstrip(".")
    return int(name) if name.isdigit() else _FOREIGN.get(name) or _SHORT.get(name) or _ENGLISH.index(name[:3]) + 1
