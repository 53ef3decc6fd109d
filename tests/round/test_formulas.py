"""Formulas give what a spreadsheet gives, never take an unknown cell for 0, and are refused clearly when bad."""

import subprocess
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from eduamvm_core.awards.columns import amounts, holds_numbers
from eduamvm_core.base.brackets import renamed
from eduamvm_core.base.errors import UserError
from eduamvm_core.base.status import Status
from eduamvm_core.calculation.evaluation import evaluate, input_of, work_out
from eduamvm_core.profiling.typed import typed_number
from eduamvm_core.round.actions import open_round
from eduamvm_core.settings import Calculation, ReadOptions, Settings
from eduamvm_core.settings.renaming import named_headings, with_headings
from tests.core.tables import csv_of

LIBREOFFICE = Path(__file__).with_name("libreoffice")  # made-up workbooks that it has calculated
ON_NUMBERS = [
    "([Father]+[Mother])/[Members]",
    "-[Members]^2+2^-1*[GPA]-10%",
    "[Father]/([Members]-2)",
    "IFERROR([Father]/([Members]-2),-1)",
    "[Father]/([GPA]-3.005)*([Mother]-2000)",
    "IF(OR([Father]+[Mother]<=4000,([Father]+[Mother])/[Members]<=750),1,0)",
    "AND([GPA]>=3,NOT([Members]>3),[Father]<>[Mother])",
    "IF([GPA]>3.5,[Father],IF([GPA]<2.5,-[Mother],0))",
    "SUM([Father],[Mother],5)-AVERAGE([Father],[GPA])+MIN([GPA],[Members])*MAX([Father],[Mother])",
    "ROUND([GPA]*1.5,2)+ROUND(-[Members]/2,0)+ROUND([Father],-2)",
    "ROUNDUP([GPA]*10,0)+ROUNDDOWN([GPA]*100,0)+INT(-[GPA])+ABS([Mother]-[Father])^0.5",
    "[GPA]+0.1+0.2=[GPA]+0.3",
    "([GPA]>3)*2+([Members]=3)",
]
ON_OTHERS = [
    'IF([Housing]="rented",[Father],[Mother])',
    'IF([Housing]<>"Owned","Tenant",IF([GPA]>=3,"High",[Housing]))',
    'DATEDIF([Born],DATE(2027,2,28),"Y")*1000+DATEDIF([Born],DATE(2026,14,28),"M")',
    'YEAR([Born])*10000+MONTH([Born])*100+DAY([Born])+DATEDIF([Born],DATE(2027,1,1),"D")',
    "IF([Born]>=DATE(2005,6,1),DATE(2027,1,1)-[Born],0)",
]


def families(count=60):
    """Made up, and complete."""
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "Code": [f"A{100 + i}" for i in range(count)],
            "Father": random.integers(50, 500, count) * 10.0,
            "Mother": random.integers(50, 400, count) * 10.0,
            "Members": random.integers(2, 8, count) * 1.0,
            "GPA": random.uniform(2, 4, count).round(2),
            "Housing": random.choice(["Owned", "Rented", "Shared"], count),
            "Born": [date(2003, 1, 1) + timedelta(int(days)) for days in random.integers(0, 1500, count)],
            "Cards": random.choice(["KIP", "PKH", "KIP, PKH", "KKS, KIP", "KKS", "KIP Plus"], count),
            "Decile": [f"Decile {n}" for n in random.choice([1, 2, 4, 5, 8], count)],
        }
    )


def calculating(*formulas):
    return Settings(calculations=tuple(Calculation(f"R{i}", own) for i, own in enumerate(formulas)))


def results(column):
    if holds_numbers(column):
        numbers = amounts(column, np.nan_to_num(column.values))
        return [None if np.isnan(own) else number for own, number in zip(column.values, numbers, strict=True)]
    return [None if np.isnan(value) else column.reading.show(value) for value in column.values]


def calculated(folder, formula, table=None):
    table = families() if table is None else table
    return open_round(csv_of(folder, table), calculating(formula).with_column("Mother", lower=0)).profile.columns[-1]


def have_libreoffice_calculate():
    """Write the two stored workbooks anew. After changing the formulas, run `python -m tests.round.test_formulas`."""
    table, formulas, book = families(), [*ON_NUMBERS, *ON_OTHERS], openpyxl.Workbook()
    letters = dict(zip(table, "ABCDEFGHI", strict=True))
    book.active.append([*table, *(f"Theirs {i}" for i in range(len(formulas)))])
    for row, line in enumerate(table.itertuples(index=False), 2):
        written = (renamed(own, lambda name, row=row: f"{letters[name]}{row}") for own in formulas)
        book.active.append([*line, *("=" + own.replace("[", "").replace("]", "") for own in written)])
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := Path(folder) / "made-up.xlsx")
        soffice = ["soffice", f"-env:UserInstallation={Path(folder).as_uri()}", "--headless"]
        for suffix in ("xlsx", "ods"):
            subprocess.run([*soffice, "--convert-to", suffix, "--outdir", LIBREOFFICE, path], check=True)


@pytest.mark.parametrize("name", ["made-up.xlsx", "made-up.ods"])
def test_values_agree_with_libreoffice_and_its_formulas_are_taken_over(name):
    formulas, first = [*ON_NUMBERS, *ON_OTHERS], len(families().columns)
    theirs = openpyxl.load_workbook(LIBREOFFICE / "made-up.xlsx", data_only=True).active.iter_cols(first + 1, min_row=2)
    columns = open_round(LIBREOFFICE / name, calculating(*formulas)).profile.columns[first:]
    for formula, cells, *both in zip(formulas, theirs, columns[: len(formulas)], columns[len(formulas) :], strict=True):
        values = [None if cell.data_type == "e" else cell.value for cell in cells]
        expected = [own if isinstance(own, str | None) else pytest.approx(float(own), abs=1e-6) for own in values]
        for column in both:
            assert column.formula, formula
            assert results(column) == expected, formula


@pytest.mark.parametrize("formula", ON_NUMBERS)
def test_whatever_the_unknown_cells_hold_the_result_is_within_its_limits_and_moves_only_with_those_needed(
    tmp_path, formula
):
    profile, random = open_round(csv_of(tmp_path, families()), calculating(formula)).profile, np.random.default_rng(1)
    own, rows, inputs, tried = profile.columns[-1].formula, np.arange(len(profile)), {}, {}
    for k in own.inputs:
        column, hidden = profile.columns[k], random.random(len(rows)) < 0.4
        inputs[k] = input_of(
            column, np.where(hidden, Status.BLANK, column.states), np.where(hidden, np.nan, column.values)
        )
        wild = (random.choice(column.values, (len(rows), 200)) * random.choice([0, 0.3, 1, 9], 200)).clip(
            *column.reading.possible
        )
        tried[k] = np.where(hidden[:, None], wild, column.values[:, None])
    found, drawn = work_out(own, inputs, len(rows)), evaluate(own, tried, rows)
    assert not ((drawn < found.low[:, None]) | (drawn > found.high[:, None])).any()
    assert np.isnan(drawn[found.status == Status.LOCKED]).all()
    assert (found.status == Status.CALCULATED).any()
    for k in own.inputs:
        moved = np.abs(evaluate(own, tried | {k: np.roll(tried[k], 1, axis=1)}, rows) - drawn) > 0
        assert not (moved.any(axis=1) & ~found.needs[k]).any()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("[Father]+[Mother]", [None, None, None]),
        ("SUM([Father],[Mother])", [None, None, None]),
        ("OR([GPA]>=3,[Mother]<1000)", [1, None, 1]),
        ("AND([GPA]>=3,[Mother]<1000)", [None, 0, None]),
        ("IF([GPA]>=3,[Father],[Mother])", [900, None, 4500]),
        ("[Father]+[Mother]<=4000", [None, None, 0]),
        ("IF(ISANSWERED([Mother]),[Mother],[Father])", [900, 2000, 4500]),
        ('[Housing]="Owned"', [None, 1, 0]),
        ("YEAR([Born])", [None, 2004, 2004]),
    ],
)
def test_an_unknown_cell_is_no_zero_and_is_needed_only_where_it_matters(tmp_path, formula, expected):
    table = families()
    table.loc[:2, ["Father", "Mother", "GPA"]] = [[900, np.nan, 3.5], [2000, np.nan, 2.5], [4500, np.nan, 3.2]]
    table.loc[:2, "Housing"], table.loc[:2, "Born"] = [None, "Owned", "Rented"], [None, *[date(2004, 3, 1)] * 2]
    assert results(calculated(tmp_path, formula, table))[:3] == expected


def test_a_blank_that_does_not_apply_is_none(tmp_path):
    table = families(150).rename(columns={"Mother": "Wage"})
    table["Employed"] = np.where(table.index % 3, "Yes", "No")
    table.loc[table["Employed"] == "No", "Wage"] = np.nan
    both = table[["Father", "Wage"]]
    for formula, expected in (
        ("[Father]+[Wage]", both.sum(axis=1)),
        ("AVERAGE([Father],[Wage])", both.mean(axis=1)),
        ("MIN([Father],[Wage])", both.min(axis=1)),
    ):
        assert results(calculated(tmp_path, formula, table)) == expected.tolist()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=if([gpa]>=2,75;ROUND([Father]*0,5;0);0)", lambda t: np.where(t.GPA >= 2.75, t.Father / 2, 0)),
        ("IF([Members]>3,500,MAX([Members]*200,750))", lambda t: np.where(t.Members > 3, 500, 750)),
        ("([GPA]>3)=([Members]>3)", lambda t: (t.GPA > 3) == (t.Members > 3)),
        ("[Father]*0,5", lambda t: t.Father / 2),
        ('INCLUDES([Cards],"kip")', lambda t: t.Cards.isin(["KIP", "KIP, PKH", "KKS, KIP"])),
        ('INCLUDES([Cards];"PKH";“KKS”)', lambda t: t.Cards.str.contains("PKH|KKS")),
        ("[Decile]<=4", lambda t: t.Decile.str[-1].astype(int) <= 4),
        ('"Decile 4">[Decile]', lambda t: t.Decile.str[-1].astype(int) < 4),
        ('[Born]>="2005-01-01"', lambda t: t.Born >= date(2005, 1, 1)),
        ("DAYS(DATE(2027,1,1),[Born])", lambda t: [(date(2027, 1, 1) - born).days for born in t.Born]),
        ('[Code]="a103"', lambda t: t.Code == "A103"),
    ],
)
def test_semicolons_ticks_bands_and_dates(tmp_path, formula, expected):
    assert results(calculated(tmp_path, formula)) == np.array(expected(families()), float).tolist()


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("[Father]+", "ends too soon"),
        ("SUM([Father]", "round bracket is missing"),
        ("[Father", "lacks one of its"),
        ('[Housing]="Owned', "closing quote"),
        ("[Father] [Mother]", r"from “\[Mother\]” on"),
        ("Father*2", "Put a heading in"),
        ("[Uncle]*2", "no column called “Uncle”"),
        ("[R0]+1", "from itself: R0 → R0"),
        ("[Father]/0", "divides by zero"),
        ("[Housing]+1", "holds words"),
        ('[Housing]>"Owned"', "no order"),
        ('[Father]="much"', "where a text is needed"),
        ("EXEC(1)", "no function EXEC"),
        ("NOT(1,2)", "too few or too many"),
        ("TODAY()-[Born]", "from day to day"),
        ("[Father]<=750.000", "between thousands"),
        ("IF([Father]<=4.000.000;1;0)", "between thousands"),
        ("OR([Father]<=4,000,000)", "between thousands"),
        ("[Father]<=1,250", "between thousands"),
        ("[Father]<=62.750", "between thousands"),
        ("OR([GPA]>3,[Father]+[Mother]<=1,500)", "“1,500” seems to have marks"),
        ("MIN([Father],2,500)", "between thousands"),
        ("[Born]<=31/12/2004", "Write a date like"),
        ("IF([Born]<2004-12-31;1;0)", "Write a date like"),
        ("3<[GPA]<3.5", "one sign"),
        pytest.param("-" * 3000 + "1", "too long", id="deep"),
    ],
)
def test_a_bad_formula_is_refused_clearly(tmp_path, formula, said):
    with pytest.raises(UserError, match=said):
        calculated(tmp_path, formula)


def test_columns_use_each_other_in_any_order_but_not_in_a_circle(tmp_path):
    path, settings = (
        csv_of(tmp_path, families()),
        calculating("[R1]*2", "[Dad]+1").with_column("Father", short_name="Dad"),
    )
    assert results(open_round(path, settings).profile.columns[-2]) == (families().Father * 2 + 2).tolist()
    with pytest.raises(UserError, match="R0 → R1 → R0"):
        open_round(path, calculating("[R1]*2", "[R0]+1"))


def test_a_division_by_zero_and_an_answer_that_nobody_gave_are_pointed_out(tmp_path):
    column, zero = calculated(tmp_path, "[Father]/([Members]-2)"), families().Members == 2
    assert ((column.states == Status.LOCKED) == zero).all()
    assert f"divides by zero in rows {zero.idxmax() + 2}, " in str(column.notes[0].text)
    assert str(calculated(tmp_path, '[Housing]="Rentd"').notes[0].text) == "Nobody’s Housing is “Rentd”."


def test_next_years_headings_reach_into_formulas():
    settings = calculating('IF([Pay [gross]]]>1,"[Pay]",[R1])', "[Pay]")
    assert named_headings(settings) == ["Pay [gross]", "Pay"]
    after = with_headings(settings, {"Pay [gross]": "Gross", "Pay": "Net"})
    assert after == calculating('IF([Gross]>1,"[Pay]",[R1])', "[Net]")


def workbook(folder, formula, stored=lambda line: "", typed_over=(), settings=None):
    table = families().drop(columns="Born")
    table.loc[3, "Mother"] = np.nan
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Weight", 0.25])
        sheet.write_row(2, 0, [*table, "Result"])
        for row, line in enumerate(table.itertuples(index=False), 3):
            sheet.write_row(row, 0, [None if pd.isna(cell) else cell for cell in line])
            if row - 3 in typed_over:
                sheet.write(row, 8, 77)
            else:
                sheet.write_formula(row, 8, formula.format(row + 1), None, stored(line))
    return open_round(folder / "a.xlsx", settings).profile.columns[-1], table


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=(B{0}+C{0})/D{0}", lambda t: (t.Father + t.Mother) / t.Members),
        ("=SUM($B{0}:D{0})*$B$1", lambda t: (t.Father + t.Mother + t.Members) / 4),
        ('=IF(C{0}="",0,C{0}*2)', lambda t: t.Mother * 2),
        ('=IF(ISBLANK(C{0}),"",IFERROR(B{0}/C{0},0))', lambda t: t.Father / t.Mother),
    ],
)
def test_a_workbooks_row_formula_is_calculated_even_without_stored_results(tmp_path, formula, expected):
    column, table = workbook(tmp_path, formula, typed_over=[7])
    assert column.values == pytest.approx(np.where(table.index == 7, 77, expected(table)), nan_ok=True)
    assert np.flatnonzero(column.states == Status.CALCULATED).tolist() == [3]


@pytest.mark.parametrize(
    "formula", ["=B{0}/MAX(B:B)", "=SQRT(B{0})", "=B{0}+B4", "=Other!B{0}", "=B{0}*3", '=B{0}*2+IF(C{0}="",0,0)']
)
def test_a_formula_that_reads_more_than_its_row_or_gives_other_results_is_read_as_stored(tmp_path, formula):
    column, table = workbook(tmp_path, formula, lambda line: line.Father * 2)
    assert (column.formula, column.values.tolist()) == (None, (table.Father * 2).tolist())


@pytest.mark.parametrize(("formula", "is_warned"), [("=SQRT(4)*B{0}", True), ("=2*B{0}", False)])
def test_a_formula_on_results_that_are_read_as_stored_says_so(tmp_path, formula, is_warned):
    column, _ = workbook(tmp_path, formula, lambda line: line.Father * 2, settings=calculating("[Result]+1"))
    assert any("may have taken a blank for 0" in str(note.text) for note in column.notes) == is_warned


def test_a_formula_is_taken_over_from_several_sheets_whatever_the_order_of_their_columns(tmp_path):
    table = families()[["Code", "Father", "Members"]]
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for own, formula in ((table[:30], "=B{0}/C{0}"), (table.iloc[30:, [0, 2, 1]], "=C{0}/B{0}")):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, [*own, "Per head"])
            for row, line in enumerate(own.itertuples(index=False), 1):
                sheet.write_row(row, 0, line)
                sheet.write_formula(row, 3, formula.format(row + 1), None, line.Father / line.Members)
    column = open_round(tmp_path / "a.xlsx", Settings(reading=ReadOptions(all_sheets=True))).profile.columns[3]
    assert str(column.set_aside) == "Calculated as [Father]/[Members]."
    assert column.values == pytest.approx(table.Father / table.Members)
    assert column.reading.show(1234.56789) == "1234.57"


def with_shares(folder):
    """Made up. Attendance is stored as 0.85 and shown as 85%, and so is the result of a formula."""
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet, percent = book.add_worksheet(), book.add_format({"num_format": "0%"})
        sheet.write_row(0, 0, ["Stored", "Typed", "Plain", "Absent"])
        for row, number in enumerate([*range(60, 100, 2)] * 2, 1):
            sheet.write(row, 0, number / 100, percent)
            sheet.write_row(row, 1, [f"{number}%", number])
            sheet.write_formula(row, 3, f"=1-A{row + 1}", percent, 1 - number / 100)
    return folder / "a.xlsx"


@pytest.mark.parametrize(
    ("column", "right", "wrong"), [("Stored", "80%", "80"), ("Typed", "80", "80%"), ("Plain", "80", "80%")]
)
def test_a_limit_in_per_cent_has_to_be_on_its_columns_scale(tmp_path, column, right, wrong):
    path = with_shares(tmp_path)
    assert open_round(path, calculating(f"[{column}]>={right}")).profile.columns[-1].values.sum() == 20
    with pytest.raises(UserError, match=f"like {right}, not {wrong}"):
        open_round(path, calculating(f"{wrong}<=[{column}]"))


def test_a_workbooks_formula_that_is_shown_in_per_cent_is_still_shown_and_typed_so(tmp_path):
    column = open_round(with_shares(tmp_path)).profile.columns[-1]
    assert column.formula
    assert (column.reading.show(column.values[0]), typed_number(column, "25%")) == ("40%", 0.25)


@pytest.mark.parametrize("formula", ["[Decile]<=8", "[Decile]>=1", "[Decile]*2<20"])
def test_a_blank_may_hide_a_numbered_answer_that_nobody_else_gave(tmp_path, formula):
    table = families()
    table.loc[0, "Decile"] = None
    assert results(calculated(tmp_path, formula, table))[:2] == [None, 1]


@pytest.mark.parametrize("formula", ["DATE(27,1,1)-[Born]", 'DATEDIF(DATE(2027,1,1),[Born],"D")'])
def test_a_year_without_its_century_and_dates_in_the_wrong_order_give_no_value(tmp_path, formula):
    assert set(results(calculated(tmp_path, formula))) == {None}


if __name__ == "__main__":
    have_libreoffice_calculate()
