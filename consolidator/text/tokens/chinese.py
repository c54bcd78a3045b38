"""Numerals, measure words and dates in Chinese, and in Japanese where it writes them alike."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from consolidator.text.tokens import dates
from consolidator.text.tokens.foreign_numbers import respelled
from consolidator.text.tokens.quantities import any_of
from consolidator.text.tokens.token import Token, token, widened
from consolidator.text.tokens.units import PERIODS, by_spelling

_DIGITS = str.maketrans("零〇一二两兩三四五六七八九", "0012223456789")
_SIZES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_UNITS = by_spelling(
    "ms 毫秒, s 秒 秒钟 秒鐘 秒間, min 分 分钟 分鐘 分間, h 小时 小時 个小时 個小時 時間, d 天 日 日間,"
    "wk 周 週 星期 个星期 個星期 週間, mo 个月 個月 ヶ月 か月, yr 年 年間, cny 元 块 块钱 人民币, usd 美元 美金 ドル,"
    "eur 欧元 歐元, gbp 英镑, jpy 日元 円, x 倍, deg 度, metre 米, km 公里 千米, cm 厘米, mm 毫米, g 克,"
    "kg 公斤 千克, litre 升, byte 字节"
)
_PERIODS = {"月": "mo", **_UNITS}  # after a number, 月 is a month of the year
_NOT_UNITS = "分[支配区析布享类片页别发]|日[志期常本]|周[期边]|元[数素]|天气|升级|克隆"  # words that start like one
_COUNTERS = "个個台名位人次条條张張份件项項种種层層页頁行核家套组組批轮遍节"
_NUMERALS = "零〇一二两兩三四五六七八九十"
_SMALL = rf"(?:\d{{1,2}}|[{_NUMERALS}]{{1,3}})"
_FIGURE = r"(?:\d{1,3}(?:,\d{3}){1,8}|\d{1,30})(?:\.\d{1,30})?"
_ANY_SIZE = "".join(_SIZES)
_VALUE = re.compile(
    rf"""(?<![A-Za-z\d._/:@几幾数數{_NUMERALS}{_ANY_SIZE}])(?<![A-Za-z]-)(?<!-\d-)(?<!-\d\d-)
    (?: (?:(?P<year>\d{{4}}|[{_NUMERALS}]{{4}})\ ?年\ ?)?(?P<month>{_SMALL})\ ?月(?:\ ?(?P<day>{_SMALL})\ ?[日号號])?
      | (?P<half>上午|早上|凌晨|下午|晚上)?(?P<hour>(?(half){_SMALL}|\d{{1,2}}))\ ?[点點時](?!間)
        (?:(?P<past>半)|(?P<minute>{_SMALL})分?)?
      | (?P<rate>每[个個]?(?P<period>秒|分钟|小时|天|日|周|月|年)\ ?)?(?P<percent>百分之)?
        (?P<sign>(?<![A-Za-z\d%)-])-|[$€£¥])?
        (?P<number>(?:{_FIGURE}\ ?[{_ANY_SIZE}]{{1,2}}(?![米克])){{1,4}}\d{{0,4}}|{_FIGURE}
            |[{_NUMERALS}百千](?:(?!千[米克])[{_NUMERALS}{_ANY_SIZE}]){{0,20}}(?:点[{_NUMERALS}]{{1,4}}[万亿]?)?)
        (?:\ ?多?(?:(?!{_NOT_UNITS})(?P<unit>{any_of(_UNITS)})|(?P<counter>[{_COUNTERS}])))?
        (?:(?<=[个個])半(?P<and_a_half>小时|小時|月))? )""",
    re.VERBOSE,
)
_PART = re.compile(rf"[\d.]+|[{_ANY_SIZE}]")
_ONE = re.compile(rf"一[{_COUNTERS}]")
_HALF_AN_HOUR = re.compile(rf"(?<![\d{_NUMERALS}][个個])半个?小时")
_EVERY = re.compile(rf"每({any_of(_UNITS)})")


def tokens_in(text: str, written_on: date | None) -> Iterator[Token]:
    for match in _VALUE.finditer(text):
        found = _date(match, written_on) if match["month"] else _time(match) if match["hour"] else _quantity(match)
        if found:
            yield found


def implied(text: str) -> set[str]:
    """一个 is mostly "a", so it vouches for 1 and is no token."""
    offers = {f"1 {_UNITS[unit]}" for unit in _EVERY.findall(text)}
    return offers | ({"1"} if _ONE.search(text) else set()) | ({"30 min"} if _HALF_AN_HOUR.search(text) else set())


def _value(written: str) -> Decimal:
    parts = _PART.findall(re.sub("[, ]", "", written).replace("点", ".").translate(_DIGITS))
    total = group = last = Decimal(0)
    for part in parts:
        if part not in _SIZES:
            last = Decimal(part) if re.fullmatch(r"\d+(?:\.\d+)?", part) else Decimal(0)
        elif (size := _SIZES[part]) < 10**4:
            group, last = group + (last or 1) * size, Decimal(0)
        else:
            total = (total + group + last) * size if total < size else total + (group + last) * size
            group = last = Decimal(0)
    if len(parts) > 1 and len(parts[-1]) == 1 and parts[-2] in _SIZES:
        last *= _SIZES[parts[-2]] // 10  # 一万五 is 15,000
    return total + group + last


def _date(match: re.Match[str], written_on: date | None) -> Token | None:
    year, month, day = (int(_value(part)) if part else None for part in match.group("year", "month", "day"))
    if not month or month > 12:
        return None
    if day:
        return dates.day_token(match, year, month, [day], written_on)
    if year:
        return dates.month_token(match, year, month)
    return token(match[0], "date", match.start(), {dates.MONTHS[month - 1]})


def _time(match: re.Match[str]) -> Token | None:
    if (hour := int(_value(match["hour"]))) > 24:
        return None
    minute = 30 if match["past"] else int(_value(match["minute"] or "0"))
    if match["half"]:
        hours = {hour % 12 + 12 * (match["half"] in {"下午", "晚上"})}
    else:
        hours = {hour, hour + 12} if 0 < hour < 12 else {hour}
    return token(match[0], "time", match.start(), {f"time:{h}:{minute:02}" for h in hours}, {str(hour)})


def _quantity(match: re.Match[str]) -> Token | None:
    written, unit = match["number"], "%" if match["percent"] else _UNITS.get(match["unit"], "")
    unit = _PERIODS.get(match["and_a_half"], unit)
    if not _is_a_count(match, unit):
        return None
    value = _value(written) + (Decimal("0.5") if match["and_a_half"] else 0)
    if unit == "yr" and 1900 <= value < 2200:
        unit = ""
    period = _PERIODS.get(match["period"]) if unit and unit not in PERIODS else None
    start = match.start() if period else match.end("rate") if match["rate"] else match.start()
    english = f"{match['sign'] or ''}{value.normalize():f} {unit}".strip() + (f" per {period}" if period else "")
    # English notation sees an end of the word where the next character is Chinese.
    ahead = re.match(r"[ -~]{0,60}", match.string[match.end() : match.end() + 60])
    rest = ahead[0] if ahead and not (match["unit"] or match["counter"]) else ""
    found = respelled(match.string[start : match.end()] + rest, (0, match.end() - start), english)
    if not found:
        return None
    return widened(replace(found, start=start), {f"nth:{value}"} if match["unit"] == "日" else set())


def _is_a_count(match: re.Match[str], unit: str) -> bool:
    """Numerals are parts of many words: 统一 is "unify", and 十分 is "very"."""
    written = match["number"]
    if written[0].isdigit():
        return bool(unit) or not written.isascii()  # English notation reads the rest
    if match["unit"] in {"分", "度", "日", "块"} and len(written) == 1:
        return False
    if unit or match["counter"]:
        return bool(unit) or written != "一"
    return len(written) > 1 and written[0] not in "百千" and any(size in written for size in _SIZES)
