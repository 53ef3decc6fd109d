"""Words that stand in an order: low to high, grades, degree classes, schooling."""

import re
from collections.abc import Sequence

# Each scale runs from lowest to highest, and "/" joins words of one rank.
_DEGREES = (  # of anything at all, be it need, health or consent
    "none/tidakada verylow/sangatrendah low/rendah lowermiddle/menengahbawah "
    "medium/middle/mid/moderate/average/sedang/menengah uppermiddle/menengahatas high/tinggi veryhigh/sangattinggi",
    "verypoor/sangatburuk/sangatkurang poor/bad/buruk/kurang fair/average/cukup/sedang good/baik "
    "verygood/sangatbaik/baiksekali excellent/istimewa/unggul",
    "sangatmiskin miskin tidakmampu kurangmampu/rentanmiskin cukup/cukupmampu mampu sangatmampu/kaya",
    "small/kecil medium/sedang large/besar",
    "near/dekat medium/sedang far/jauh veryfar/sangatjauh",
    "never/tidakpernah rarely/jarang sometimes/kadang-kadang often/sering always/selalu",
    "stronglydisagree/sangattidaksetuju disagree/tidaksetuju neutral/netral agree/setuju stronglyagree/sangatsetuju",
)
_ATTAINMENTS = (
    "tidaksekolah/tidakbersekolah tk putussd/tidaktamatsd sd/mi smp/sltp/mts sma/smk/slta/ma d1 d2 d3/diploma d4 "
    "s1/sarjana s2/magister s3/doktor",
    "none/noformal/noschooling/no primary/elementary middle/lowersecondary/juniorhigh "
    "lessthanhigh/nohigh/belowhigh/somehigh/lowerthanalevel gcse secondary/high/uppersecondary/ged/alevel "
    "somecollege/someuniversity vocational/trade/diploma associate bachelor/college/university/undergraduate/he/higher "
    "master/graduate/postgraduate professional doctorate/doctoral/phd",
    "nenhum/ninguno/sinestudios/aucun/keinabschluss fundamental/primaria/primaire/grundschule/hauptschule "
    "realschule/secundaria/secondaire/médio/medio abitur/bachillerato/baccalauréat "
    "superior/universidad/universitaria/licenciatura/licence/graduação/bachelor "
    "pós-graduação/posgrado/mestrado/maestría/master doutorado/doctorado/doctorat/promotion",
    "fail pass/ordinary third/3rd 2:2/2.2/2:ii/lowersecond/secondlower 2:1/2.1/2:i/uppersecond/secondupper first/1st",
    "fail pass credit merit distinction highdistinction",
    "cukup memuaskan sangatmemuaskan cumlaude/denganpujian/pujian magnacumlaude summacumlaude",
    "freshman sophomore junior senior graduate",
    "ff fd dd dc cc cb bb ba aa",
)
_LETTER_GRADES = "u f e d- d d+ cd c- c c+ bc b- b b+ ab a- a a+ a*"
_RANKS = [
    {word: rank for rank, words in enumerate(scale.split()) for word in words.split("/")}
    for scale in (*_DEGREES, *_ATTAINMENTS, _LETTER_GRADES)
]
# Words that leave a rank as it is: "Bachelor's degree", "First class honours", "SMA/sederajat".
_PADDING = re.compile(
    r"^(?:tamat|ensino)|(?:'?s|degree|diploma|school|class|honou?rs|education|qualifications?|quals"
    r"|or(?:equivalent|ged|higher)|/?sederajat)+$"
)
_SEVERAL_GRADES = re.compile(r"(?:a\*|[a-eu]){3,4}")
_GRADE = re.compile(r"a\*|.")
_NUMBERED = re.compile(r"(?:desil|decile|quintile|quartile|kuintil|semester|year|level)(\d+)")


def ranks_on_a_scale(keys: Sequence[str], graded: bool) -> list[float] | None:
    """Returns the rank of each level key, if all are words of one scale.

    Plain letters may as well name classes, so they are grades only where the column is `graded` or F follows D.
    """
    *scales, letters = _RANKS
    # A+ and AB are blood groups too, but those have no C. And a lone AB may be two ticks in a multiple choice.
    shades = [key for key in keys if len(key) == 2]
    shaded = (len(shades) > 1 or not "".join(shades).isalpha()) and shades and any(key[:1] == "c" for key in keys)
    skips_e = {"c", "f"} <= set(keys) and "e" not in keys  # classes and multiple choices would not
    for ranks in (*scales, *([letters] if graded or shaded or skips_e else [])):
        found = [_rank(key, ranks) for key in keys]
        if min(found) >= 0:
            return found
    if all(map(_SEVERAL_GRADES.fullmatch, keys)):
        grades = [["uedcba".index(grade[0]) + len(grade) for grade in _GRADE.findall(key)] for key in keys]
        if all(own == sorted(own, reverse=True) for own in grades):  # results are written best first, and codes not
            return [sum(own) + min(own) / 10 for own in grades]
    numbered = [float(match[1]) for key in keys if (match := _NUMBERED.fullmatch(key))]
    return numbered if len(numbered) == len(keys) else None


def could_be_about_anything(keys: Sequence[str]) -> bool:
    """Returns whether ordered answers say only how much, as "low" and "often" do, or are just two words."""
    on_scale = [all(_rank(key, ranks) >= 0 for key in keys) for ranks in _RANKS]
    return any(on_scale[: len(_DEGREES)]) or (len(keys) == 2 and any(on_scale))


def _rank(key: str, ranks: dict[str, int]) -> float:
    """-1 for a word that is not on the scale. "SMA/SMK" has the rank of its first part."""
    return next((ranks[form] for form in (key, _PADDING.sub("", key), key.partition("/")[0]) if form in ranks), -1)
