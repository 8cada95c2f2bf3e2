"""Reading a rendered site the way a checker would, without a browser."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from ratings.publish.site.render import render_site


class Page(HTMLParser):
    """A page's `text`, `links`, `ids` and `tags`, and the pieces of text in its body `rows`."""

    def __init__(self, html):
        super().__init__()
        self.pieces, self.links, self.ids, self.tags, self.rows = [], [], set(), set(), []
        self.in_body = False
        self.feed(html)
        self.text = " ".join(self.pieces)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        self.ids.add(attrs.get("id"))
        self.links += [attrs[name] for name in ("href", "src") if name in attrs]
        self.in_body |= tag == "tbody"
        if tag == "tr" and self.in_body:
            self.rows.append([])

    def handle_endtag(self, tag):
        self.in_body &= tag != "tbody"

    def handle_data(self, data):
        if piece := " ".join(data.split()):
            self.pieces.append(piece)
            if self.in_body:
                self.rows[-1].append(piece)


def read(path):
    """A page, or a Markdown file as GitHub would show it."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        text = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    return Page(text)


def rendered(con, folder, previous=None, url=None):
    folder.mkdir(parents=True)
    render_site(con, folder, previous, url)
    return folder


def numbers(text):
    """The figures in a piece of text, such as `−0.7 to +4.2` or `33.0–39.5%`."""
    found = re.findall(r"[+−]?\d[\d,]*(?:\.\d+)?", text)
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


def broken_links(site):
    """Each link that leaves the site, or leads to no file or no anchor in it."""
    site = site.resolve()
    pages = {path: read(path) for path in [*site.rglob("*.html"), *site.rglob("*.md")]}
    files = {path for path in site.rglob("*") if path.is_file()}
    links = {
        (path.parent, path.name + link if link.startswith(("#", "?")) else link)
        for path, page in pages.items()
        for link in page.links
    }
    assert links
    broken = []
    for folder, link in links:
        parts = urlsplit(link)
        target = (folder / unquote(parts.path)).resolve()
        found = target in files and (not parts.fragment or parts.fragment in pages[target].ids)
        if parts.scheme or parts.netloc or not found:
            broken.append((folder.name, link))
    return broken
