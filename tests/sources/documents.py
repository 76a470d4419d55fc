"""Small model-written feeds."""

from xml.sax.saxutils import escape

CHANNEL = "UC" + "a1_-" * 5 + "Zz"


def item(title, **parts):
    children = "".join(f"<{name}>{escape(text)}</{name}>" for name, text in parts.items())
    return f"<item><title>{escape(title)}</title>{children}</item>"


def rss(*items, title="Garden notes"):
    return f"""<?xml version="1.0"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
     xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
     xmlns:media="http://search.yahoo.com/mrss/">
<channel><title>{title}</title><link>https://garden.example/</link>{"".join(items)}</channel>
</rss>""".encode()


def opml(outlines):
    return f'<?xml version="1.0"?>\n<opml version="2.0"><body>\n{outlines}\n</body></opml>'.encode()


ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://stars.example/blog/">
<title type="html">Stars &amp;amp; dust</title><link rel="self" href="atom"/><link href="/"/>
<entry><id>tag:stars.example,2024:1</id><title type="text">On &lt;b&gt;x&lt;/b&gt;</title>
<link rel="replies" href="comments"/><link href="saturn"/>
<link rel="enclosure" href="saturn.mp4" type="video/mp4"/>
<updated>2024-04-01T00:00:00Z</updated><published>2024-03-25T18:30:00+01:00</published>
<category term="planets" label="Planets"/>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Rings of <b>ice</b></p>
<p>and rock <img src="rings.png"/></p></div></content></entry></feed>"""

RDF = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel><title>Papers</title><link>https://papers.example/</link></channel>
<item rdf:about="urn:paper:7"><title>On knots</title><link>https://papers.example/7</link>
<dc:date>2024-03-25</dc:date><dc:subject>topology</dc:subject></item></rdf:RDF>"""

JSON_FEED = b"""{"version": "https://jsonfeed.org/version/1.1", "title": "Asides", "items": [
{"id": 7, "url": "/7", "content_html": "<p>Bread needs time.</p><p>And salt.</p>",
 "tags": ["baking", 3], "date_published": "2024-03-25T17:30:00Z", "image": "/loaf.jpg",
 "attachments": [{"url": "/7.m4a", "mime_type": "audio/x-m4a"}]}, null]}"""

YOUTUBE = b"""<feed xmlns:yt="http://www.youtube.com/xml/schemas/2015"
 xmlns:media="http://search.yahoo.com/mrss/" xmlns="http://www.w3.org/2005/Atom">
<title>Workshop</title>
<entry><id>yt:video:aaaaaaaaaa1</id><yt:videoId>aaaaaaaaaa1</yt:videoId><title>Dovetails</title>
<link rel="alternate" href="https://www.youtube.com/watch?v=aaaaaaaaaa1"/>
<published>2024-03-25T17:30:00+00:00</published><media:group>
<media:content url="https://www.youtube.com/v/aaaaaaaaaa1" type="application/x-shockwave-flash"/>
<media:thumbnail url="https://pictures.example/1.jpg"/>
<media:description>Saw first.
Then chisel &lt;3</media:description></media:group></entry>
<entry><id>yt:video:aaaaaaaaaa2</id><yt:videoId>aaaaaaaaaa2</yt:videoId><title>One cut</title>
<link rel="alternate" href="https://www.youtube.com/shorts/aaaaaaaaaa2"/></entry></feed>"""
