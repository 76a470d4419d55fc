import json
import random
from contextlib import suppress

import pytest

from catalog.formats import zips
from catalog.formats.records import FormatError, ZoneNeeded
from catalog.formats.takeout import archive, history, rows
from catalog.formats.takeout.links import Skip
from tests.formats.histories import EXPECTED, as_html, as_json, read, sample, zipped

REASONS = {"ad": Skip.AD, "adview": Skip.AD, "survey": Skip.AD, "post": Skip.POST}
REASONS |= {"removed": Skip.REMOVED, "visit": Skip.OTHER, "search": Skip.SEARCH}
ROW = ("abcdefghijk", "Moss", "2025-03-04T05:06:07.890Z")


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("packed", [False, True])
def test_each_sample(name, packed, monkeypatch):
    monkeypatch.setattr(rows, "PIECE", 1200)  # so that rows lie across pieces
    expected = EXPECTED[name]
    content = zipped({f"Takeout/履歴/{name}": sample(name)}) if packed else sample(name)
    found = read(content, expected["user_must_supply_zone"])
    assert [
        {"video_id": watch.video_id, "watched_at": f"{watch.watched_at:%Y-%m-%dT%H:%M:%SZ}"}
        for watch in found.watches
    ] == expected["watches"]
    assert {watch.video_id: watch.title for watch in found.watches} == expected["titles"]
    assert sorted(found.skipped.elements()) == sorted(map(REASONS.get, expected["skipped_kinds"]))
    assert not found.damage


@pytest.mark.parametrize("name", [n for n in EXPECTED if EXPECTED[n]["user_must_supply_zone"]])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_an_ambiguous_zone_is_never_guessed(name, zone):
    with pytest.raises(ZoneNeeded, match=r"[BCI]ST"):
        read(sample(name), zone)


def test_html_and_json_agree():
    html = as_html([(*ROW[:2], "4 mars 2025, 07:06:07 CEST")] * 2)
    assert read(html).watches == read(as_json([ROW])).watches
    assert read(html).skipped == {Skip.REPEAT: 1}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["ja.json", "ja.html"])
def test_a_file_saved_again_by_an_editor(name, encoding):
    text = sample(name).decode().replace("<br>", "<br/>\r\n  ").replace("<div", "\r\n<div")
    assert read(text.encode(encoding)) == read(sample(name))


@pytest.mark.parametrize(
    "frame",
    ["Obejrzano: {}", "{} izlendi", "{} 을(를) 시청했습니다.", "已观看{}", "{}을(를) 시청함"],
)
@pytest.mark.parametrize("private", [False, True])
def test_a_verb_in_any_language_is_taken_off(frame, private):
    titles = [
        "Moss walls",
        "Mossy kilns",
        "窯",
        *["https://www.youtube.com/watch?v=video000003"] * private,
    ]
    listed = json.loads(as_json((f"video{n:06}", "", ROW[2]) for n in range(len(titles))))
    for row, title in zip(listed, titles, strict=True):
        row["title"] = frame.format(title)
    found = read(json.dumps(listed).encode()).watches
    assert [watch.title for watch in found] == titles[:3] + [None] * private


def test_titles_that_are_alike_keep_their_words():
    found = read(as_json((f"video{n:06}", f"Part {n} of Moss", ROW[2]) for n in range(3)))
    assert found.watches[0].title == "Part 0 of Moss"


def test_only_youtubes_own_links_are_videos():
    with pytest.raises(FormatError, match="visits to other pages: 1"):
        read(as_json([ROW]).replace(b"youtube.com/watch", b"youtube.com.example/watch"))


def test_a_place_in_the_caption_is_no_ad():
    place = b'<b>Locations:</b><br>At <a href="https://maps.example">this area</a><b>Why'
    assert read(sample("en-US.html").replace(b"<b>Why", place)) == read(sample("en-US.html"))


def test_the_watch_history_is_found_among_other_files():
    searches = sample("en-noise.json").replace(b"/shorts/", b"/results?q=") + b" " * 9000
    export = {
        "archive_browser.html": "<html>youtube</html>",
        "Verlauf/Suchverlauf.json": searches,
        "Verlauf/Wiedergabeverlauf.html": sample("de.html"),
        "Videos/film.mp4": b"\0" * 100_000,
    }
    assert read(zipped(export)) == read(sample("de.html"))


@pytest.mark.parametrize("name", ["en.json", "en-US.html"])
def test_a_file_cut_anywhere_keeps_only_whole_rows_and_says_so(name):
    content, whole = sample(name), read(sample(name)).watches
    for end in range(len(content) // 2, len(content) - 30, 37):
        found = read(content[:end])
        assert found.watches == whole[: len(found.watches)]
        assert "cut short" in found.damage


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lambda: b"", "no YouTube watches", id="empty"),
        pytest.param(lambda: b"\x1f\x8b\x08", "Unpack", id="tgz"),
        pytest.param(lambda: zipped({"a.json": sample("en.json")})[:-30], "damaged", id="cut zip"),
        pytest.param(lambda: as_html([(*ROW[:2], "long ago")]), "long ago", id="no times"),
    ],
)
def test_what_is_refused(content, cause):
    with pytest.raises(FormatError, match=cause):
        read(content())


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (archive, "MAX_HISTORY", "the limit is 5"),
        (zips, "MAX_DIRECTORY", "too many files"),
        (archive, "MAX_SEARCHED", "too much else"),
        (history, "MAX_ROWS", "more than 5 rows"),
    ],
)
def test_limits(module, limit, cause, monkeypatch):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(FormatError, match=cause):
        read(zipped({"a.json": sample("en.json")}))


@pytest.mark.parametrize("name", ["en.json", "en-US.html", "de.html", "ja.json", "zip"])
def test_damage_gives_storable_watches_or_a_clear_error(name):
    chance = random.Random(name)
    original = zipped({"a.json": sample("en.json")}) if name == "zip" else sample(name)
    junk = [b"\0", b"\xff", b'"', b"<", b"[", b"}", b"9" * 30, b"\\ud800", b"\\u0000", b"+99", b""]
    readable = 0
    for _ in range(300):
        content = bytearray(original)
        for _ in range(chance.randint(1, 2 if name == "zip" else 8)):
            start, piece = chance.randrange(len(content)), chance.choice(junk)
            content[start : start + chance.choice([len(piece), 1, 9])] = piece
        with suppress(FormatError):
            for watch in read(bytes(content), "Europe/Paris").watches:
                assert len(watch.video_id) == 11
                assert b"\0" not in f"{watch.title}{watch.channel}".encode()
                readable += 1
    assert readable
