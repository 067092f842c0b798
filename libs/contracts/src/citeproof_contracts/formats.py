"""The formats in which a report can be exported."""

from citeproof_contracts.values import CaseInsensitiveEnum


class Format(CaseInsensitiveEnum):
    MD = "md"
    HTML = "html"
    JSON = "json"
    CSV = "csv"
    DOCX = "docx"
    PDF = "pdf"
    BUNDLE = "bundle"
    CLAIMREVIEW = "claimreview"

    @property
    def suffix(self) -> str:
        return {Format.BUNDLE: ".zip", Format.CLAIMREVIEW: ".jsonld"}.get(self, f".{self}")

    @property
    def binary(self) -> bool:
        return self in (Format.DOCX, Format.PDF, Format.BUNDLE)

    def file_name(self, run_id: str) -> str:
        return f"citeproof-{run_id}{self.suffix}"
