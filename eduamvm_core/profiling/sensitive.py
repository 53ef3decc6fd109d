"""Tell what is sensitive, by heading or by answers, and what is known to be harmless.

No list can be whole, so these only sort the easy cases: an answer that is on neither side waits for the user's word.
"""

import re
import unicodedata

from eduamvm_core.profiling.headings import Hint, hints, words_of
from eduamvm_core.profiling.profile import Reading

# A column is about one of these when two of its answers, and at least half of them, have one of the subject's words.
_SUBJECTS = tuple(
    frozenset(words.split())
    for words in (
        """male female man woman men women boy girl nonbinary transgender laki lakilaki lelaki perempuan pria wanita
        masculino feminino femenino homem mulher hombre mujer homme femme masculin feminin mannlich weiblich erkek
        kadın kadin kız kiz maschio femmina vrouw nam nu mume mke mwanamume mwanamke kiume kike
        мужскои женскии муж жен 男 女 男性 女性 ذكر انثى""",
        """white black asian hispanic latino latina caucasian african indigenous native pacific maori aboriginal mixed
        cauc afam branca branco preta preto parda pardo amarela indigena negra mestizo blanco jawa sunda batak madura
        betawi minang bugis melayu tionghoa dayak malay chinese indian bumiputera sc st obc kurt turk""",
        """islam muslim christian catholic protestant hindu buddhist jewish sikh atheist orthodox kristen katolik
        katholik protestan buddha budha konghucu catolica catolico evangelica evangelico espirita musluman hristiyan
        sunni alevi""",
        "heterosexual straight gay lesbian bisexual queer asexual homosexual heterossexual bissexual lesbica",
        "citizen resident undocumented daca refugee asylum asylee visa noncitizen wni wna",
        """deaf blind hearing visual mobility autism dyslexia adhd asthma diabetes epilepsy hiv depression tunanetra
        tunarungu tunadaksa netra rungu daksa auditiva""",
    )
)
_SEX_IN_LETTERS = ({"m", "f"}, {"l", "p"}, {"m", "w"}, {"h", "m"}, {"h", "f"}, {"e", "k"}, {"м", "ж"})
_MOST_ANSWERS = 40  # more are places or schools, some of which are named after a people or a faith

_HARMLESS = frozenset(
    """faculty fakultas department jurusan major prodi program programme prog course studi study degree school sekolah
    schtyp university universitas college campus kampus class kelas cohort angkatan intake term semester year tahun
    module subject track stream specialisation jalur enrollment enrolment region wilayah daerah province provinsi
    district kabupaten kecamatan kelurahan desa city kota county town state village urban rural zip zipcode postcode
    postal pos housing house home rumah tinggal residence accommodation ownership kepemilikan transport transportasi
    kendaraan vehicle car computer internet electricity listrik daya job occupation pekerjaan employed employment
    bekerja education educ pendidikan schooling qualification income penghasilan pendapatan distance jarak luas grade
    nilai akreditasi accreditation organisasi ukm""".split()  # noqa: SIM905
)
_NEUTRAL = frozenset(
    """of the a s has is and or code kode id no name nama type tipe jenis status level jenjang tingkat band highest
    terakhir current intended high asal tempat alat utama ikut tanah bangunan father mother parent parents parental
    guardian family household ayah ayh ibu orang tua ortu wali keluarga student mahasiswa siswa masuk""".split()  # noqa: SIM905
)


def is_sensitive(heading: str, reading: Reading) -> bool:
    """Returns whether a column is about sex, ethnicity, religion, health, orientation, citizenship or convictions."""
    found = hints(heading)
    # "Health insurance cost" and "Criminal law mark" are amounts like any other.
    an_amount = reading.kind.is_numeric and found & {Hint.MONEY, Hint.SCORE, Hint.GPA}
    return Hint.SENSITIVE in found or (Hint.PRIVATE in found and not an_amount) or _has_sensitive_answers(reading)


def is_harmless(heading: str) -> bool:
    """Returns whether a heading names something that is safe to learn from.

    Every word has to be known: "School" is harmless, but not "Suspended from school".
    """
    words = set(words_of(heading))
    return bool(words & _HARMLESS) and words <= _HARMLESS | _NEUTRAL


def _has_sensitive_answers(reading: Reading) -> bool:
    if len(reading.levels) > _MOST_ANSWERS:
        return False
    answers = [_plain_words(level.label) for level in reading.levels]
    if {word for words in answers if len(words) == 1 for word in words if len(word) == 1} - {"x"} in _SEX_IN_LETTERS:
        return True
    return any(sum(bool(words & subject) for words in answers) >= max(2, len(answers) / 2) for subject in _SUBJECTS)


def _plain_words(text: str) -> set[str]:
    """Without case and accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter))
    return set(re.findall(r"\w+", "".join(letters)))
