"""Learning from an earlier year, on made-up lists."""

import numpy as np
import pandas as pd
import pytest

from eduamvm_core.base.errors import UserError
from eduamvm_core.cli import main
from eduamvm_core.dataset.earlier_facts import facts_in
from eduamvm_core.imputation.drift import UNCHANGED, drift
from eduamvm_core.round import outputs
from eduamvm_core.round.actions import fill, open_round, revise, typed_corrections
from eduamvm_core.round.earlier_year import LEARN, learn_from
from eduamvm_core.round.guard import Output, WouldLoseWork, check_outputs
from eduamvm_core.round.newer_export import update_from
from eduamvm_core.settings import Settings
from tests.core.tables import command, csv_of, lines_of, mixed, settings_for, with_gaps

USED = "also learned from"


def cohort(rows, seed, year=2027):
    """The award follows the other columns in a way that 60 rows are too few to show."""
    random = np.random.default_rng(seed)
    maths, essay, hours = random.uniform(40, 100, (3, rows)).round(1)
    award = 3000 + 900 * np.sin(maths / 6) + 20 * np.abs(essay - 70) + random.normal(0, 60, rows)
    numbers = [f"{year}-{number}" for number in random.choice(np.arange(10_000, 99_999), rows, replace=False)]
    return pd.DataFrame(
        {"Student ID": numbers, "Maths": maths, "Essay": essay, "Attendance": hours, "Family income": award.round()}
    )


TRUTH = cohort(60, 1)
NOW, EARLIER = with_gaps(TRUTH, 0.3, ["Family income"]), cohort(400, 2, 2026)


def learning(folder, *earlier, now=NOW, settings=None):
    paths = [csv_of(folder, table, f"earlier{k}.csv") for k, table in enumerate(earlier)]
    return learn_from(open_round(csv_of(folder, now), settings or Settings(estimate_all=True)), paths)


def error(filled):
    rows, values = filled.fills.of_column(4)
    return np.sqrt(np.mean((values - TRUTH["Family income"].to_numpy()[rows]) ** 2))


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    return fill(learning(tmp_path_factory.mktemp("alone")))


@pytest.mark.parametrize("factor", [1, 1.3, 1000])
def test_an_earlier_year_cuts_the_error_whatever_its_units(tmp_path, alone, factor):
    filled = fill(learning(tmp_path, EARLIER.assign(**{"Family income": EARLIER["Family income"] * factor})))
    assert error(filled) < 0.7 * error(alone)
    assert USED in str(filled.plan[4].why)
    assert ("this year’s scale" in str(filled.plan[4].why)) == (factor != 1)
    cells = filled.fills.estimated[4]
    true = TRUTH["Family income"].to_numpy()[cells.rows]
    assert np.mean((cells.uncertainty.low <= true) & (true <= cells.uncertainty.high)) >= 0.75
    assert cells.donors.max() < len(filled.table) == 60
    assert filled.fills.total == alone.fills.total


def test_an_unrelated_year_changes_nothing(tmp_path, alone):
    filled = fill(learning(tmp_path, EARLIER.assign(Maths=EARLIER["Maths"].to_numpy()[::-1])))
    assert "no gain" in str(filled.plan[4].why)
    assert error(filled) == error(alone)


@pytest.mark.parametrize(
    "again",
    [
        NOW,
        NOW.drop(columns="Student ID")[::-1],
        NOW.drop(columns="Student ID") * 1.07,
        NOW.assign(**{name: NOW[name] + np.resize([2, -2], 60) for name in ("Maths", "Essay", "Attendance")}),
    ],
)
def test_the_same_people_fake_no_gain(tmp_path, alone, again):
    filled = fill(learning(tmp_path, again))
    assert filled.profile.earlier[0].returning == 60
    assert USED not in str(filled.plan[4].why)
    assert np.array_equal(filled.fills.estimated[4].uncertainty.low, alone.fills.estimated[4].uncertainty.low)


def test_numbers_that_are_dealt_afresh_each_year_are_not_the_same_people(tmp_path):
    forms = {"Student ID": [f"APP-{1000 + k}" for k in range(60)]}
    (year,) = learning(tmp_path, EARLIER[:60].assign(**forms), now=NOW.assign(**forms)).profile.earlier
    assert len(year.values) >= 58


def test_headings_and_levels_are_matched_by_meaning(tmp_path):
    now, then = mixed(60, 1), mixed(200, 2)
    worded = then.assign(
        Housing=then["Housing"].str.upper().replace("SHARED", "Dormitory"),
        Motivation=then["Motivation"].map({"Low": "Rendah", "Medium": "Sedang", "High": "Tinggi"}),
    ).rename(columns={"Parental income": "Parental income (per month)", "GPA": " gpa"})
    profile = learning(tmp_path, worded.iloc[:, ::-1], now=now).profile
    (year,) = profile.earlier
    assert sorted(year.headings) == list(range(7))
    for j in (5, 6):
        values = year.values[:, list(year.headings).index(j)]
        shares = pd.Series([profile.columns[j].reading.show(v) for v in values[~np.isnan(values)]]).value_counts()
        assert set(shares.index) == set(then.iloc[:, j]) - {"Shared"}
    gpa, motivation = (year.values[:, list(year.headings).index(j)] for j in (1, 6))
    assert np.corrcoef(gpa, motivation)[0, 1] > 0.8


def test_sensitive_and_unlearned_columns_stay_unused(tmp_path):
    now, then = (table.assign(Gender=np.resize(["Male", "Female"], len(table))) for table in (NOW, EARLIER))
    (year,) = learning(tmp_path, then, now=now, settings=settings_for("Essay", learn=False)).profile.earlier
    assert set(year.unused) == {"Essay", "Gender"}


def test_only_facts_are_taken_from_a_project_and_a_filled_file(tmp_path):
    then = with_gaps(EARLIER[:100], 0.2, ["Family income"])
    then.loc[0, "Maths"] = 9999
    blank, gone = then.index[then["Family income"].isna()][:2]
    old = open_round(csv_of(tmp_path, then, "2026.csv"), Settings(estimate_all=True))
    corrections = old.corrections.with_cells(typed_corrections(old.dataset, {(blank, 4): 3456.0}))
    old = fill(revise(old, LEARN, corrections=corrections.with_applicants(left_out=[int(gone)])))
    outputs.save_project(old, tmp_path / "2026.eduamvm")
    outputs.save_spreadsheet(old, tmp_path / "2026.xlsx")
    for name in ("2026.eduamvm", "2026.xlsx"):
        (file,) = learn_from(learning(tmp_path), [tmp_path / name]).corrections.files
        columns = {column.name: pd.Series(column.values, dtype=float) for column in facts_in(file).columns}
        assert sorted(columns["Family income"].dropna()) == sorted([*then["Family income"].dropna(), 3456])
        assert columns["Maths"].max() <= 100
        assert len(columns["Maths"]) == 99 or name.endswith("xlsx")


def test_the_command_stores_and_replays_it_and_names_nobody(tmp_path, capsys):
    source, earlier = csv_of(tmp_path, NOW), csv_of(tmp_path, EARLIER, "2026.csv")
    out, audit, project = tmp_path / "out.xlsx", tmp_path / "audit.csv", tmp_path / "p.eduamvm"
    words = "fill", source, "--estimate-all", "--learn-from", earlier, "-o", out, "--audit", audit, "--project", project
    command(capsys, *words)
    result = command(capsys, *words)  # a repeated command loses no work
    assert USED in result["columns"][4]["reason"]
    assert result["filled"] == len(lines_of(audit)) == NOW["Family income"].isna().sum()
    assert b"2026-" not in audit.read_bytes() + open_round(project).corrections.files[0].source.data
    earlier.unlink()
    assert command(capsys, "replay", project, "-o", tmp_path / "again.xlsx")["identical"]
    ranked = command(capsys, "awards", project, "--places", 5, "--lower", "Family income=1")
    assert len(ranked["applicants"]) == 60


def test_the_guard_protects_the_earlier_file_wherever_it_is(tmp_path):
    earlier = tmp_path / "filled.xlsx"  # an output of ours, which another may otherwise replace
    outputs.save_spreadsheet(fill(open_round(csv_of(tmp_path, with_gaps(EARLIER[:50]), "2026.csv"))), earlier)
    now = learn_from(learning(tmp_path), [earlier, earlier])
    assert len(now.corrections.files) == 1
    with pytest.raises(WouldLoseWork, match="an earlier year"):
        check_outputs(now, [(Output.SPREADSHEET, earlier)])
    with pytest.raises(WouldLoseWork, match="an earlier year"):
        check_outputs(now, [(Output.SPREADSHEET, earlier.rename(tmp_path / "moved.xlsx"))])


def test_a_file_with_other_columns_or_none_is_refused(tmp_path, capsys):
    with pytest.raises(UserError, match="none of the columns"):
        learning(tmp_path, {"Height": range(20), "Weight": np.arange(20) % 7})
    assert main(["profile", str(csv_of(tmp_path, NOW)), "--learn-from", str(tmp_path / "gone.csv")]) == 2
    assert "not found" in capsys.readouterr().err


def test_only_a_plain_drift_is_corrected():
    then, now = np.random.default_rng(0).normal(70, 10, (2, 300))
    assert drift(then, now[:50]) == UNCHANGED
    assert drift(then / 25, now[:50]) == pytest.approx((25, 0), rel=0.05)
    factor, shift = drift(then - 100, now[:50])
    assert (factor, shift) == pytest.approx((1, 100), rel=0.05)
    assert drift(then, np.full(50, 3.0)) is None


def test_a_copy_is_known_even_in_a_few_coarse_columns(tmp_path):
    random = np.random.default_rng(0)
    now, then = (pd.DataFrame(random.integers(1, 5, (80, 3)), columns=["Rooms", "Siblings", "Semester"]) for _ in "ab")
    gappy = with_gaps(now)
    assert [year.returning for year in learning(tmp_path, gappy, now, then, now=gappy).profile.earlier] == [80, 80, 0]


@pytest.mark.parametrize(("their_incomes", "dropped"), [(NOW, 60), (TRUTH, 0)])
def test_partial_look_alikes_stay_only_if_they_know_the_blanks_too(tmp_path, their_incomes, dropped):
    further = {f"Test {k}": np.random.default_rng(k).uniform(0, 100, 60).round(1) for k in range(3)}
    now, then = (table.drop(columns="Student ID").assign(**further) for table in (NOW, their_incomes))
    (year,) = learning(tmp_path, then.assign(Essay=EARLIER["Essay"][:60]), now=now).profile.earlier
    assert year.returning == pytest.approx(dropped, abs=4)


def test_a_newer_export_keeps_the_earlier_year_and_knows_who_has_applied_again(tmp_path):
    before = fill(learning(tmp_path, EARLIER))
    after = update_from(before, csv_of(tmp_path, pd.concat([NOW, EARLIER[:5]]), "newer.csv")).round
    assert after.profile.earlier[0].returning >= before.profile.earlier[0].returning + 5
    assert USED in str(after.plan[4].why)


def test_the_project_keeps_nothing_that_this_year_has_no_use_for(tmp_path):
    now = NOW.assign(Religion=np.resize(["Hindu", "Islam"], 60), Guardian=np.resize(["Ayu", "Budi", "Dewi"], 60))
    then = EARLIER.assign(
        Religion=np.resize(["Hindu", "Islam"], 400),
        Guardian=np.resize(["Agus", "Budi", "Citra"], 400),
        Debt=np.arange(400) % 37,
    )
    learned = learning(tmp_path, then, now=now)
    (file,), (year,) = learned.corrections.files, learned.profile.earlier
    assert set(year.unused) == set(facts_in(file).dropped) == {"Religion", "Debt"}
    assert not any(word in file.source.data for word in (b"Hindu", b"Agus", b"Citra"))
    guardians = year.values[:, list(year.headings).index(6)]
    assert {learned.profile.columns[6].reading.show(value) for value in guardians[~np.isnan(guardians)]} == {"Budi"}
    allowed = learning(tmp_path, then, now=now, settings=Settings(use_sensitive=True, estimate_all=True))
    assert allowed.profile.earlier[0].unused == ("Debt",)


def test_an_earlier_file_without_rows_is_named_in_the_refusal(tmp_path):
    with pytest.raises(UserError, match=r"earlier0\.csv cannot be learned from"):
        learning(tmp_path, EARLIER[:0])
