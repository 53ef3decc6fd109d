"""Edit the rule table, and the settings that concern the whole file."""

from msgspec.structs import replace
from PySide6.QtWidgets import QDialogButtonBox, QDoubleSpinBox, QGridLayout, QSpinBox, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_core.methods.registry import METHODS, label
from eduamvm_core.settings import Category, MethodBySeverity, Rules, Settings, Severity
from eduamvm_core.settings.terms import title
from eduamvm_gui.dialogs.form import FormDialog
from eduamvm_gui.theme import GAP
from eduamvm_gui.widgets.basic import DropDown, check_box, text

_SEVERITIES = (Severity.LOW, Severity.MEDIUM, Severity.HIGH)


class RulesDialog(FormDialog):
    """Edits the rule table, and the options that concern the whole file."""

    def __init__(self, parent: QWidget, settings: Settings) -> None:
        super().__init__(parent, tr("Rules and options"))
        self._settings = settings
        self.low_below, self.high_above = (QDoubleSpinBox(suffix="%", decimals=1, maximum=100) for _ in range(2))
        self.methods: dict[tuple[Category, Severity], DropDown] = {}
        grid = QGridLayout()
        grid.setSpacing(GAP)
        for across, severity in enumerate(_SEVERITIES, 1):
            grid.addWidget(text(title(severity), "muted"), 0, across)
            for down, category in enumerate(Category, 1):
                name = f"{title(category)}, {title(severity)}"
                self.methods[category, severity] = DropDown(((m, label(m)) for m in METHODS), name=name)
                grid.addWidget(self.methods[category, severity], down, across)
        for down, category in enumerate(Category, 1):
            grid.addWidget(text(title(category), wrap=False), down, 0)
        self.sensitive = check_box(
            tr("Fill and learn from sex, ethnicity, religion and disability"), settings.use_sensitive
        )
        self.empty_rows = check_box(tr("Fill applicants about whom nothing else is known"), settings.fill_empty_rows)
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.seed.setValue(min(settings.seed, self.seed.maximum()))

        self.form.addRow(text(tr("The rule for each category and severity"), "strong"))
        self.form.addRow(grid)
        self.form.addRow(tr("Severity is low below"), self.low_below)
        self.form.addRow(tr("Severity is high above"), self.high_above)
        self.form.addRow(text(tr("For the whole file"), "strong"))
        self.form.addRow(self.sensitive)
        self.form.addRow(self.empty_rows)
        self.form.addRow(tr("Seed for random choices"), self.seed)
        reset = self.buttons.addButton(tr("Restore the paper's rules"), QDialogButtonBox.ButtonRole.ResetRole)
        reset.clicked.connect(lambda: self._show(Rules()))
        self._show(settings.rules)

    def value(self) -> Settings:
        academic, socio_economic = (
            MethodBySeverity(*(self.methods[category, severity].value for severity in _SEVERITIES))
            for category in Category
        )
        low_below, high_above = (round(field.value() / 100, 4) for field in (self.low_below, self.high_above))
        return replace(
            self._settings,
            rules=Rules(low_below=low_below, high_above=high_above, academic=academic, socio_economic=socio_economic),
            use_sensitive=self.sensitive.isChecked(),
            fill_empty_rows=self.empty_rows.isChecked(),
            seed=self.seed.value(),
        )

    def _show(self, rules: Rules) -> None:
        self.low_below.setValue(100 * rules.low_below)
        self.high_above.setValue(100 * rules.high_above)
        for (category, severity), choice in self.methods.items():
            choice.choose(rules.method(category, severity))
