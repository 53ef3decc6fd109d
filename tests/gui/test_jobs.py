"""Background work can be cancelled, replaced or killed, and the window carries on."""

import os
import time
from itertools import product

import numpy as np

from eduamvm_core.base.messages import msg
from eduamvm_gui.background.link import Phase

WORKING = msg("Filling")


def report_for_ever(progress):
    while True:
        progress.report(0.5, WORKING)
        time.sleep(0.01)


def never_report(progress):
    progress.report(0.5, WORKING)
    time.sleep(3600)


def finish_late(progress):
    progress.report(0.5, WORKING)
    time.sleep(0.5)
    return "late"


def die(progress):
    os._exit(1)


def double(number, progress):
    return 2 * number


def divide_by_zero(progress):
    return 1 / 0


def test_cancel_stops_a_job_and_keeps_its_worker(user):
    jobs, results = user.window.jobs, []
    jobs.start("test", WORKING, report_for_ever, done=results.append)
    user.until(lambda: jobs.latest.fraction == 0.5)
    worker = next(worker for worker, job in jobs._workers.items() if job)
    user.click(user.window.header.activity.cancel)
    assert not user.window.header.activity.isVisible()
    user.until(lambda: jobs.idle)
    assert worker.process.is_alive()
    assert results == []


def test_a_job_that_ignores_cancel_is_killed(user):
    jobs = user.window.jobs
    jobs.start("test", WORKING, never_report, done=print)
    user.until(lambda: jobs.latest.fraction == 0.5)
    worker = next(worker for worker, job in jobs._workers.items() if job)
    jobs.cancel("test")
    user.until(lambda: not worker.process.is_alive())


def test_only_the_newest_job_in_a_slot_is_heard(user):
    jobs, results = user.window.jobs, []
    jobs.start("test", WORKING, finish_late, done=results.append)
    user.until(lambda: jobs.latest.fraction == 0.5)
    jobs.start("test", WORKING, double, 2, done=results.append)
    user.until(lambda: jobs.idle)
    assert results == [4]


def test_the_window_carries_on_after_a_crash_or_a_fault(user):
    user.open()
    for work, words in ((die, "stopped unexpectedly"), (divide_by_zero, "ZeroDivisionError")):
        user.window.jobs.start("test", WORKING, work, done=print)
        user.until(lambda: not user.window.jobs.latest)
        assert words in user.window.banner.label.text()
    user.fill()
    assert user.document.fills.total == 192


def test_a_cancelled_fill_leaves_the_table_as_it_was(user):
    user.open()
    user.click(user.window.header.buttons["fill"])
    user.click(user.window.header.activity.cancel)
    assert user.document.fills is None
    assert user.window.header.buttons["fill"].isEnabled()


def test_a_job_can_be_cancelled_or_lost_while_its_table_is_on_the_way(user):
    jobs, results, table = user.window.jobs, [], np.ones(30_000_000)
    for phase, killed in product((Phase.SENDING, Phase.RECEIVING), (False, True)):
        jobs.start("test", WORKING, double, table, done=results.append)
        while not (busy := [worker for worker in jobs._workers if worker.phase is phase]):
            jobs._poll()
        busy[0].process.kill() if killed else jobs.cancel("test")
        user.until(lambda: jobs.idle)
        jobs.start("test", WORKING, double, 2, done=results.append)
        user.until(lambda: jobs.idle)
    assert results == [4] * 4


def test_a_job_that_cannot_be_sent_fails_alone(user):
    jobs, results = user.window.jobs, []
    jobs.start("bad", WORKING, double, lambda: None, done=results.append)
    jobs.start("good", WORKING, double, 2, done=results.append)
    user.until(lambda: jobs.idle)
    assert results == [4]
    assert "unexpected" in user.window.banner.label.text()
