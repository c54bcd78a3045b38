"""The words that findings are filed under. They stand apart so that a listing need not load the checks."""

# Every name that a reason can stand under.
CHECK_NAMES = (
    "shape",
    "hard-tokens",
    "names",
    "ties",
    "qualifiers",
    "attribution",
    "lasting",
    "judges",
    "repair",
    "reconcile",
    "person",
)
WEAKEST_FIRST = ("unconfirmed", "observed", "stated")
