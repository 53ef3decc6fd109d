"""Fairness figures in words and a table."""

from eduamvm_core.awards.columns import holds_numbers
from eduamvm_core.awards.decision import Decision
from eduamvm_core.awards.fairness import SMALLEST_GROUP, Bias, Fairness
from eduamvm_core.base.messages import figure, plural, tr
from eduamvm_core.profiling.profile import ColumnProfile
from eduamvm_core.reports.awards import NONE
from eduamvm_core.reports.result_table import ResultTable


def fairness_conclusion(fairness: Fairness) -> str:
    """Say in one sentence how far apart the groups' shares of places are."""
    if len(fairness.groups) < 2:
        return tr("There are not two groups of {least} or more applicants to compare.", least=SMALLEST_GROUP)
    lowest, *_, highest = sorted(fairness.groups, key=lambda group: group.award_rate)
    return tr(
        "The share who get an award runs from {low:.1%} ({lowest}) to {high:.1%} ({highest}).",
        low=lowest.award_rate,
        lowest=lowest.name,
        high=highest.award_rate,
        highest=highest.name,
    )


def fairness_table(decision: Decision, fairness: Fairness) -> ResultTable:
    """Return the groups' figures as a table."""
    columns = decision.rules.profile.columns
    tried = sorted({j for group in fairness.groups for j in group.bias})
    missing, placed, expected = tr("Missing"), tr("Get an award"), tr("Expected")
    errors = [tr("Error in {column}", column=columns[j].label) for j in tried]
    explanations = {
        missing: tr("The share of the group’s cells that the policy needs and that are not known."),
        placed: tr("The share of the group that gets an award if the list is taken as it stands."),
        expected: tr("The share that would get one if every blank were known. More than get one: verify this group."),
    } | dict.fromkeys(errors, tr("Estimate minus truth, on average, when the group’s known cells are hidden."))
    lines = [
        [
            str(group.name),
            figure(group.applicants),
            *(figure(share, ".1%") for share in (group.share_missing, group.award_rate, group.expected_rate)),
            *(_bias(columns[j], group.bias[j]) if j in group.bias else NONE for j in tried),
        ]
        for group in fairness.groups
    ]
    notes = [tr("+ means estimated too high, − too low, and * more than chance would explain.")] if tried else []
    if tried and fairness.sample:
        notes.append(tr("Errors were measured on a sample of up to {cells:,} cells a column.", cells=fairness.sample))
    if fairness.suppressed:
        hidden = plural(
            "{count:,} group of fewer than {least} is not shown by itself.",
            "{count:,} groups of fewer than {least} are not shown by themselves.",
            fairness.suppressed,
            least=SMALLEST_GROUP,
        )
        notes.append(str(hidden))
    headings = [tr("Group") if fairness.column is None else columns[fairness.column].label, tr("Applicants")]
    headings += [missing, placed, expected, *errors]
    return ResultTable(fairness_conclusion(fairness), headings, lines, 1, " ".join(notes), explanations)


def _bias(column: ColumnProfile, bias: Bias) -> str:
    size = column.reading.show_amount(abs(bias.mean))
    amount = size if holds_numbers(column) else tr("{amount} points", amount=size)
    return f"{'−' if bias.mean < 0 else '+'}{amount}{'*' * (abs(bias.mean) > bias.margin)}"
