"""Seeded damage to good documents."""

from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)

PIECES = [
    *"<>&\"'/:[]{},;\\\0\r\n",
    *("&#0;", "&#xD800;", "&amp;#0;", "&amp;#xD800;", "&#99999999;", "<![CDATA[", "]]>", "<!--"),
    *("<a:b>", "<a:b:c>", "<a:>", "<br>", "</item>", "<item>", "<svg><p>"),
    *("http://[", "//", ":99999"),
    *(' xml:base="//["', ' xmlns="}"', ' encoding="x"', "<?xml ", "9999-12-31T23:59:59-23:00"),
]
words = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=5).map("".join)
scraps = words.map(str.encode) | st.binary(max_size=4)


@st.composite
def damaged(draw, *documents):
    data = draw(st.sampled_from(documents))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data = data[:start] + draw(scraps) + data[start + draw(st.integers(0, 12)) :]
    return data
