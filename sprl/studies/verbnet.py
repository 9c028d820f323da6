"""Which pairs VerbNet restricts to animate arguments, and for which it entails a change: Figure 4's conditions."""

from collections.abc import Sequence

import pandas as pd

from sprl.data.example import PROTO_PATIENT, UNKNOWN, Example
from sprl.data.verbnet import Frame, Role, VerbNet

ANIMACY = "animacy"
# The properties that each question bears on. VerbNet says nothing of the existed_* properties.
QUESTIONS = {ANIMACY: ("awareness", "instigation", "sentient", "volition")} | {name: (name,) for name in PROTO_PATIENT}
YES, NO, AMBIGUOUS, NO_FRAME, NOT_LISTED, NO_TREE = ANSWERS = (
    "yes", "no", "ambiguous", "no frame fits", "not in VerbNet", "no tree",
)  # fmt: skip


def verbnet_answers(examples: Sequence[Example], verbnet: VerbNet) -> pd.DataFrame:
    """A row for each example and question. The `answer` is yes or no only if every reading that fits agrees."""
    rows = []
    for example in examples:
        frames = verbnet.frames.get(_verb(example), ())
        readings = _readings(example, frames)
        for question in QUESTIONS:
            said = {role.animate if question == ANIMACY else question in role.changes for _, role in readings}
            if UNKNOWN in (example.voice, example.position):
                answer = NO_TREE
            elif not said:
                answer = NO_FRAME if frames else NOT_LISTED
            else:
                answer = AMBIGUOUS if len(said) > 1 else YES if True in said else NO
            listed = " ".join(dict.fromkeys(f"{name}:{role.name}" for name, role in readings))
            rows.append((example.id, question, answer, len({name for name, _ in readings}), listed))
    return pd.DataFrame(rows, columns=["id", "question", "answer", "classes", "readings"])


def _verb(example: Example) -> str:
    """The lemma with its particle: *give up* is no kind of giving."""
    particles = [example.sentence.words[index] for index in example.roles["PRED"] if index not in example.predicate]
    return "_".join([example.lemma, *particles]).lower()


def _readings(example: Example, frames: Sequence[Frame]) -> list[tuple[str, Role]]:
    """The class and role of the argument in each frame that has the clause's shape."""
    words, verb, start = example.sentence.words, example.predicate.start, example.argument.start
    passive, others = example.voice == "passive", example.roles["OTHER"]

    def is_agent(index: int) -> bool:
        before = (word.lower() for word in reversed(words[:index]) if word.isalpha())
        return passive and next(before, "") == "by"

    own = example.roles["ARG"] + example.roles["MOD"]
    if UNKNOWN in (example.voice, example.position) or (words[start].isalpha() and start not in own):
        return []  # Decomp V1 also rates prepositional phrases, which are not the frames' objects
    if is_agent(start) if example.position == "object" else not passive:
        return [
            (frame.verb_class, frame.subject) for frame in frames if bool(frame.objects) == (passive or bool(others))
        ]

    second_object = next((index for index in others if index > verb), None)
    if passive and example.position == "object":  # Kim was given *a book*
        place, objects = 1, 2
    elif second_object is None or is_agent(second_object):
        place, objects = 0, 1
    else:
        place, objects = 0 if passive or verb < start < second_object else 1, 2
    return [(frame.verb_class, frame.objects[place]) for frame in frames if len(frame.objects) == objects]
