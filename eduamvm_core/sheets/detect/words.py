"""The English and Indonesian words that give away what a row is."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


# Only so that such a cell is no evidence either way. Which markers are blanks is decided in profiling.
NO_ANSWER = _words(
    r"""[\W_]*|n\.?/?a\.?|nan|null|none|nil|nihil|tb[acd]|x+|missing|unknown|pending|absent|kosong|withheld|refused
    |(?:not|no|tidak|tdk|belum|blm)\s.{,20}"""
)

_SUM = r"(?:sub|grand)?[\s-]*(?:totals?|jumlah|jml|jmlh)|sum|keseluruhan"
_STATISTIC = r"""rata[\s-]*rata|rata2|rerata|average|avg|mean|median|mod(?:e|us)|min(?:imum|imal)?|max(?:imum|imal)?
    |maks(?:imum|imal)?|tertinggi|terendah|highest|lowest|count|st(?:d|andard?)?\.?\s*dev\w*|std|overall"""
_OF_ALL = r"(?:\s+(?:total|all|semua|seluruh\w*|keseluruhan|akhir))?"
SUMMARY = _words(rf"\W*(?:nilai\s+)?(?:{_SUM}|{_STATISTIC})\b|.{{1,40}}\s\(?(?:sub)?total\W*\Z")
SUM_ALONE = _words(rf"\W*(?:{_SUM}|rata[\s-]*rata|rerata|t\so\st\sa\sl|j\su\sm\sl\sa\sh){_OF_ALL}\W*")
SUM_OF_SOMETHING = _words(rf"\W*(?:{_SUM}|rata[\s-]*rata|rerata)\b.+|.+\s\(?(?:sub)?total\W*")

SECTION = _words(
    r"""(?:(?:[IVX]+|[A-Z]|[0-9]+)[.)]\s*)?
    (?:fakultas|faculty|jurusan|department|prodi|program(?:me)?|kelas|class|angkatan|cohort|kelompok|group|gelombang
      |batch|jalur|kategori|category|bagian|section|wilayah|region|semester|school\sof|college\sof|halaman|page)\b.+
    |.+\s(?:divisions?|faculty|department|students|applicants|group)|[-=*]{2,}.*\w.*|.+:"""
)
ENUMERATOR = re.compile(r"(?:[IVX]{1,4}|[A-Z])[.)]?")
NOTE = _words(
    r"""(?:notes?|n\.?b|catatan|cat(?=[.:])|keterangan|ket(?=[.:\s])|sources?|sumber(?=\s*(?::|data))|legend|ttd|nip
      |mengetahui|menyetujui|disetujui|disahkan|tanda\stangan|dicetak|dibuat|diperiksa|diunduh|signature(?!\s\w)|copyright
      |(?:prepared|approved|checked|signed)\sby|printed|generated|exported|downloaded|last\supdated|data\s(?:as\sof|per)
      |end\sof)\b.*
    |(?:[*©†\#]+\)?|\([a-z0-9]\))\s*[^\W\d].*\s.*|\(?[0-9]+\srows?\b.*|[\w\s.]+,\s+[0-9.…_]+\s+[^\W\d]+\s+[0-9]{4}"""
)
SIGNATORY = _words(
    r"(?:kepala|ketua|wakil|rektor|dekan|sekretaris|bendahara|head\sof|dean|registrar|director|chair)\b.*"
)
UNIT = _words(
    r"""[(\[].*[)\]]|(?:in|dalam|per|skala|scale)\s.+|[01]\s*-\s*(?:4|5|10|100)|l/p|m/f|y/n
    |(?:[%$€£]|rp\.?|idr|usd|eur|rupiah|km|kg|cm|sks|orang|jiwa|tahun|thn|bulan|years?|months?|credits?|points?
      |persons?|people|count|percent|persen|no\.|units?|satuan)(?:\s*(?:/|per\s)\s*\w+)?"""
)
COLUMN_NUMBER = _words(r"([(\[-]?)\s*([0-9]{1,3})\s*[)\].]?(?:\s*=.*|\s*\(.*)?")
ALSO_NAMES = {"sks", "credits", "tahun", "year", "bulan", "month", "points", "count"}  # units that can be headings
