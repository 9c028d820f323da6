"""What the proto-role paper says about contributions, each as a ratio to measure and a range for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sprl.data.example import PASSIVE_SUFFIX
from sprl.report.divergences import LOCATION, group_divergences
from sprl.report.spans import AGENT, PATIENT, in_place
from sprl.report.verdicts import ABOVE, ALIKE, AT_LEAST, BELOW, MARGIN, Range, ratio
from sprl.studies.divergences import resampled_divergences
from sprl.studies.verbnet import ANIMACY, NO, YES

RARELY = (0.0, 0.25)


@dataclass(frozen=True)
class Claim:
    name: str
    where: str  # in the paper, with the model if it is said of one only
    text: str
    measure: str
    claimed: Range
    effect: dict[str, Any]  # as `ratio` gives it


def _of(rows: pd.DataFrame, *spans: str, sign: str | None = None) -> pd.DataFrame:
    """The spans' rows, whose `value` is the evidence of one sign, or by default of both."""
    chosen = rows[rows["span"].isin(spans)]
    return chosen.assign(value=chosen[sign] if sign else chosen["positive"] + chosen["negative"])


def span_claims(rows: pd.DataFrame) -> Iterator[Claim]:
    """The claims about Figure 2. `rows` are one rule's contributions, with groups and their panels' stability."""
    agent, patient = rows[rows["group"] == AGENT], rows[rows["group"] == PATIENT]
    positive = _of(agent, "ARG", sign="positive")
    in_agents = agent[in_place(agent, "agent")]

    effect = ratio([_of(in_agents, "ARG", sign="positive")], [_of(in_agents, "PRED", sign="positive")])
    measure = "ARG / PRED: positive evidence for proto-agent properties, in agent position"
    yield Claim("arg_at_least_pred", "§1", "For agents, ARG gives at least PRED's evidence", measure, AT_LEAST, effect)
    yield Claim(
        "arg_equals_pred", "§4.4, RoBERTa", "For agents, ARG and PRED contribute equally", measure, ALIKE, effect
    )
    text = "For agents, ARG far outweighs PRED"
    yield Claim("arg_outweighs_pred", "§4.4, GPT-2", text, measure, (MARGIN, ABOVE[1]), effect)

    effect = ratio([_of(agent, "ARG", sign="negative")], [positive])
    measure = "negative / positive: ARG's evidence for proto-agent properties"
    yield Claim("arg_rarely_negative", "§4.4", "ARG rarely counts against agency", measure, RARELY, effect)

    effect = ratio([positive[in_place(positive, "agent")]], [positive[in_place(positive, "patient")]])
    measure = "agent / patient position: ARG's positive evidence for proto-agent properties"
    yield Claim("arg_in_agent_position", "§4.4", "ARG signals agency mainly in agent position", measure, ABOVE, effect)

    for place in ("agent", "patient"):
        passives, sources = _passives_and_sources(positive[in_place(positive, place)])
        measure = f"passives / their sources: ARG's positive evidence for proto-agent properties, in {place} position"
        text = f"Voice matters little to ARG in {place} position"
        yield Claim(f"voice_in_{place}_position", "§4.4", text, measure, ALIKE, ratio([passives], [sources]))

    effect = ratio([_of(patient, "ARG", "PRED", sign="positive")], [_of(patient, "ARG", "PRED", sign="negative")])
    measure = "positive / negative: ARG's and PRED's evidence for proto-patient properties"
    text = "ARG and PRED mostly count {} patienthood"
    yield Claim("patient_negative", "§4.4, RoBERTa", text.format("against"), measure, BELOW, effect)
    yield Claim("patient_positive", "§4.4, GPT-2", text.format("for"), measure, ABOVE, effect)

    effect = ratio([_of(patient, "PRED"), _of(agent, "ARG")], [_of(patient, "ARG"), _of(agent, "PRED")])
    measure = "PRED / ARG for proto-patient properties, over PRED / ARG for proto-agent ones: all evidence"
    yield Claim(
        "pred_more_for_patients", "§6", "Patienthood leans on PRED more than agency does", measure, ABOVE, effect
    )

    effect = ratio([_of(patient, "PRED")], [_of(patient, "ARG")])
    measure = "PRED / ARG: all evidence for proto-patient properties"
    yield Claim("patient_from_pred", "§4.4, GPT-2", "Patienthood comes mainly from PRED", measure, ABOVE, effect)

    effect = ratio([_of(rows, "MOD", "OTHER")], [_of(rows, "ARG", "PRED")])
    measure = "MOD and OTHER / ARG and PRED: all evidence"
    yield Claim("mod_other_less", "§4.4", "MOD and OTHER give less than ARG and PRED", measure, BELOW, effect)

    # Evidence is never below zero, so "not zero" can only mean more than an irrelevant word gets.
    for span in ("ARG", "MOD", "OTHER"):
        own, control = _of(rows, span), _of(rows, "CONTROL")
        effect = ratio([own[own["id"].isin(control["id"])]], [control[control["id"].isin(own["id"])]])
        measure = f"{span} / CONTROL: all evidence, in the pairs that have both"
        yield Claim(
            f"{span.lower()}_counts", "§4.4", f"{span} gives more than an irrelevant word", measure, ABOVE, effect
        )


def _passives_and_sources(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Only these differ in voice alone: other actives are often intransitive, and other passives agentless."""
    ids = rows["id"].astype(str)
    source = ids.str.removesuffix(PASSIVE_SUFFIX)
    matched = source.isin(source[rows["generated"]]) & source.isin(ids)
    return rows[matched & rows["generated"]], rows[matched & ~rows["generated"]]


def divergence_claims(rows: pd.DataFrame) -> Iterator[Claim]:
    """Footnote 9, for a model that has the properties."""
    about = {"sentences": rows["sentence_id"].nunique(), "unstable": rows["unstable"].any()}
    nearness = group_divergences(resampled_divergences(rows))
    for effect in nearness.loc[nearness["property"] == LOCATION, ["mean", "low", "high"]].to_dict("records"):
        measure = "from proto-agent / from proto-patient properties: change of location's mean divergence"
        text = "Change of location patterns with patienthood"
        yield Claim("location_is_patient", "footnote 9", text, measure, ABOVE, effect | about)


def layer_claims(rows: pd.DataFrame) -> Iterator[Claim]:
    """The claims about Figure 3, from one rule's shares. The paper's curves turn at layer 20 of 24."""
    last = int(rows["layer"].max())
    if (turn := min((last + 1) * 20 // 24, last - 1)) < 1:
        return

    def share(span: str, *layers: int) -> list[pd.DataFrame]:
        return [rows[(rows["span"] == span) & rows["layer"].isin(layers)].rename(columns={"share": "value"})]

    effect = ratio(share("ARG", *range(turn)), share("PRED", *range(turn)))
    measure = f"ARG / PRED: mean share over layers 0 to {turn - 1}"
    text = "ARG and PRED have equal shares until late"
    yield Claim("shares_equal_early", "§4.5, RoBERTa", text, measure, ALIKE, effect)
    for span, gains, model, when, start, stop in [
        ("ARG", True, "RoBERTa", "in", turn, last),
        ("PRED", False, "RoBERTa", "in", turn, last),
        ("ARG", False, "GPT-2", "before", 0, turn),
        ("PRED", True, "GPT-2", "before", 0, turn),
    ]:
        verb, claimed = ("rises", ABOVE) if gains else ("falls", BELOW)
        text, measure = f"{span}'s share {verb} {when} the last layers", f"layer {stop} / layer {start}: {span}'s share"
        effect = ratio(share(span, stop), share(span, start))
        yield Claim(f"{span.lower()}_share_{verb}", f"§4.5, {model}", text, measure, claimed, effect)


def verbnet_claims(rows: pd.DataFrame) -> Iterator[Claim]:
    """The paper draws Figure 4 without a conclusion. These are the predictions of §1's view that verbs decide."""
    verb = _of(rows, "PRED", sign="positive")
    for name, place, is_animacy in [("restricted", "agent", True), ("entailed", "patient", False)]:
        asked = verb[(verb["place"] == place) & ((verb["question"] == ANIMACY) == is_animacy)]
        # Properties differ in scale and in how often they are entailed, so pooling them raw would confound the two.
        asked = asked.assign(value=asked["value"] / asked.groupby("question")["value"].transform("mean"))
        effect = ratio([asked[asked["answer"] == YES]], [asked[asked["answer"] == NO]])
        measure = f"{name} / not: PRED's positive evidence over each question's mean, in {place} position"
        text = f"PRED gives more where a property is {name}"
        yield Claim(f"pred_when_{name}", "Figure 4, implied", text, measure, ABOVE, effect)
