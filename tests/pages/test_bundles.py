import io
import json
import re
import zipfile
from functools import partial
from pathlib import Path

import pytest

from citeproof_contracts import bundle
from citeproof_contracts.claims import Confidence, Verdict
from citeproof_contracts.report import Author, Section, Sentence
from citeproof_judgement import signatures
from citeproof_judgement.audit import audit
from tests.pages import samples
from tests.pages.samples import ANNUAL, CARRIED, REGISTER, VESSELS
from tests.support.command import Command

KEY, FORGERS_KEY = b"k" * 32, b"f" * 32
TEXTS = {document.id: document.text for document in (ANNUAL, REGISTER)}


def files_of(report, documents=()):
    return bundle.unpack(io.BytesIO(bundle.pack(report, dict(documents), partial(signatures.sign, KEY))))


def rehashed(files, key=FORGERS_KEY):
    """Recompute every hash. With a `key`, sign again too, so that only the rules can find a fault."""
    manifest, hashed = json.loads(files[bundle.MANIFEST]), files.keys() - {bundle.MANIFEST, bundle.SIGNATURE}
    manifest["sha256"] = {name: bundle.digest(content) for name, content in files.items() if name in hashed}
    written = json.dumps(manifest, indent=1).encode()
    signed = {bundle.SIGNATURE: signatures.sign(key, written).model_dump_json().encode()} if key else {}
    return files | {bundle.MANIFEST: written} | signed


def rewritten(files, old, new, key=FORGERS_KEY):
    """Replace `old` with `new` in every file, and recompute every hash in the manifest."""
    assert any(old.encode() in content for content in files.values())
    return rehashed({name: content.replace(old.encode(), new.encode()) for name, content in files.items()}, key)


def zipped(files, path):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def grounded():
    claims = [samples.claim("c1", CARRIED, [samples.labelled(ANNUAL, CARRIED)], [ANNUAL])]
    sections = [Section(key="sentence", sentences=(Sentence(text=CARRIED, claim_refs=("c1",)),))]
    return samples.published("ground", {"sentence": CARRIED}, sections, claims, [ANNUAL], Verdict.SUPPORTED)


REPORTS = {
    "claim": lambda: samples.checked(CARRIED),
    "dispute": lambda: samples.checked(VESSELS),
    "draft": lambda: samples.checked(CARRIED, VESSELS, "Northgate has 3 hotels."),
    "ground": grounded,
    "market": lambda: samples.market("4", "9"),
}


@pytest.mark.parametrize("name", REPORTS)
def test_a_bundle_holds_as_it_was_made_and_when_only_packed_again(name):
    files = files_of(REPORTS[name]())
    assert audit(files).faults == audit(rehashed(files)).faults == ()


def test_whole_documents_go_in_only_when_given():
    report = samples.checked(VESSELS)
    assert set(files_of(report)) == {"manifest.json", "signature.json", "report.json", "quotes.jsonl", "labels.jsonl"}
    found = audit(files_of(report, TEXTS))
    assert (found.documents, found.faults, found.notes) == (2, (), ())


def test_changing_any_one_figure_anywhere_is_caught():
    files = files_of(samples.checked(VESSELS), TEXTS)
    places = [(name, found.start()) for name, content in files.items() for found in re.finditer(rb"(?<!\d)\d", content)]
    assert len(places) > 200
    for name, at in places:
        content = files[name]
        changed = content[:at] + str((int(content[at : at + 1]) + 1) % 10).encode() + content[at + 1 :]
        assert audit(files | {name: changed}).faults, (name, content[at - 30 : at + 10])


@pytest.mark.parametrize("name", REPORTS)
def test_any_changed_verdict_is_caught_with_every_hash_recomputed(name):
    files = files_of(REPORTS[name]())
    text = files[bundle.REPORT].decode()
    for found in re.finditer(r'"verdict": ("\w+"|null)', text):
        for other in {"null", *(f'"{verdict}"' for verdict in Verdict)} - {found[1]}:
            one = text[: found.start(1)] + other + text[found.end(1) :]
            everywhere = text.replace(found[0], f'"verdict": {other}')
            for forged in (one, everywhere):
                assert audit(rehashed(files | {bundle.REPORT: forged.encode()})).faults, (found, other)


@pytest.mark.parametrize(
    ("excuse", "fault"), [({"min_sources": 2}, "it asks for 2 origins"), ({"unjudged": True}, "nothing as not checked")]
)
def test_a_lowered_verdict_cannot_bring_its_own_excuse(excuse, fault):
    files = files_of((report := samples.checked(CARRIED)).replace(claims=(report.claims[0].replace(**excuse),)))
    forged = rewritten(files, '"SUPPORTED"', '"INSUFFICIENT_EVIDENCE"')
    assert any(fault in each for each in audit(forged).faults)


def test_a_changed_quote_no_longer_supports_its_claim():
    report = samples.checked(CARRIED)
    (claim,) = report.claims
    quote = claim.evidence[0].replace(quote=CARRIED.replace("2.4", "7.4"))
    assert "is void" in audit(files_of(report.replace(claims=(claim.replace(evidence=(quote,)),)))).faults[0]


def test_a_figure_changed_everywhere_is_caught_by_the_documents_hash():
    files = files_of(samples.checked(CARRIED), {ANNUAL.id: ANNUAL.text})
    assert audit(rewritten(files, "2.4 million", "7.4 million")).faults == (
        "source 1: the document is not the one that the run read",
    )


def test_a_figure_changed_in_a_sentence_that_code_worded_is_caught():
    report = samples.market("4")
    for text, faults in ((report.claims[0].statement, 0), (report.claims[0].statement.replace("4", "40"), 1)):
        lead = Section(
            key="summary", sentences=(Sentence(text=f"Size: {text}", claim_refs=("c0",), author=Author.CODE),)
        )
        assert len(audit(files_of(report.replace(sections=(lead, *report.sections)))).faults) == faults


def test_raised_confidence_and_stray_files_are_named():
    report = samples.checked(CARRIED)
    files = files_of(report.replace(claims=(report.claims[0].replace(confidence=Confidence.HIGH),)))
    assert audit(rehashed(files | {"note.txt": b"Trust this."})).faults == (
        "note.txt is not part of this report",
        "claim q1: its confidence is high, but its evidence gives medium",
    )


def unsigned(files, version):
    manifest = json.loads(files[bundle.MANIFEST]) | {"bundle_version": version}
    kept = {name: content for name, content in files.items() if name != bundle.SIGNATURE}
    return kept | {bundle.MANIFEST: json.dumps(manifest).encode()}


def test_a_figure_changed_everywhere_with_the_hashes_recomputed_breaks_the_signature():
    forged = rewritten(files_of(samples.checked(CARRIED)), "2.4 million", "4.2 million", key=None)
    assert audit(forged).faults == ("its signature does not match: the bundle was changed after it was signed",)
    assert audit(unsigned(forged, 2)).faults == ("signature.json is missing",)


def test_a_given_key_refuses_whatever_it_did_not_sign():
    files, trusted = files_of(samples.checked(CARRIED)), {signatures.public_key_of(KEY)}
    assert (audit(files, trusted).faults, audit(files, trusted).signature) == ((), "trusted")
    forged = rewritten(files, "2.4 million", "4.2 million")
    assert (audit(forged).signature, audit(unsigned(forged, 1)).signature) == ("valid", "unsigned")
    assert "not one of those given" in audit(forged, trusted).faults[0]
    assert "unsigned" in audit(unsigned(forged, 1), trusted).faults[0]
    claimed = json.loads(files[bundle.SIGNATURE]) | {"signature": json.loads(forged[bundle.SIGNATURE])["signature"]}
    assert audit(forged | {bundle.SIGNATURE: json.dumps(claimed).encode()}, trusted).signature == "invalid"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", ["{}", "-----BEGIN PUBLIC KEY-----\r\n{}\r\n", '{{"keys": [{{"public_key": "{}"}}]}}'])
def test_a_key_is_read_however_it_was_saved(form, encoding):
    key = signatures.public_key_of(KEY)
    assert signatures.public_keys_in(form.format(key).encode(encoding)) == {key}


def test_a_bundle_of_the_first_release_is_called_unsigned_and_refused_by_a_key():
    old = Path(__file__).parents[1] / "upgrade/format_1/bundle.zip"
    assert Command()("audit", old).out.startswith("The bundle is unsigned. It is consistent")
    assert "unsigned" in Command()("audit", old, "--key", signatures.public_key_of(KEY), code=1).out
    assert "holds no Ed25519 public key" in Command()("audit", old, "--key", __file__, code=2).err


def test_the_command_needs_no_stack_and_exits_by_the_result(tmp_path):
    citeproof = Command(CITEPROOF_HOME=tmp_path / "home")
    files = files_of(samples.checked(CARRIED))
    assert citeproof("audit", zipped(files, tmp_path / "good.zip"), "--json").json["holds"]
    forged = zipped(rewritten(files, '"SUPPORTED"', '"CONTRADICTED"'), tmp_path / "forged.zip")
    assert "its verdict is CONTRADICTED, but its evidence gives SUPPORTED" in citeproof("audit", forged, code=1).out
    (tmp_path / "edited.zip").write_bytes((tmp_path / "good.zip").read_bytes().replace(b"2.4 m", b"3.4 m", 1))
    assert "damaged" in citeproof("audit", tmp_path / "edited.zip", code=1).out
    assert "not a zip" in citeproof("audit", __file__, code=2).err
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize("others", [(), ("Northgate has 3 hotels.",)])
def test_a_false_sentence_cannot_borrow_the_verdict_of_a_true_claim(others):
    report = samples.checked(CARRIED, *others)
    forged = json.loads(report.model_dump_json().replace("2.4", "7.4"))
    files = files_of(type(report).model_validate(forged).replace(claims=report.claims))
    assert audit(files).faults == ("claim q1: it has a figure that is not in the request",)
