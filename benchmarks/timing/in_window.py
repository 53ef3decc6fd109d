"""Each feature in the real window, from the click until the result is on show. A timer notes every stall."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from multiprocessing import active_children
from pathlib import Path

from timing.stopwatch import Stopwatch
from timing.tables import HIGHER, LOWER, MadeUp, Real

_BROWSING = 3.0  # seconds that a person takes to find a file, in which the worker loads its libraries


class Driver:
    def __init__(self, watch: Stopwatch) -> None:
        from eduamvm_gui.app import create_app
        from eduamvm_gui.main_window import MainWindow

        self.watch, self.app = watch, create_app([])
        self.window = MainWindow()
        self.document = self.window.document
        self.window.show()
        self.app.processEvents()
        self.window.jobs.warm_up()
        self.document.failed.connect(self._fail)
        self.window.jobs.failed.connect(self._fail)
        self._failure: object = None

    def do(self, name: str, act: Callable[[], object], until: Callable[[], object] | None = None) -> None:
        """By default, until every job has ended and every chart in view is drawn."""
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        last, calm = time.perf_counter(), 0

        def beat() -> None:
            nonlocal last, calm
            lap.stall, last = max(lap.stall, time.perf_counter() - last), time.perf_counter()
            calm = calm + 1 if self._failure or (until or self._at_rest)() else 0
            if calm == 3:  # by when it has been laid out and painted
                loop.quit()

        timer.timeout.connect(beat)
        with self.watch.lap(name) as lap:
            act()
            timer.start()
            loop.exec()
        timer.stop()
        if self._failure:
            raise RuntimeError(f"{name}: {self._failure}")

    def pause(self, seconds: float, name: str = "wait") -> None:
        end = time.perf_counter() + seconds
        self.do(name, lambda: None, lambda: time.perf_counter() > end)

    def change(self, name: str, **settings: object) -> None:
        from msgspec.structs import replace

        from eduamvm_core.base.messages import msg

        self.do(name, partial(self.document.revise, msg("Load settings"), replace(self.document.settings, **settings)))

    def show(self, name: str, tab: object) -> None:
        self.do(name, partial(self.window.show_page, tab))

    def fill(self) -> None:
        self.do("fill", self.window.header.buttons["fill"].click, lambda: self.document.fills)

    def _at_rest(self) -> bool:
        return self.window.jobs.idle and self.window.drawing.idle

    def _fail(self, why: object) -> None:
        self._failure = why


@contextmanager
def _driver(watch: Stopwatch, folder: Path) -> Iterator[Driver]:
    os.environ.update(dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"), str(folder / "user")))
    if "DISPLAY" not in os.environ:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    try:
        with watch.lap("launch"):
            driver = Driver(watch)
        yield driver
    finally:
        for worker in active_children():
            worker.kill()


def sample(watch: Stopwatch, folder: Path) -> None:
    with _driver(watch, folder) as driver:
        driver.pause(_BROWSING)
        driver.do("open", driver.window.welcome.sample_button.click)
        driver.fill()


def fill(watch: Stopwatch, table: MadeUp | Real, method: str | None = None) -> None:
    with _driver(watch, table.folder) as driver:
        driver.pause(_BROWSING)
        driver.do("open", partial(driver.document.open, table.path))
        driver.change("choose", method=method, use_sensitive=True)
        driver.fill()


def features(watch: Stopwatch, table: MadeUp) -> None:
    from eduamvm_core.settings.policy import Criterion, Policy
    from eduamvm_gui.dialogs import files

    with _driver(watch, table.folder) as driver:
        window, document, project = driver.window, driver.document, table.path.with_name("window.eduamvm")
        driver.pause(_BROWSING)
        driver.do("open", partial(document.open, table.path))
        driver.do("start to fill", document.fill, lambda: window.jobs.latest.fraction or table.rows < 10_000)
        driver.do("cancel", window.header.activity.cancel.click)
        driver.pause(_BROWSING)
        driver.fill()
        driver.show("evaluate", window.results)
        driver.show("diagnose", window.diagnostics)
        driver.show("show the table", window.table)
        _use_the_table(driver)
        driver.show("show Awards", window.awards)
        for name, weight in (("awards", 60), ("rank again", 50)):
            policy = Policy(table.places, (Criterion(LOWER, weight, "lower"), Criterion(HIGHER, 100 - weight)))
            driver.change(name, policy=policy)
        driver.show("show Study", window.study)
        window.study.target.choose(HIGHER)
        driver.do("choose its target", partial(window.study.target.activated.emit, 0))
        driver.do("study", window.study.start.click)
        driver.do("save", partial(window.outputs.spreadsheet_as, table.path.with_stem("filled")))
        files.choose_destination = lambda *_: table.path.with_suffix(".pdf")
        driver.do("report", window.menus.report.trigger)
        driver.do("save project", partial(window.commands.project.save_to, project))
        driver.do("open project", partial(document.open, project))


def _use_the_table(driver: Driver) -> None:
    tab = driver.window.table
    bar = tab.view.verticalScrollBar()
    driver.do("scroll", partial(bar.setValue, bar.maximum() // 2))
    driver.do("select all", tab.view.selectAll)
    driver.do("next marked cell", tab.next_blank.click)
    driver.do("sort by a number", partial(tab.view.heading_clicked.emit, 1))
    driver.do("sort by identifier", partial(tab.view.heading_clicked.emit, 0))
    tab.tools.filter.choose("estimated")
    driver.do("filter", partial(tab.tools.filter.activated.emit, 0))
    tab.tools.search.setText("S000025")
    driver.do("find", tab.tools.search.returnPressed.emit)
    driver.do("undo", driver.document.undo.undo)
    driver.do("redo", driver.document.undo.redo)
