"""A small made-up lexicon in VerbNet 3.4's format."""


def role(name, *restrictions):
    listed = "".join(f'<SELRESTR Value="{r[0]}" type="{r[1:]}"/>' for r in restrictions)
    return f'<THEMROLE type="{name}"><SELRESTRS logic="or">{listed}</SELRESTRS></THEMROLE>'


def frame(syntax, *facts):
    """`syntax` is like "Agent V Theme to Goal" or "Agent V Topic+that_comp"; a fact is like "!has_state Patient"."""

    def phrase(word):
        name, _, feature = word.partition("+")
        features = f'<SYNRESTR Value="+" type="{feature}"/>' if feature else ""
        noun = f'<NP value="{name}"><SYNRESTRS>{features}</SYNRESTRS></NP>'
        return "<VERB/>" if word == "V" else f'<PREP value="{word}"/>' if word.islower() else noun

    def predicate(fact):
        name, *roles = fact.lstrip("!").split()
        arguments = '<ARG type="Event" value="e1"/>' + "".join(f'<ARG type="ThemRole" value="{r}"/>' for r in roles)
        negation = 'bool="!"' if fact.startswith("!") else ""
        return f'<PRED {negation} value="{name}"><ARGS>{arguments}</ARGS></PRED>'

    phrases, semantics = "".join(map(phrase, syntax.split())), "".join(map(predicate, facts))
    return f"<FRAME><SYNTAX>{phrases}</SYNTAX><SEMANTICS>{semantics}</SEMANTICS></FRAME>"


def verb_class(name, verbs, roles, frames, subclass="", tag="VNCLASS"):
    members = "".join(f'<MEMBER name="{verb}"/>' for verb in verbs.split())
    return (
        f'<{tag} ID="{name}"><MEMBERS>{members}</MEMBERS><THEMROLES>{"".join(roles)}</THEMROLES>'
        f"<FRAMES>{''.join(frames)}</FRAMES><SUBCLASSES>{subclass}</SUBCLASSES></{tag}>"
    )


_ANIMATE = role("Agent", "+animate", "+organization")
_MOVES = ("has_location Theme ?Source", "!has_location Theme ?Source")
_BREAKS = ("!has_state Patient Result", "has_state Patient Result")
CLASSES = {
    "bite-1": ("bite nip", [_ANIMATE, role("Patient", "+concrete")], [frame("Agent V Patient", *_BREAKS)]),
    "leave-2": ("leave", [], [frame("Theme V", *_MOVES), frame("Theme V Source", *_MOVES)]),
    "sting-3": ("nip sting", [role("Experiencer", "+human")], [frame("Stimulus V Experiencer", "be Experiencer")]),
    "pass-4.1": (
        "pass hand-over",
        [_ANIMATE, role("Recipient", "+animate")],
        [frame("Agent V Theme to Recipient", "transfer Agent Theme Recipient")],
        verb_class("pass-4.1-1", "give", [], [frame("Agent V Recipient Theme")], tag="VNSUBCLASS"),
    ),
    "tell-5": (
        "tell",
        [_ANIMATE, role("Recipient", "+animate")],
        [frame("Agent V Recipient Topic+that_comp", "transfer_info Agent Topic Recipient")],
    ),
    "crack-6": ("crack", [_ANIMATE], [frame("Agent V Patient", *_BREAKS), frame("Patient V", *_BREAKS)]),
}


def write_verbnet(folder, classes=CLASSES):
    folder.mkdir(parents=True)
    for name, parts in classes.items():
        (folder / f"{name}.xml").write_text('<!DOCTYPE VNCLASS SYSTEM "vn_class-3.dtd">' + verb_class(name, *parts))
    return folder
