"""Whether the item sets' words meet the paper's criteria. The lab decides what to do about those that do not."""

from collections.abc import Iterator, Sequence

import pandas as pd

from sprl.data.verbnet import VerbNet
from sprl.studies.judgments.pseudowords import is_english_spelling, likeness
from sprl.studies.judgments.words import PSEUDO, ItemSet


def doubtful_words(sets: Sequence[ItemSet], verbnet: VerbNet | None) -> pd.DataFrame:
    """A row for each `item`, `word` and `doubt`. Verbs are checked only if VerbNet is given."""
    rows = []
    for number, item in enumerate(sets, 1):
        if verbnet is not None:
            rows += [(number, item.verb, doubt) for doubt in _verb_doubts(item.verb.replace(" ", "_"), verbnet)]
        for word in (getattr(item, column) for column in PSEUDO):
            if real := likeness(word):
                rows.append((number, word, f"is like the real word {real}"))
            elif not is_english_spelling(word):
                rows.append((number, word, "has a run of letters that is rare in English"))
    return pd.DataFrame(rows, columns=["item", "word", "doubt"])


def _verb_doubts(verb: str, verbnet: VerbNet) -> Iterator[str]:
    if not (frames := verbnet.transitive_frames(verb)):
        yield "has no transitive use in VerbNet"
        return
    if not verbnet.requires_animate_subject(verb):
        classes = sorted({frame.verb_class for frame in frames if not frame.subject.animate})
        yield f"allows an inanimate subject in {', '.join(classes)}"
    if not verbnet.allows_any_object(verb):
        yield "does not take both animate and inanimate objects in VerbNet"
