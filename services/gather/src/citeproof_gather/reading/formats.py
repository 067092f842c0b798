"""Which reader a file gets."""

from citeproof_contracts.documents import Content, Unreadable
from citeproof_gather.reading.corpus import is_corpus, read_corpus
from citeproof_gather.reading.decoding import decode
from citeproof_gather.reading.file import File, Reason, UnreadableError
from citeproof_gather.reading.markdown import read_markdown


def read_file(file: File) -> list[Content | Unreadable]:
    try:
        text = decode(file)
        if not any(map(str.isalnum, text)):
            raise UnreadableError(Reason.EMPTY, "it holds no text")
        if file.suffix in (".jsonl", ".ndjson") or (file.suffix == ".json" and is_corpus(text)):
            return read_corpus(file.name, text)
        content = read_markdown(text) if file.suffix in (".md", ".markdown") else Content(text=text)
    except UnreadableError as error:
        return [error.about(file.name)]
    return [content.replace(external_id=file.name, url=file.url)]
