"""The W&B workspace that compares models."""

from typing import Any

import wandb_workspaces.reports.v2 as panels
import wandb_workspaces.workspaces as workspaces

from sprl.data.example import ROLES, SHARED_PROPERTIES
from sprl.report.keys import LOSS, STEP, key

_RULES = ("marginal", "shapley")
_SCALES = ("stativity", "telicity", "durativity")


def workspace(entity: str, project: str, source: str = "v2") -> workspaces.Workspace:
    """Runs are grouped, so that a bar or a line is the mean over a model's seeds."""

    def accuracy(system: str, name: str) -> str:
        return key("scores", "test", source, "all", system, name, "accuracy")

    def shares(split: str, rule: str) -> list[str]:
        return [key("contributions", split, rule, f"{role}_share") for role in ROLES]

    sections: dict[str, list[Any]] = {
        "Training": [
            _by_step("Loss", [LOSS]),
            _by_step("Validation accuracy", [key("scores", "validation", "accuracy")]),
        ],
        "Test accuracy beside the agreement between ratings": [
            _bars(name, [accuracy(system, name) for system in ("model", "human", "majority")])
            for name in ("all", *SHARED_PROPERTIES)
        ],
        "Span contributions": [
            *(_bars(f"Shares under {rule}", shares("test", rule)) for rule in _RULES),
            *(_by_step(f"Shares under {rule}, by step", shares("validation", rule)) for rule in _RULES),
            _bars("Spans that ran away", [key("contributions", "test", rule, "runaway") for rule in _RULES]),
        ],
        "Partition layers (runs with --layers.when end)": [
            _by_depth("Shares by partition layer", key("layers", "test", "tables", "curves"), "share", "line")
        ],
        "Aspect": [
            _by_depth("AUC by layer", key("scales", "test", "tables", "layers"), "auc", "scale"),
            *(_by_step(f"AUC of {scale}, by step", [key("scales", "validation", scale, "auc")]) for scale in _SCALES),
        ],
        "Faithfulness": [
            _bars("Gain over a random order", [key("faithfulness", "test", f"{rule}_gain") for rule in _RULES])
        ],
    }
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name="sprl",
        sections=[workspaces.Section(name=name, panels=held, is_open=True) for name, held in sections.items()],
        runset_settings=workspaces.RunsetSettings(groupby=[workspaces.Metric("Group")]),
    )


def plotted(panel: Any) -> tuple[str, list[str]]:
    """A panel's title, and the keys that it reads."""
    if isinstance(panel, panels.CustomChart):
        return panel.chart_strings["title"], [panel.query["summaryTable"]["tableKey"]]
    keys = [panel.x, *panel.y] if isinstance(panel, panels.LinePlot) else panel.metrics
    return str(panel.title), list(map(str, keys))


def _by_step(title: str, keys: list[str]) -> panels.LinePlot:
    return panels.LinePlot(title=title, x=STEP, y=[*keys])


def _bars(title: str, keys: list[str]) -> panels.BarPlot:
    return panels.BarPlot(title=title, metrics=[*keys])


def _by_depth(title: str, table: str, value: str, line: str) -> panels.CustomChart:
    chart = panels.CustomChart.from_table(table, {"x": "depth", "y": value, "stroke": line}, {"title": title})
    chart.chart_name = "wandb/line/v0"
    return chart
