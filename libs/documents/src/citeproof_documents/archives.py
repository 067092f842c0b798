"""Zip archives. Each file in one is a document of its own."""

import io
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from citeproof_contracts.limits import DOCUMENT_BYTES, DOCUMENT_PAGES
from citeproof_documents.blocks import one_line
from citeproof_documents.file import File, UnreadableError, UnreadableReason

PACKED = "application/x-packed"
"""The media type given to the files of an archive, which declares none."""
_SYSTEM_NAMES = ("__macosx", "thumbs.db", "desktop.ini")


def files_in(archive: File) -> Iterator[tuple[str, File | UnreadableError]]:
    """Yield each file with its name, which is the archive's followed by its path. System files are skipped."""
    with ZipFile(io.BytesIO(archive.data)) as package:
        members = [member for member in package.infolist() if not member.is_dir() and not _is_system_file(member)]
        if len(members) > DOCUMENT_PAGES:
            detail = f"its {len(members):,} files are over the limit of {DOCUMENT_PAGES:,}"
            raise UnreadableError(UnreadableReason.TOO_LARGE, detail)
        for member in members:
            name = f"{archive.name}/{one_line(member.filename)}"
            try:
                yield name, archive.enclosed(name, _unpacked(package, member, archive.password), PACKED)
            except UnreadableError as error:
                yield name, error


def _is_system_file(member: ZipInfo) -> bool:
    return any(
        part.startswith((".", "~$")) or part.lower() in _SYSTEM_NAMES for part in PurePosixPath(member.filename).parts
    )


def _unpacked(package: ZipFile, member: ZipInfo, password: str | None) -> bytes:
    if member.file_size > DOCUMENT_BYTES:
        raise UnreadableError(UnreadableReason.TOO_LARGE, f"it is over the limit of {DOCUMENT_BYTES // 10**6} MB")
    try:
        return package.read(member, password.encode() if password else None)
    except NotImplementedError:
        detail = "it is packed or encrypted by a method that is not read; unpack the archive first"
        raise UnreadableError(UnreadableReason.UNSUPPORTED_FORMAT, detail) from None
    except RuntimeError:
        detail = "it is locked; give its --password, or unpack the archive first"
        raise UnreadableError(UnreadableReason.NEEDS_PASSWORD, detail) from None
    except (BadZipFile, zlib.error):
        raise UnreadableError(UnreadableReason.DAMAGED, "it is cut short or malformed") from None
