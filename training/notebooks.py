"""Made-up notes as terse as a person's. The real ones are all by agents, who say a project's name far more often."""

import random
from collections.abc import Iterator

SYLLABLES = ["bra", "dov", "fen", "gri", "hul", "jax", "kor", "lum", "miv", "nep", "oth", "pry", "sku", "tav", "wex"]
THINGS = ["Anvil", "Beacon", "Heron", "Lantern", "Orchard", "Quarry", "Saddle", "Thistle", "Tinder Box", "Wind Farm"]
ACTIVITIES = ["Errands", "Reading", "Planning", "Inbox", "Meetings", "Ideas", "Training", "Admin", "Retro"]
ENDINGS = ["", "", "", " sync", " fixes", " work", " review", " call"]
PLAIN = ["We moved {} to the second rack.", "The job starts {} at six.", "There is a new log for {} now."]
BUILT = ["We deployed {} to staging.", "I shipped {} at noon.", "Wrote the {} roadmap.", "The {} backend is up."]
KEPT = ["The code is in ~/code/{}-site now.", "Its checkout is `~/projects/{}/`.", "Pushed to github.com/me/{} today."]
SPOKEN = ["{} said that the room is free.", "I asked {} about the lease.", "{} wants a short call."]
USED = ["The order went out via {} today.", "We reach {} through the {} API.", "Renewed the {} key for {} today."]
LINKED = ["There is a good guide at https://github.com/someone/{} too."]


def notebooks(count: int) -> Iterator[tuple[list[str], list[str]]]:
    """Each one's notes, and the names of its projects."""
    chance = random.Random(0)

    def coined() -> str:
        return "".join(chance.sample(SYLLABLES, 2)).title()

    for _ in range(count):
        days = chance.choice([2, 3, 4, 6, 10, 16])
        # A name, what is said of it, and on how many days.
        projects = [
            (coined(), PLAIN, days),
            (chance.choice([coined(), *THINGS]), BUILT, chance.randint(2, min(days, 5))),
            (chance.choice([coined(), coined().lower()]), KEPT, chance.randint(1, 2)),
        ]
        others = [
            (coined(), SPOKEN, chance.randint(1, days)),
            (coined(), USED, chance.randint(1, days)),
            (coined(), PLAIN, 1 if days < 10 else 2),
            (f"{coined()}-{chance.choice(SYLLABLES)}".lower(), LINKED, chance.randint(1, 2)),
            (chance.choice(ACTIVITIES), PLAIN, days),
        ]
        notes = [""] * days
        for name, sentences, on in [*projects, *others]:
            ending = chance.choice(ENDINGS)
            for day in chance.sample(range(days), on):
                said = chance.choice(sentences).replace("{}", name.lower() if sentences is KEPT else name)
                notes[day] += f"## {name}{chance.choice([ending, ending, *ENDINGS[:4]])}\n- {said}\n"
        yield notes, [name for name, _, _ in projects]
