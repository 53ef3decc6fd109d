"""What the words of an English or Indonesian heading say about its column."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache

from eduamvm_core.settings import Category


class Hint(Enum):
    """Each value lists words; `a+b` is two words in a row, `a*` any ending, and `=a` a whole heading."""

    ACADEMIC = """academic akademi* gpa* *gpa cgpa ipk ip ips indeks+prestasi semester sem smt sks credit* kredit
        grade* nilai score* *score skor mark marks exam* ujian uts uas test* tes quiz rapor raport rank* *rank
        peringkat prestasi achievement* attendance kehadiran presensi absen* course* kuliah matkul major
        jurusan prodi program* prog faculty fakultas degree study* studi school* sekolah college class kelas
        angkatan cohort graduat* grad lulus* kelulusan sat* act lsat toefl ielts utbk math* matematika
        read reading writ* science english curricular admission* enrol* failure* organisasi ukm interview wawancara
        result* pass stud student* undergrad* appl appli apps accept* motiva*"""
    SOCIO_ECONOMIC = """socio* sosial economic* ekonomi *income* inc penghasilan pendapatan gaji salar* wage* upah
        earning* depend* tanggungan saudara sibling* parent* ortu orang+tua father* mother* ayah ayh ibu wali
        guardian fam family famsize keluarga household* hhsize house housing home rumah tinggal rent sewa
        asset* aset wealth kekayaan saving* tabungan debt* hutang utang loan* pinjaman expens* expend* pengeluaran
        biaya cost* fee fees tuition ukt spp listrik electricity job* *job occupation* pekerjaan employ* unemp*
        aid grant bantuan kip pkh dtks poverty miskin ses escs imd uang saku allowance kendaraan kepemilikan
        transport* car region* wilayah daerah urban rural distance jarak lunch*"""
    SENSITIVE = """sex *gender *kelamin jantina sexo sexe geschlecht jk jenkel =l+p =m+f =male =female =is+male
        =is+female ethnic* etni* race ras suku caste indigenous aboriginal tribe minority =white =black =hispanic =asian
        religio* agama faith disab* difab* handicap* cacat impairment* special+needs berkebutuhan kebutuhan+khusus"""
    PRIVATE = """lgbt* sexual* seksual orientation transgender pronoun* hispanic latino latina latinx raça raza etnia
        cinsiyet gênero género religião health illness disease diagnos* medical mental pregnan* hiv kesehatan penyakit
        sakit hamil kehamilan saúde deficiência sağlık engel* citizen* nationality nacionality immigra* visa refugee
        country+of+birth kewarganegaraan warga+negara nacionalidade uyruk convict* criminal crime felony arrest*
        offence* offense* prison incarcerat* pidana kriminal narapidana sabıka*"""
    PERSONAL_NUMBER = """nik ktp ssn passport paspor phone telephone mobile telp telepon hp wa whatsapp"""
    IDENTIFIER = """id urut nim npm nrp nis nisn nik nip ktp ssn serial phone mobile telp telepon hp email e+mail
        rekening passport nomor nomer"""
    NUMBERED = "no nr num number index kk wa registration ref reference account"  # an identifier, or else a quantity
    NAME = "name names surname nama address alamat"
    PERSON = "name names surname nama"
    NAME_PART = "first+name given+name* last+name family+name surname forename* nama+depan nama+belakang"
    REMARK = "note notes comment* remark* catatan keterangan ket komentar essay description deskripsi"
    DATE = "date dob birthday birthdate timestamp tanggal tgl"
    CODE = """code kode kd id zip zipcode postcode postal type tipe jenis status category kategori mode wilayah provinsi
        kabupaten kecamatan kelurahan desa kota negara fakultas jurusan prodi pekerjaan agama =rt =rw"""
    # These name a code only as the heading's last word: a school is one, but not a school's enrolment.
    GROUP = """region province district city county state country nationality village school sekolah university campus
        kampus faculty department major program programme course occupation qualification race ethnicity religion
        centre center venue room"""
    COUNT = """count total jumlah jml banyak* number+of no+of num+of size depend* tanggungan sibling* saudara children
        anak semester credit* sks age umur usia year* tahun hour* jam day days hari distance jarak rank* peringkat"""
    MONEY = """*income* inc penghasilan* pendapatan* gaji* *salar* wage* upah fee fees tuition biaya cost* price harga
        amount balance saldo grant loan* rent ukt spp expens* pengeluaran uang rp"""
    PAY = "wage* *salar* pay earning* gaji* upah"
    WORK = "employ* unemploy* work* job* placed occupation bekerja kerja pekerjaan status"
    SCORE = "grade nilai score skor mark marks rating akreditasi accreditation"
    GPA = "*gpa ipk ip indeks+prestasi"
    PERCENT = "% percent percentage pct persen persentase"
    AGE = "age umur usia"
    MEASURE = """test tes exam* ujian uts uas quiz rapor raport ips sat act lsat toefl ielts utbk math* matematika read
        reading writ* science english interview wawancara attendance kehadiran absen* average mean rata ratio rate
        points poin height weight tinggi+badan berat area luas daya decile* desil quintile* rooms kamar saving* tabungan
        asset* aset debt* hutang utang angkatan cohort"""
    FROM_ONE = "semester sem smt year tahun rank* peringkat level tingkat tier decile* desil quintile* size order"
    IF_ANY = """if+any if+applicable if+none leave+blank optional jika+ada bila+ada kalau+ada jika+tidak+ada kosongkan
        opsional"""
    # What many people simply do not have.
    EXTRA = """other additional extra aid debt* loan* scholarship* award* prize* fail* arrears penalt* lain lainnya
        tambahan bantuan hutang utang pinjaman beasiswa prestasi penghargaan tunggakan cicilan"""


def _pattern(words: str) -> re.Pattern[str]:
    def one(word: str) -> str:
        body = word.lstrip("=").replace("+", " ").replace("*", r"\w*")
        return f"^ {body} $" if word.startswith("=") else f" {body} "

    return re.compile("|".join(map(one, words.split())))


_PATTERNS = {hint: _pattern(hint.value) for hint in Hint}
_LEGEND = re.compile(r"\b(\d\d?)\s*[=:]\s*(?=[^\W\d])|(?<=[^\W\d])\s*[=:]\s*(\d\d?)\b(?!\s*[=:])")


def words_of(heading: str, camel_case: bool = True) -> list[str]:
    """Returns a heading's words in lower case. With `camel_case`, a capital after a small letter starts one."""
    heading = unicodedata.normalize("NFKC", heading)
    return re.findall(
        r"[^\W\d_]+|%", (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading) if camel_case else heading).casefold()
    )


@lru_cache(4096)
def hints(heading: str) -> frozenset[Hint]:
    """Returns every hint that a heading has a word of."""
    whole, camel_case = words_of(heading, camel_case=False), words_of(heading)
    spellings = [f" {' '.join(words)} " for words in (whole, camel_case)]
    found = {hint for hint, pattern in _PATTERNS.items() if any(map(pattern.search, spellings))}
    if any(_PATTERNS[Hint.GROUP].search(f" {word} ") for word in whole[-1:] + camel_case[-1:]):
        found.add(Hint.CODE)
    return frozenset(found)


def legend_of(heading: str) -> list[int]:
    """Returns the numbers that a heading explains, as "1=yes, 2=no" and "Urban: 1, Rural: 2" do."""
    return [int(before or after) for before, after in _LEGEND.findall(heading)]


def guess_category(*headings: str) -> Category | None:
    """From the first heading that says. Socio-economic words win: a parent's schooling is not academic."""
    for found in map(hints, headings):
        if Hint.SOCIO_ECONOMIC in found:
            return Category.SOCIO_ECONOMIC
        if Hint.ACADEMIC in found:
            return Category.ACADEMIC
    return None
