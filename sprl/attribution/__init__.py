"""GCD-T: split a model's logits into what comes from a group of tokens, from the other tokens and from its biases."""

from sprl.attribution.backward import TokenContributions, token_contributions
from sprl.attribution.engine import RUNAWAY_GROWTH, Decomposition, decompose, sweep
from sprl.attribution.lstm import LstmLanguageModel, decompose_lstm
from sprl.attribution.rules import RULES, Rule

__all__ = [
    "RULES",
    "RUNAWAY_GROWTH",
    "Decomposition",
    "LstmLanguageModel",
    "Rule",
    "TokenContributions",
    "decompose",
    "decompose_lstm",
    "sweep",
    "token_contributions",
]
