"""What a faithfulness study compares, and how. The command and the report read this without importing torch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from sprl.errors import SprlError

RULES = ("marginal", "shapley", "additive", "cd-t")  # the default first
SLOW = ("integrated_gradients", "shap")
METHODS = (*RULES, *SLOW, "occlusion", "leave_one_out", "random")
PERTURBATIONS = ("deletion", "swapping", "masking")
MEASURES = ("comprehensiveness", "sufficiency")

# A method would flatter itself under the perturbation that it is computed from, so there it is not judged.
USES = {"integrated_gradients": "masking", "shap": "masking", "occlusion": "masking", "leave_one_out": "deletion"}


def reference_for(perturbation: str) -> str:
    """The occlusion that sets the standard: by masking, unless masking is the judge."""
    return "leave_one_out" if perturbation == USES["occlusion"] else "occlusion"


@dataclass(frozen=True)
class Protocol:
    methods: tuple[str, ...] = METHODS
    perturbations: tuple[str, ...] = PERTURBATIONS
    measures: tuple[str, ...] = MEASURES
    sizes: tuple[int, ...] = (1, 2, 4)  # how many of the highest-ranked words are taken out, or kept
    slow_items: int = 50  # the slow methods explain only this many, from the first
    random_orders: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        for name, known in (("methods", METHODS), ("perturbations", PERTURBATIONS), ("measures", MEASURES)):
            given = getattr(self, name)
            if not given or not set(given) <= set(known):
                raise SprlError(f"`{name}` is {list(given)}, and must be one or more of {', '.join(known)}.")
        if not self.sizes or min(*self.sizes, self.slow_items, self.random_orders) < 1 or self.seed < 0:
            raise SprlError("`sizes`, `slow_items` and `random_orders` must be at least 1, and `seed` at least 0.")
        if not set(self.judged) - {"random"}:
            raise SprlError(
                "There is nothing to compare with chance: no method is judged by a perturbation that it uses itself. "
                "Add a method or a perturbation."
            )

    @cached_property
    def judged(self) -> dict[str, list[str]]:
        """Each method that some perturbation may judge, with those perturbations. Chance is always measured."""
        pairs = {
            method: [name for name in dict.fromkeys(self.perturbations) if name != USES.get(method)]
            for method in (*self.methods, "random")
        }
        return {method: names for method, names in pairs.items() if names}

    def tests(self, method: str) -> list[tuple[str, str, int]]:
        """Every (perturbation, measure, size) that judges a method."""
        return list(dict.fromkeys(product(self.judged[method], self.measures, self.sizes)))
