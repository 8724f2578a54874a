"""The models to train, and how their searches run."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QGridLayout, QGroupBox

from crestline.i18n import tr
from crestline.instruments.registry import usual_specification
from crestline.models.registry import MODEL_NAMES, MODELS, suits
from crestline.settings.recipe import PRESET_LABELS, USED_BY, Recipe, with_preset
from crestline_gui.commands.jobs import train
from crestline_gui.panels.base import Panel
from crestline_gui.widgets.basics import Choice, button, check_box, column, folded, holding, label, row, scrolling, tip
from crestline_gui.widgets.form import Form, fields_of

MODELS_IN_A_COLUMN = 6
_ALWAYS = ("hst", "last-value")  # the baselines, which every run scores


class OptimizerPanel(Panel):
    def build(self) -> None:
        recipe = self.state.project.recipe
        self.boxes = {name: check_box(tr(MODELS[name].label), help_text=tr(MODELS[name].tip)) for name in MODEL_NAMES}
        models = QGroupBox(tr("Models"))
        grid = QGridLayout()
        models.setLayout(grid)
        for place, box in enumerate(self.boxes.values()):
            across, down = divmod(place, MODELS_IN_A_COLUMN)
            grid.addWidget(box, down, across)
            box.toggled.connect(self._tick)
        self.forms = {"": Form(recipe, ["train_fraction", "ahead", "seed", "as_published", "repeats"])}
        self.forms |= {name: Form(recipe, fields_of(recipe, name)) for name in USED_BY}
        self.groups: dict[str, QGroupBox] = {}
        for name, form in self.forms.items():
            title = tr(str(Recipe.model_fields[name].title)) if name else tr("Split and seed")
            self.groups[name] = QGroupBox(title)
            self.groups[name].setLayout(column(form))
            form.edited.connect(lambda recipe: self.state.set(recipe=recipe))
        self.preset = Choice([(name, tr(text)) for name, text in PRESET_LABELS.items()], self._use_preset)
        self.preset.setPlaceholderText(tr("Your own settings"))
        self.preset.setToolTip(
            tip(tr("Sets the cleaning and the searches. The papers' recipe is scored by the same rules."))
        )
        self.one = button("", lambda: self._train(every=False), main=True)
        self.every = button(tr("Train every point"), lambda: self._train(every=True))
        groups = self.groups
        rare = row(
            column(groups["lstm"], groups["ranges"], None),
            column(groups["flock"], None),
            column(groups["swarm"], groups["bp"], None),
        )
        for place in range(rare.count()):
            rare.setStretch(place, 1)
        body = column(row(models, groups[""], grow=models), folded(tr("Networks and searches"), holding(rare)), None)
        hint = label(tr("Rest the pointer on a setting to see what it does."), muted=True)
        self.setLayout(
            column(row(self.one, self.every, hint, None, tr("Preset"), self.preset), scrolling(holding(body)))
        )

    def refresh(self) -> None:
        state = self.state
        recipe = self.state.project.recipe
        count = len(state.selected)
        name = state.point.label.replace("&", "&&") if state.point else ""
        self.one.setText(tr("Train {point}", point=name) if count < 2 else tr("Train the {n} selected points", n=count))
        self.one.setEnabled(state.can_train)
        self.every.setEnabled(state.can_train)
        if not self.changed("recipe", recipe, state.site.kind):
            return
        loads = usual_specification(state.site.kind).loads
        for model, box in self.boxes.items():
            with QSignalBlocker(box):
                box.setChecked(model in (*recipe.models, *_ALWAYS) and suits(model, loads))
            box.setEnabled(model not in _ALWAYS)
        for section, form in self.forms.items():
            form.show_settings(recipe)
            self.groups[section].setEnabled(not section or bool(USED_BY[section] & set(recipe.models)))
        preset = next((name for name in PRESET_LABELS if with_preset(recipe, name) == recipe), None)
        if preset:
            self.preset.choose(preset)
        else:
            self.preset.choose_nothing()

    def _tick(self) -> None:
        ticked = [name for name, box in self.boxes.items() if box.isChecked() and name not in _ALWAYS]
        self.state.set(recipe=self.state.project.recipe.changed({"models": ticked}))

    def _use_preset(self) -> None:
        self.state.set(recipe=with_preset(self.state.project.recipe, self.preset.value))

    def _train(self, every: bool) -> None:
        if all(form.commit() for form in self.forms.values()):
            train(self.state, () if every else self.state.selected)
