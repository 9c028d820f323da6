"""What VerbNet 3.4 says of a verb's subject and objects: their restrictions, and the changes they undergo."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from sprl.data import verbnet_files
from sprl.data.downloads import download
from sprl.errors import SprlError

DOWNLOAD = "download"

_STATES = ("has_state", "be", "has_physical_form", "degradation_material_integrity")
# An NP with any other positive feature stands for a clause, an adjective or an adverb.
_NOUN_FEATURES = {"plural", "genitive", "refl"}


@dataclass(frozen=True)
class Role:
    name: str  # Agent, Theme, ...
    restrictions: frozenset[str]  # such as "+animate", from the class and its parents, however they are joined
    changes: frozenset[str]  # the change_of_* properties that some frame of the class entails for it

    @property
    def animate(self) -> bool:
        """As in the proto-role paper, "animate or organization" counts."""
        return bool(self.restrictions & {"+animate", "+human"})


@dataclass(frozen=True)
class Frame:
    """One way to use a verb of a class in an active clause."""

    verb_class: str
    subject: Role
    objects: tuple[Role, ...]  # the noun phrases straight after the verb


@dataclass(frozen=True)
class VerbNet:
    frames: Mapping[str, tuple[Frame, ...]]  # by lemma; a particle verb is spelt `pick_up`

    def transitive_frames(self, verb: str) -> list[Frame]:
        return [frame for frame in self.frames.get(verb.lower(), ()) if len(frame.objects) == 1]

    def requires_animate_subject(self, verb: str) -> bool:
        """Whether the verb has transitive uses, and all of them restrict the subject."""
        frames = self.transitive_frames(verb)
        return bool(frames) and all(frame.subject.animate for frame in frames)

    def allows_any_object(self, verb: str) -> bool:
        """Whether some transitive use takes animals and things alike."""
        return any(frame.objects[0].restrictions <= {"+concrete", "+solid"} for frame in self.transitive_frames(verb))


def load_verbnet(source: str | Path) -> VerbNet:
    """Read a folder, a zip or tar archive, or, for the word `download`, the release in VerbNet's repository."""
    if source != DOWNLOAD:
        return _read(Path(source).expanduser())
    archive = download(verbnet_files.URL, None, "verbnet.tar.gz")
    try:
        return _read(archive)
    except SprlError:
        archive.unlink()  # or every later run would meet the same bad copy
        raise


def _read(source: Path) -> VerbNet:
    frames: dict[str, tuple[Frame, ...]] = {}
    predicates = set()
    for name, content in sorted(verbnet_files.class_files(source).items()):
        try:
            root = fromstring(content)
        except ParseError as error:
            raise SprlError(f"{name} in {source} is damaged: {error}.") from None
        predicates |= {predicate.get("value") for predicate in root.iter("PRED")}
        for verb, its_frames in _members([root]):
            frames[verb] = frames.get(verb, ()) + its_frames
    if "has_location" not in predicates:  # its verbs would seem to entail nothing
        raise SprlError(f"{source} is not VerbNet 3.4: earlier releases describe events with other predicates.")
    return VerbNet(frames)


def _members(lineage: list[Element]) -> Iterator[tuple[str, tuple[Frame, ...]]]:
    """The verbs of the last class and of its subclasses. A class inherits its parents' roles and frames."""
    own = lineage[-1]
    inherited = [frame for parent in lineage for frame in parent.iterfind("FRAMES/FRAME")]
    changes = {change for frame in inherited for change in _changes(frame)}
    declared = [role for parent in lineage for role in parent.iterfind("THEMROLES/THEMROLE")]

    def role(phrase: Element) -> Role:
        name = _role_name(phrase)
        restrictions = (each for role in declared if role.get("type") == name for each in role.iter("SELRESTR"))
        return Role(
            name,
            frozenset(f"{each.get('Value')}{each.get('type')}" for each in restrictions),
            frozenset(change for changed, change in changes if changed == name),
        )

    clauses = [[role(phrase) for phrase in phrases] for frame in inherited if (phrases := _noun_phrases(frame))]
    frames = tuple(dict.fromkeys(Frame(own.get("ID", ""), subject, tuple(objects)) for subject, *objects in clauses))
    for member in own.iterfind("MEMBERS/MEMBER"):
        yield re.sub("[ -]", "_", member.get("name", "").lower()), frames
    for subclass in own.iterfind("SUBCLASSES/VNSUBCLASS"):
        yield from _members([*lineage, subclass])


def _noun_phrases(frame: Element) -> list[Element]:
    """The subject and objects, or nothing for a frame such as "There appeared a ship"."""
    syntax = frame.findall("SYNTAX/*")
    if len(syntax) < 2 or not _is_noun_phrase(syntax[0]) or syntax[1].tag != "VERB":
        return []
    stop = next((index for index in range(2, len(syntax)) if not _is_noun_phrase(syntax[index])), len(syntax))
    return [syntax[0], *syntax[2:stop]]


def _is_noun_phrase(phrase: Element) -> bool:
    features = {feature.get("type") for feature in phrase.iterfind(".//SYNRESTR[@Value='+']")}
    return phrase.tag == "NP" and features <= _NOUN_FEATURES and phrase.find(".//SELRESTR[@type='state']") is None


def _role_name(element: Element) -> str:
    """`?Theme` is a Theme left unsaid, and `Theme_I` is one member of a plural Theme."""
    return re.sub(r"^\?|_[IJ]$", "", element.get("value", "").strip(), flags=re.IGNORECASE)


def _participants(fact: Element) -> list[str]:
    return [_role_name(argument) for argument in fact.iter("ARG") if argument.get("type") != "Event"]


def _changes(frame: Element) -> Iterator[tuple[str, str]]:
    """Each role that the frame's semantics changes, with the property, by the proto-role paper's rules."""
    facts = [(fact.get("value"), fact.get("bool") == "!", _participants(fact)) for fact in frame.iter("PRED")]
    for predicate, negated, roles in facts:
        opposed = [others for name, polarity, others in facts if name == predicate and polarity != negated]
        if not roles:
            continue
        # Of has_location(Theme, Destination), only the first argument moves.
        reverses = any(others[:1] == roles[:1] for others in opposed)
        if predicate == "appear" or (predicate == "has_location" and reverses):
            yield roles[0], "change_of_location"
        elif predicate in _STATES and reverses:
            yield roles[0], "change_of_state"
        elif predicate == "change_value":
            yield from ((role, "change_of_state") for role in roles if role in ("Patient", "Theme"))
        elif predicate == "has_possession" and "Theme" in roles and any("Theme" in others for others in opposed):
            yield "Theme", "change_of_possession"
        elif predicate == "transfer":
            yield from ((role, "change_of_possession") for role in roles if role in ("Theme", "Asset"))
        elif predicate == "transfer_info" and "Topic" in roles:
            yield "Topic", "change_of_possession"
