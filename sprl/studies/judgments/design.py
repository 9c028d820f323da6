"""The experiment's factors and questions, in the order that tables and figures show them."""

POSITIONS = ("subject", "object")
BASELINE = "ANIMATE-ARG"
CONDITIONS = ("PRED", "MOD", BASELINE, "INANIMATE-ARG")  # named for the one word that is real

QUESTION = "How likely or unlikely is it that {}?"
CLAIMS = {
    "awareness": "{argument} was aware of being involved in the {event}",
    "instigation": "{argument} caused the {event} to happen",
    "sentient": "{argument} was sentient",
    "volition": "{argument} chose to be involved in the {event}",
}
PROPERTIES = tuple(CLAIMS)
SCALE = ("very unlikely", "somewhat unlikely", "not enough information", "somewhat likely", "very likely")

LEVELS = {"position": POSITIONS, "property": PROPERTIES, "condition": CONDITIONS}
PANEL = ["position", "property"]  # scores are standardized, and conditions compared, within these
CELL = [*PANEL, "condition"]
PRACTICE = "practice"  # how the id of a practice trial starts
FORMULA = "z ~ condition + (1 + condition || participant) + (1 + condition || item)"
