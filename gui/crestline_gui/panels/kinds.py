"""The panels by name. The first screen is shown before this module, and so pyqtgraph, is loaded."""

from crestline_gui.panels.base import Panel
from crestline_gui.panels.corrections import CorrectionsPanel
from crestline_gui.panels.data import DataPanel
from crestline_gui.panels.diary import DiaryPanel
from crestline_gui.panels.episodes import EpisodesPanel
from crestline_gui.panels.exploring import ComponentsPanel, CorrelationPanel, RegressionPanel
from crestline_gui.panels.forecast import ForecastPanel
from crestline_gui.panels.optimizer import OptimizerPanel
from crestline_gui.panels.overview import OverviewPanel
from crestline_gui.panels.points import PointsPanel
from crestline_gui.panels.preprocessing import PreprocessingPanel
from crestline_gui.panels.readings import ReadingsPanel
from crestline_gui.panels.register import RegisterPanel
from crestline_gui.panels.results import ResultsPanel
from crestline_gui.panels.site import SitePanel
from crestline_gui.panels.site_plots import SitePlotsPanel
from crestline_gui.panels.stages import StagesPanel
from crestline_gui.panels.training import TrainingPanel

KINDS: dict[str, type[Panel]] = {
    "points": PointsPanel,
    "site": SitePanel,
    "overview": OverviewPanel,
    "alarms": EpisodesPanel,
    "readings": ReadingsPanel,
    "data": DataPanel,
    "corrections": CorrectionsPanel,
    "register": RegisterPanel,
    "diary": DiaryPanel,
    "stages": StagesPanel,
    "regression": RegressionPanel,
    "correlation": CorrelationPanel,
    "components": ComponentsPanel,
    "plots": SitePlotsPanel,
    "optimizer": OptimizerPanel,
    "preprocessing": PreprocessingPanel,
    "training": TrainingPanel,
    "results": ResultsPanel,
    "forecast": ForecastPanel,
}
