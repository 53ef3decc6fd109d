"""What is running, how far it is, and the button that stops it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from eduamvm_core.base.messages import tr
from eduamvm_gui.background.jobs import Jobs
from eduamvm_gui.widgets.basic import OneLine, button, row


class Activity(QWidget):
    """Shows the newest job's progress, with a button that cancels it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs, self._doing, self._bar = jobs, OneLine(role="muted"), QProgressBar(textVisible=False)
        self._doing.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar.setFixedWidth(120)
        self.cancel = button(tr("Cancel"), self._cancel)
        self.setLayout(row(self._doing, self._bar, self.cancel))
        self.setFixedWidth(440)
        jobs.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        job = self._jobs.latest
        self.setVisible(job is not None)
        if job:
            self._doing.setText(str(job.doing))
            self._bar.setRange(0, 100 if job.fraction else 0)
            self._bar.setValue(round(100 * job.fraction))

    def _cancel(self) -> None:
        if job := self._jobs.latest:
            self._jobs.cancel(job.slot)
