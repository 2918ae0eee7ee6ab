"""The list of commands."""

from motiftui.analyses.registry import NAMES as ANALYSES

# Each command's module, which is imported only if it is used.
SECTIONS = {
    "app": ("open", "demo", "completion"),
    "sets": ("import", "sets", "plant", "derive", "fasta"),
    "launch": ("algorithms", "run", "rerun", "sweep", "resume"),
    "runs": ("runs", "sweeps", "results", "show", "wait", "cancel", "log", "compare", "export"),
    "analyses": ANALYSES,
    "libraries": ("library",),
    "upkeep": ("rename", "note", "delete"),
}
TITLES = {
    "app": "The app",
    "sets": "Sequences",
    "launch": "Searching",
    "runs": "Results",
    "analyses": "Questions about motifs",
    "libraries": "Known motifs",
    "upkeep": "Tidying",
}
MODULES = {command: module for module, commands in SECTIONS.items() for command in commands}
_FOR_APP = ("sites-for-app", "sequence-for-app")  # in no section, as only the app calls them
MODULES |= dict.fromkeys(_FOR_APP, "analyses")
# These would load numba in any case, so they start the warm engine. The others use one only if it is there.
HEAVY = {"import", "plant", "derive", "run", "rerun", "sweep", "resume", *ANALYSES, *_FOR_APP}
COMPLETION_VARIABLE = "_MOTIFTUI_COMPLETE"  # set by a shell that asks how a word may end


def find_first_word(arguments: list[str]) -> int | None:
    """The place of what should be the command: options may come before it."""
    for place, word in enumerate(arguments):
        if word[:1] != "-" and arguments[place - 1 : place] != ["--project"]:
            return place
    return None


def move_to_front(arguments: list[str], place: int) -> list[str]:
    return [arguments[place], *arguments[:place], *arguments[place + 1 :]]
