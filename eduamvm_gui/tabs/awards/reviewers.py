"""Where a panel's score is ranked on: how the reviewers lean, and whom to read once more."""

from eduamvm_core.base.messages import tr
from eduamvm_core.reports.awards import AwardWords
from eduamvm_core.reports.panel import RankedPanel, ranked_panels
from eduamvm_gui.tabs.awards.checks import Check
from eduamvm_gui.tabs.awards.session import Session
from eduamvm_gui.widgets.basic import DropDown, row, stack, text


class ReviewersPage(Check):
    """Lists those whose place one more reading would settle, or the reviewers and their leans."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._panels: list[RankedPanel] = []
        self.caption = text(role="muted")
        self.shown = DropDown([], name=tr("List shown"))
        self.shown.activated.connect(self._show)
        top = row(self.sentence, self.shown)
        top.setStretch(0, 1)
        layout = stack(top, self.view, self.caption)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)

    def _start(self, words: AwardWords) -> None:
        self._panels, columns = ranked_panels(words), words.decision.rules.profile.columns
        lists = (RankedPanel.readings, tr("Read once more")), (RankedPanel.leans, tr("Leans"))
        self.shown.offer(
            ((k, make), f"{columns[panel.column].label}: {name}" if len(self._panels) > 1 else name)
            for k, panel in enumerate(self._panels)
            for make, name in lists
        )
        if self._panels:
            self._show()

    def _show(self) -> None:
        k, make = self.shown.value
        table, caution = make(self._panels[k]), self._panels[k].leans().caption
        self.sentence.setText(table.title)
        self.view.show_table(table)
        self.caption.setText(caution)
        self.caption.setVisible(bool(caution))
