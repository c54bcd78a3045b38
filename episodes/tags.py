"""Removes what a program wrapped in tags and put among a person's or a model's words."""

import re


def opening_tags(*names: str) -> re.Pattern[str]:
    """Each name is a pattern. A tag in backticks is being talked about."""
    return re.compile(rf"<(?<!`<)({'|'.join(names)})(?: [^<>\n]{{0,200}})?>")


def without_spans(text: str, opening: re.Pattern[str]) -> str:
    """A tag that is never closed is only being talked about, unless the text starts with it."""
    kept: list[str] = []
    unclosed: set[str] = set()
    done = 0
    for tag in opening.finditer(text):
        if tag.start() < done or tag[1] in unclosed:
            continue
        closing = f"</{tag[1]}>"
        end = text.find(closing, tag.end())
        if end >= 0:
            kept.append(text[done : tag.start()])
            done = end + len(closing)
        elif text[: tag.start()].strip():
            unclosed.add(tag[1])
        else:
            return ""
    return "".join([*kept, text[done:]])
