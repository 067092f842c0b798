from pathlib import Path

from citeproof_client import Client

with Client() as client:
    client.add("ferries.md", collection="ferries")
    report = client.ask("Why did passenger numbers rise?", collection="ferries")

    titles = {source.ref: source.title for source in report.sources}
    for claim in report.claims:
        for item in claim.evidence:
            print(f"{titles[item.source_ref]} [{item.start}:{item.end}] {item.quote}")

    Path("brief.pdf").write_bytes(client.export(report.run_id, "pdf"))
