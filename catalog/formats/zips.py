"""Zips that are safe to open, whoever made them."""

from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from catalog.formats.records import FormatError

ZIP_START = b"PK\x03\x04"
MAX_DIRECTORY = 10_000_000  # bytes of a zip's list of files: about 70,000 of them


class BoundedZip(ZipFile):
    """Takes no more memory than a read asks for. `advice` ends the message of a refusal."""

    def __init__(self, file: IO[bytes], advice: str) -> None:
        self.advice = advice
        super().__init__(_ShortReads(file, advice))

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        member = self.getinfo(name) if isinstance(name, str) else name
        # The other methods unpack without a bound on memory.
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise FormatError(f"The zip has a password or an unusual packing. {self.advice}")
        if member.header_offset < 0:
            raise BadZipFile("a file lies outside the zip")
        return super().open(member, *args, **options)


class _ShortReads:
    """ZipFile takes the list of files in one read, and keeps an object for each of them."""

    def __init__(self, file: IO[bytes], advice: str) -> None:
        self.file, self.advice = file, advice

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY:
            raise FormatError(f"The zip holds too many files. {self.advice}")
        return self.file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)
