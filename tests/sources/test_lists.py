import pytest

from catalog.formats.feeds.addresses import channel_feed
from catalog.formats.feeds.subscriptions import Subscription, read_subscriptions, write_opml
from catalog.formats.records import FormatError
from tests.sources.documents import CHANNEL, opml

ROW = f'{CHANNEL},http://www.youtube.com/channel/{CHANNEL},"Holz, Leim"'


def test_opml_gives_the_innermost_folder_and_the_line_of_a_bad_address():
    outlines = """<outline text="Subscriptions"><outline text="A & B" xmlUrl="http://a.example/?a&b"/>
        <outline text="Hobbies"><outline title="Garden"><outline xmlurl="feed://b.example/"/>
        </outline><outline text="Bad" xmlUrl="file:///feed"/></outline></outline>"""
    first, second, bad = read_subscriptions(opml(outlines))
    assert first == Subscription("http://a.example/?a&b", "A & B")
    assert second == Subscription("https://b.example/", "", "Garden")
    assert bad.row == 5 and "http" in bad.message


def test_opml_comes_back_the_same():
    feeds = [
        Subscription("https://a.example/?x=1&y=2", '"Quotes" <and> ü', "Arts & crafts"),
        Subscription("https://b.example/"),
    ]
    assert read_subscriptions(write_opml(feeds)) == feeds


@pytest.mark.parametrize(
    "data",
    [
        f"Kanal-ID,Kanal-URL,Kanaltitel\n{ROW}\n\n".encode(),
        f"Meine Abos\r\n\r\nID;URL;Titel\r\n{ROW.replace(',', ';', 2)}\r\n;;".encode("utf-8-sig"),
        f"Titel\tID\nHolz, Leim\t{CHANNEL}".encode("utf-16"),
        ROW.encode(),
    ],
)
def test_subscriptions_csv_as_people_save_it(data):
    assert read_subscriptions(data) == [Subscription(channel_feed(CHANNEL), "Holz, Leim")]


def test_a_row_without_a_channel_is_reported():
    good, bad = read_subscriptions(f"Id,Url,Title\n{ROW}\nUCshort,,Cut off".encode())
    assert (good.title, bad.row) == ("Holz, Leim", 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no feeds"),
        (b"id,title\n1,A", "no feeds"),
        (b"PK\x03\x04", "zip"),
        (opml('<outline text="a "b" c" xmlUrl="http://a.example"/>'), "line 3"),
        (opml("<outline>" * 1000), "nests too deep"),
    ],
    ids=range(5),
)
def test_other_files_are_refused(data, message):
    with pytest.raises(FormatError, match=message):
        read_subscriptions(data)
