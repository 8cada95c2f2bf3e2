import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from ratings.errors import RatingsError
from ratings.sources import unpack as limits
from ratings.sources.unpack import MB, File, unpack
from tests.support.files import tar, write

TEXT = b"a,b\n1,2\n"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def contents(path):
    return [file.data for file in unpack(path) if isinstance(file, File)]


PACKED = {
    "gz": gzip.compress(TEXT),
    "xz": lzma.compress(TEXT),
    "bz2": bz2.compress(TEXT),
    "tar": tar({"a.csv": TEXT}, "w"),
    "tar.gz": tar({"./x/a.csv": TEXT, "._a.csv": b"\0", "__MACOSX/a.csv": b"\0"}, "w:gz"),
    "gz in tar.xz": tar({"a.csv.gz": gzip.compress(TEXT), "README.md": "Hello"}),
    "tar.xz in zip": zipped({"a.tar.xz": tar({"a.csv": TEXT})}),
}


@pytest.mark.parametrize("data", PACKED.values(), ids=PACKED)
def test_first_bytes_say_how_a_file_is_packed(tmp_path, data):
    assert contents(write(tmp_path / "download", data)) == [TEXT]


@pytest.mark.parametrize("kind", ["gz", "xz", "bz2", "tar.gz", "tar.xz in zip"])
def test_a_download_that_stopped_early_is_named(tmp_path, kind):
    with pytest.raises(RatingsError, match="download cannot be read: it is damaged or cut short"):
        contents(write(tmp_path / "download", PACKED[kind][:-6]))


def test_paths_and_links_in_an_archive_are_never_used(tmp_path):
    path = write(tmp_path / "in" / "a.tar", tar({"../escaped.csv": TEXT}, "w"))
    with tarfile.open(path, "a") as archive:
        link = tarfile.TarInfo("link.csv")
        link.type, link.linkname = tarfile.SYMTYPE, str(write(tmp_path / "private.csv", "secret"))
        archive.addfile(link)
    assert contents(path) == [TEXT]
    assert {file.name for file in tmp_path.rglob("*")} == {"in", "a.tar", "private.csv"}


def test_a_folder_is_read_once_in_name_order_despite_a_loop(tmp_path):
    for name in ("b.csv", "a/z.csv", ".git/c.csv"):
        write(tmp_path / name, name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert contents(tmp_path) == [b"a/z.csv", b"b.csv"]


def test_a_bomb_is_refused_before_it_is_unpacked(tmp_path):
    bomb = gzip.compress(bytes(16 * MB)) * 8
    with pytest.raises(RatingsError, match=r"bomb\.gz is too large when unpacked"):
        contents(write(tmp_path / "bomb.gz", bomb))


def test_what_an_archive_skips_counts_too(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_FLOOR_BYTES", MB)
    with pytest.raises(RatingsError, match="too large when unpacked"):
        contents(write(tmp_path / "a.tar.xz", tar({"film.mp4": bytes(2 * MB)})))


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(RatingsError, match=r"huge\.csv is too large: the limit is 1,024 MB"):
        contents(tmp_path)


def test_limits_on_nesting_and_number(tmp_path, monkeypatch):
    data = TEXT
    for _ in range(limits.MAX_LAYERS):
        data = gzip.compress(data)
    assert contents(write(tmp_path / "a.gz", data)) == [TEXT]
    with pytest.raises(RatingsError, match="layers deep"):
        contents(write(tmp_path / "a.gz", gzip.compress(data)))
    with pytest.raises(RatingsError, match="folders deep"):
        contents(write(tmp_path.joinpath(*"d" * 40, "a.csv"), TEXT).parents[39])
    monkeypatch.setattr(limits, "MAX_FILES", 1)
    with pytest.raises(RatingsError, match="more than 1 files"):
        contents(write(tmp_path / "two.zip", zipped({"a.csv": TEXT, "b.csv": TEXT})))


def test_a_document_that_is_no_workbook_is_named_as_such(tmp_path):
    with pytest.raises(RatingsError, match="damaged, encrypted or not a workbook"):
        contents(write(tmp_path / "letter.docx", zipped({"[Content_Types].xml": "<Types/>"})))
