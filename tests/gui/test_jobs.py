"""Background work can be cancelled, replaced or killed, and the window carries on."""

import os
import time

from eduamvm_core.messages import msg

WORKING = msg("Filling")


def report_for_ever(progress):
    while True:
        progress.report(0.5, WORKING)
        time.sleep(0.01)


def never_report(progress):
    progress.report(0.5, WORKING)
    time.sleep(3600)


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
    worker = next(worker for worker in jobs._workers if worker.job)
    user.click(user.window.header.activity.cancel)
    assert not user.window.header.activity.isVisible()
    user.until(lambda: worker.ready)
    assert results == []


def test_a_job_that_ignores_cancel_is_killed(user):
    jobs = user.window.jobs
    jobs.start("test", WORKING, never_report, done=print)
    user.until(lambda: jobs.latest.fraction == 0.5)
    worker = next(worker for worker in jobs._workers if worker.job)
    jobs.cancel("test")
    user.until(lambda: not worker.process.is_alive())


def test_only_the_newest_job_in_a_slot_is_heard(user):
    jobs, results = user.window.jobs, []
    jobs.start("test", WORKING, double, 1, done=results.append)
    jobs._poll()
    jobs.start("test", WORKING, double, 2, done=results.append)
    user.until(lambda: not jobs.latest)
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
