"""Small or cheap inputs that would fill the memory of a careless reader.

Each table maps a name to a function that makes the input, and to words of the right answer.
"""

import io
import random
import struct
import zlib
from base64 import b64encode
from functools import cache
from itertools import chain
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipFile

import openpyxl

from tests.formats.histories import as_json, zipped

MB = 10**6
SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
SPREADSHEET = b'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
STRINGS_TYPE = (
    b'<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.'
    b'openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
)
LAUGHS = b'<!DOCTYPE a [<!ENTITY e0 "ha">%s]>' % b"".join(
    b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(10)
)
WATCH = as_json([("abcdefghijk", "Moss", "2025-03-04T05:06:07Z")])
JSON_FEED = b'{"version": "https://jsonfeed.org/version/1", "items": [%s]}'


def numbered(pattern, count):
    return b"".join(pattern % number for number in range(count))


def workbook(parts, padding=0):
    """`padding` does not pack, which makes the ratio of a bomb look ordinary."""
    saved = io.BytesIO()
    openpyxl.Workbook().save(saved)
    with ZipFile(saved) as archive:
        usual = {name: archive.read(name) for name in archive.namelist()}
    usual["[Content_Types].xml"] = usual["[Content_Types].xml"].replace(b"</Types>", STRINGS_TYPE)
    usual |= {STRINGS: strings(b""), "noise": random.Random(0).randbytes(padding)}
    return zipped(usual | parts)


def strings(content):
    return b"<sst %s>%s</sst>" % (SPREADSHEET, content)


def sheet(rows, before=b"", prolog=b""):
    header = b'<row><c t="str"><v>title</v></c></row>'
    content = b"%s<sheetData>%s%s</sheetData>" % (before, header, rows)
    markup = b"%s<worksheet %s>%s</worksheet>" % (prolog, SPREADSHEET, content)
    return workbook({SHEET: markup}, len(markup) // 90)


def styles(content):
    markup = b"<styleSheet %s>%s</styleSheet>" % (SPREADSHEET, content)
    return workbook({STYLES: markup}, len(markup) // 90)


@cache
def understated(name, start):
    """A zip whose list gives a part the length of its start, though a gigabyte follows."""
    packer = zlib.compressobj(wbits=-15)
    head, spaces = (
        packer.compress(data) + packer.flush(zlib.Z_FULL_FLUSH) for data in (start, b" " * MB)
    )
    data = bytearray(zipped({name: head + spaces * 1000 + packer.flush()}, ZIP_STORED))
    entry = data.rindex(b"PK\x01\x02")
    struct.pack_into("<H", data, entry + 10, 8)  # deflated
    struct.pack_into("<I", data, entry + 16, zlib.crc32(start))
    struct.pack_into("<I", data, entry + 24, len(start))
    return bytes(data)


def crowded():
    """A zip whose list has a million files."""
    data = zipped({"a.json": b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    listing, ending = data[start:end] * MB, bytearray(data[end:])
    struct.pack_into("<I", ending, 12, len(listing))
    return data[:start] + listing + ending


def rss(content, prolog=b""):
    return b"%s<rss><channel><item>%s</item></channel></rss>" % (prolog, content)


def tags_in_entities(root):
    """The padding keeps the growth under the factor of five that libxml2 allows."""
    prolog = b'<!DOCTYPE a [<!ENTITY e "%s">]>' % (b"&#60;a/>" * 1000)
    return b"%s<%s>%s%s</%s>" % (prolog, root, b" " * 9 * MB, b"&e;" * 8000, root)


def tags_in_utf_7():
    tags = b64encode("<a/><a/><a/>".encode("utf-16-be")) * (MB * 3 // 2)
    return rss(b"+%s-" % tags, b'<?xml version="1.0" encoding="UTF-7"?>')


def long_namespace(tag):
    return b'<%s xmlns:n="%s">%s</%s>' % (tag, b"n" * 200_000, numbered(b"<n:a%d/>", 20_000), tag)


TABLES = {
    "endless line": (lambda: chain([b"title\n"], [b"x" * MB] * 300), "Line 2 is longer"),
    "endless TSV row": (lambda: b"id\ttitle\n" + b"\t" * 50 * MB, "Line 2 is longer"),
    "endless cell": (lambda: b'title\n"' + (b"x" * 999 + b"\n") * 5000, "is not closed"),
    "open quotes": (lambda: b"id,title\n" + (b"x" * 100 + b'","b\n') * 50_000, "left open"),
    "deep JSON": (lambda: b"[" * MB, "nested too deeply"),
    "deep JSON objects": (lambda: b'{"a":' * MB, "nested too deeply"),
    "large JSON": (lambda: chain([b"[["], [b" " * MB] * 200), "may have 200,000,000 bytes"),
    "JSON record of empty objects": (lambda: b"[[" + b"{}," * 10 * MB, "record on line 1"),
    "endless JSON text": (lambda: b'[\n{"title": "' + b"x" * 50 * MB, "record on line 2"),
    "JSON too large to decode whole": (
        lambda: (
            b'{"items": [%s]}' % b",".join([b'{"title": "a", "b": [%s0]}' % (b"{}," * 7000)] * 900)
        ),
        "900 read",
    ),
    "endless JSON line": (lambda: b'{"title": "a"}\n["' + b"x" * 50 * MB, "Line 2 is longer"),
    "deep JSON line": (lambda: b'{"title": "a"}\n' + b"[" * MB, "nested too deeply"),
    "XLSX bomb": (lambda: workbook({SHEET: b" " * 30 * MB}), "unpacks to"),
    "XLSX of understated size": (
        lambda: understated("[Content_Types].xml", b"<Types/>"),
        "no valid workbook part",
    ),
    "XLSX in bzip2": (lambda: zipped({"[Content_Types].xml": b"<a/>"}, ZIP_BZIP2), "packing"),
    "XLSX in a zip": (lambda: zipped({"a.xlsx": sheet(b"")}), "not a readable XLSX"),
    "XLSX of a million files": (crowded, "too many files"),
    "deep XLSX": (lambda: sheet(b"<a>" * MB), "nested more than"),
    "XLSX entities": (lambda: sheet(b"<row>&e10;</row>", prolog=LAUGHS), "DOCTYPE"),
    "XLSX namespace": (lambda: sheet(long_namespace(b"row")), "too large"),
    "XLSX attributes": (lambda: sheet(b"<row %s/>" % numbered(b'a%d="" ', MB)), "too large"),
    "endless XLSX cell": (lambda: sheet(b"<row><c><v>%s</v></c></row>" % (b"1" * 9 * MB)), "large"),
    "endless XLSX row": (lambda: sheet(b"<row>%s</row>" % (b"<c/>" * 3 * MB)), "too large"),
    "XLSX dimension": (
        lambda: sheet(b'<row r="4000000000"/>', b'<dimension ref="A1:XFD4000000000"/>'),
        "more than 1,048,576 rows",
    ),
    "XLSX strings": (
        lambda: workbook({STRINGS: strings(b"<si/>" * 6 * MB)}, MB),
        "texts that no cell",
    ),
    "XLSX styles": (lambda: styles(b"<cellXfs>%s</cellXfs>" % (b"<xf/>" * 2 * MB)), "styles"),
    "XLSX row settings": (
        lambda: sheet(b"<row %s/>" % numbered(b'a%d="xy" ', 90) * 10**5),
        "styles",
    ),
    "XLSX ranges": (
        lambda: sheet(b"", b'<conditionalFormatting sqref="%s"/>' % numbered(b"A1%d ", 10**5) * 30),
        "styles",
    ),
}

FEEDS = {
    "deep RSS": (lambda: rss(b"<a>" * MB), "nests too deep"),
    "deep Atom": (lambda: b"<feed><entry>" + b"<div>" * MB + b"</feed>", "nests too deep"),
    "many tags": (lambda: rss(b"<a/>" * 10 * MB), "parts"),
    "many attributes": (lambda: rss(b"<a %s/>" % (b'a="" ' * 5 * MB)), "parts"),
    "one crowded tag": (lambda: rss(b"<a %s/>" % numbered(b'a%d="" ', 900_000)), "attributes"),
    "many mistakes": (lambda: rss(b"&" * 9 * MB), "parts"),
    "many entries": (lambda: rss(b"</item><item>" * 100_000), "limit is 10,000"),
    "endless text": (lambda: rss(b"<title>%s</title>" % (b"x" * 40 * MB)), "too large"),
    "entities": (lambda: rss(b"<title>&e10;</title>", LAUGHS), "too large"),
    "tags in entities": (lambda: tags_in_entities(b"rss"), "parts"),
    "tags in UTF-7": (tags_in_utf_7, "parts"),
    "namespace": (lambda: rss(long_namespace(b"item")), "namespace"),
    "deep JSON Feed": (lambda: JSON_FEED % (b"[" * MB + b"]" * MB), "JSON is damaged"),
    "JSON Feed of empty objects": (lambda: JSON_FEED % (b"{}," * 15 * MB), "parts"),
}

# These are cut to length, and the feed is read.
LONG_TEXTS = {
    name: (lambda field=field, unit=unit: JSON_FEED % (field % (unit * 6 * MB)), "1 read")
    for name, field, unit in [
        ("title", b'{"title": "%s"}', b"ab "),
        ("text", b'{"content_text": "%s"}', rb"ab\n"),
        ("HTML", b'{"content_html": "a%s"}', b"<b>"),
        ("tags", b'{"title": "a", "tags": ["%s"]}', b"ab|"),
        ("link", b'{"title": "a", "url": "%s"}', b"ab/"),
    ]
} | {
    "links under a long base": (
        lambda: rss(
            b'<item xml:base="https://a.example/%s/"><title>a</title>%s</item>'
            % (b"a" * 3900, b'<enclosure url="a"/>' * 150_000)
        ),
        "1 read",
    ),
    "keywords": (
        lambda: rss(
            b'<title>a</title><keywords xmlns="http://search.yahoo.com/mrss/">%s</keywords>'
            % (b"ab," * 3 * MB)
        ),
        "1 read",
    ),
}

PAGES = {
    "many tags": (lambda: b"<div>" * 9 * MB, "parts"),
    "deep": (lambda: b"<div>" * MB, "0 read"),
    "bare attributes": (lambda: b"<link %s>" % (b"ab " * 15 * MB), "0 read"),
}

LISTS = {
    "large": (lambda: b" " * 11 * MB, "larger than 10 MB"),
    "deep OPML": (lambda: b"<opml>" + b"<outline>" * MB, "nests too deep"),
    "many tags": (lambda: b"<opml>%s</opml>" % (b"<a/>" * 2 * MB), "parts"),
    "many feeds": (lambda: b"<opml>%s</opml>" % (b'<a url="a.example"/>' * 20_000), "10,000 feeds"),
    "entities": (lambda: LAUGHS + b'<opml><outline text="&e10;"/></opml>', "too large"),
    "tags in entities": (lambda: tags_in_entities(b"opml"), "parts"),
    "many lines": (lambda: b"\n" * 10 * MB, "100,000 lines"),
    "endless line": (lambda: b"," * 10 * MB, "lists no feeds"),
    "zip": (crowded, "larger than 10 MB"),
}

HISTORIES = {
    "deep JSON": (lambda: b"[" * 50 * MB, "nested too deeply"),
    "deep HTML": (lambda: b"<div>" * 10 * MB, "no YouTube watches"),
    "endless JSON row": (lambda: chain([b'["'], [b"x" * MB] * 300), "damaged"),
    "endless HTML row": (lambda: b'<div class="outer-cell">' + b"<br>" * 12 * MB, "damaged"),
    "many rows": (lambda: b"[" + b"0," * 20 * MB, "more than 1,000,000 rows"),
    "bomb": (lambda: zipped({"a.json": WATCH + b" " * 30 * MB}), "unpacks to"),
    "understated size": (lambda: understated("a.json", b"[]"), "no YouTube watch history"),
    "bzip2": (lambda: zipped({"a.json": WATCH}, ZIP_BZIP2), "packing"),
    "zip in a zip": (lambda: zipped({"a.zip": zipped({"a.json": WATCH})}), "no YouTube"),
    "a million files": (crowded, "too many files"),
}
