"""A diagnosis in words and tables."""

from eduamvm_core.base.messages import Message, figure, msg, plural, tr
from eduamvm_core.base.shortening import some_of
from eduamvm_core.diagnostics.diagnosis import MOST_TESTED, Diagnosis
from eduamvm_core.diagnostics.distributions import Distribution, KnownAndFilled
from eduamvm_core.diagnostics.little import LittlesTest
from eduamvm_core.diagnostics.predictors import CLEAR
from eduamvm_core.reports.result_table import ResultTable

WHY_FILLS_DIFFER = msg(
    "Estimates bunch nearer the middle than known values do, because each is a best guess. "
    "They lean to one side when the applicants with blanks differ from the others."
)


def conclusion(diagnosis: Diagnosis) -> str:
    """Say in one sentence whether the blanks fall by chance."""
    little = diagnosis.little
    if not diagnosis.patterns:
        return tr("Nothing is missing from the columns that are in use.")
    if diagnosis.links:
        link = diagnosis.links[0]
        return tr(
            "The blanks do not fall by chance: {column} is blank more often where {group}.",
            column=diagnosis.names[link.column],
            group=link.group,
        )
    if isinstance(little, LittlesTest) and little.p < CLEAR:
        return tr("The blanks may not fall by chance, though no single column predicts them.")
    if isinstance(little, LittlesTest) or diagnosis.links is not None:
        return tr("The blanks look like chance: no column predicts who has them.")
    return tr("There is too little to tell whether the blanks fall by chance.")


def explanation(diagnosis: Diagnosis) -> str:
    """Give the evidence for the conclusion, and its limits, in a few sentences."""
    parts: list[object] = []
    if diagnosis.patterns:
        parts += [little_sentence(diagnosis.little)]
        if diagnosis.links:
            parts += [tr("Leaving out incomplete applicants would hit some groups harder than others.")]
        parts += [tr("No test can tell whether a value is blank because of what it is, such as a high income.")]
        if diagnosis.rows > MOST_TESTED:
            parts += [
                tr("The tests used a sample of {rows:,} of the {all:,} rows.", rows=MOST_TESTED, all=diagnosis.rows)
            ]
    if diagnosis.not_applicable:
        parts.append(
            plural(
                "{count:,} empty cell does not apply, and is not counted as missing.",
                "{count:,} empty cells do not apply, and are not counted as missing.",
                diagnosis.not_applicable,
            )
        )
    return " ".join(map(str, parts))


def little_sentence(little: LittlesTest | Message) -> str:
    """Say what Little's test found, or why it cannot be run."""
    if isinstance(little, Message):
        return tr("Little’s test cannot be run here: {why}.", why=little)
    if little.p < CLEAR:
        return tr("Little’s test finds that applicants with different blanks also differ in their other numbers.")
    return tr("Little’s test finds no sign that applicants with different blanks differ in their other numbers.")


def diagnostic_tables(diagnosis: Diagnosis) -> list[ResultTable]:
    """Return those of the diagnosis's tables that have any rows."""
    tables = [patterns_table(diagnosis), links_table(diagnosis), little_table(diagnosis), comparison_table(diagnosis)]
    return [table for table in tables if table.rows]


def patterns_table(diagnosis: Diagnosis) -> ResultTable:
    """Tabulate which columns are most often blank together."""

    def named(columns: tuple[int, ...]) -> str:
        return some_of([diagnosis.names[j] for j in columns], 6)

    counts = [(tr("Nothing"), diagnosis.complete_rows), *((named(p.columns), p.rows) for p in diagnosis.patterns)]
    if rest := diagnosis.rows - sum(count for _, count in counts):
        counts.append((tr("Any other pattern"), rest))
    rows = [[name, figure(count), figure(count / diagnosis.rows, ".1%")] for name, count in counts]
    return ResultTable(tr("The commonest patterns"), [tr("What is blank"), tr("Applicants"), tr("Share")], rows)


def links_table(diagnosis: Diagnosis) -> ResultTable:
    """Tabulate the groups in which a column is clearly blank more often."""
    explained = {
        tr("Blank there"): tr("The share of that group for whom the column is blank."),
        tr("Blank elsewhere"): tr("The share of the other applicants for whom it is blank."),
        tr("Corrected p"): tr(
            "The chance of so large a difference if blanks fell by chance, allowing for the number of groups tried "
            "(Fisher’s exact test, Bonferroni). Below 0.05 counts as clear."
        ),
    }
    rows = [
        [diagnosis.names[k.column], str(k.group), figure(k.share, ".0%"), figure(k.share_elsewhere, ".0%"), _p(k.p)]
        for k in diagnosis.links or ()
    ]
    headings = [tr("Column"), tr("Blank more often where"), *explained]
    caption = tr("Only clear differences are listed, and at most three for a column.")
    return ResultTable(tr("Which columns predict a blank"), headings, rows, 2, caption, explained)


def little_table(diagnosis: Diagnosis) -> ResultTable:
    """Tabulate the figures of Little's test. It has no rows if the test could not be run."""
    explained = {
        "χ²": tr("How far the averages of each pattern of blanks lie from everyone’s."),
        tr("Degrees of freedom"): tr("About what χ² would be if blanks fell by chance."),
        "p": tr("The chance of so large a χ² if blanks fell by chance. Below 0.05 counts as clear."),
    }
    test, rows = diagnosis.little, []
    if isinstance(test, LittlesTest):
        counts = map(figure, (test.rows, test.columns, test.patterns))
        rows = [[*counts, figure(test.statistic, ",.1f"), figure(test.freedom), _p(test.p)]]
    caption = tr("Run on columns of numbers, by rank, so that one extreme value cannot decide it.")
    if isinstance(test, LittlesTest) and test.sampled:
        caption += " " + tr("A sample of {rows:,} of the {all:,} rows was used.", rows=test.rows, all=diagnosis.rows)
    headings = [tr("Rows"), tr("Columns"), tr("Patterns"), *explained]
    return ResultTable(tr("Little’s test"), headings, rows, 0, caption, explained)


def comparison_table(diagnosis: Diagnosis) -> ResultTable:
    """Tabulate each column's typical known value beside its typical filled one."""

    def typical(comparison: KnownAndFilled, own: Distribution) -> str:
        show = comparison.reading.show
        if not own.middle:
            return show(own.typical)
        return tr(
            "{score} ({low} to {high})", score=show(own.typical), low=show(own.middle[0]), high=show(own.middle[1])
        )

    rows = [
        [c.name, typical(c, c.known), typical(c, c.filled), *(figure(int(d.counts.sum())) for d in (c.known, c.filled))]
        for c in diagnosis.comparisons
    ]
    headings = [tr("Column"), tr("Typical known value"), tr("Typical filled value"), tr("Known"), tr("Filled")]
    caption = tr("The median, with the middle half in brackets; or the commonest answer.")
    return ResultTable(tr("Known against filled values"), headings, rows, 3, caption)


def _p(value: float) -> str:
    return "<" * (value < 0.001) + figure(max(value, 0.001), ".3f")
