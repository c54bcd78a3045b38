"""The fixed words of our own output: the checks' names, attributions and the export's markers."""

# Every name that a reason can stand under.
CHECK_NAMES = (
    "shape",
    "hard-tokens",
    "names",
    "ties",
    "qualifiers",
    "attribution",
    "fidelity",
    "lasting",
    "judges",
    "outdating",
    "repair",  # no longer runs, but stores hold its findings
    "reconcile",
    "source",
    "person",
)
WEAKEST_FIRST = ("unconfirmed", "observed", "stated")
# What stands between these in a file is our own export.
BLOCK_START, BLOCK_END = "<!-- consolidate:start -->", "<!-- consolidate:end -->"
# How `context` begins when it has failed. The probe of the hooks looks for it.
BRIEFING_FAILED = "consolidate could not read its memory, so none is given."
