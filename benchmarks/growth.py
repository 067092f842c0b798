"""One JSON line for each row that compares the same work at two sizes, on fresh local stacks. A lower ratio is better.

python -m benchmarks.growth [restart] [embedding] [large] [files] [admission] [recheck] [long_draft]

Each line has the ratio of elapsed times and of CPU times. Only the second means anything on a busy machine.
"""

import json
import sys
from statistics import median

from benchmarks import corpora, sets
from benchmarks.everything import COPY_RUNS
from benchmarks.stacks import Cost, fresh_stack
from tests.support import environment

QUERY = "vitamin D and bone density"
CLAIMS = [row["claim"] for row in sets.rows(corpora.SCIFACT / "claims.jsonl")]
REPEATS = 3
CHECKS = 20


def middle(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def finished(report):
    """Return the report, unless its run failed: that would be timed as if it had done the work."""
    assert not report.error, report.error
    return report


def a_check(stack):
    """Return the median cost of checking a claim, once the models are loaded."""
    check = stack.run.client.check
    return middle([stack.cost(lambda claim=claim: finished(check(claim))) for claim in CLAIMS[: CHECKS + 1]][1:])


def restart():
    """The first search after a restart, on 518 abstracts and on 51,830. The vectors are synthetic."""
    for size in (518, 51_830):
        with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
            corpora.add_with_synthetic_vectors(stack, corpora.abstracts(size))
            costs = []
            for _ in range(REPEATS):
                stack.run("down")
                stack.run("up")
                client = stack.run.client
                costs.append(stack.cost(lambda client=client: client.search(QUERY)))
        yield middle(costs)


def embedding():
    """A claim on 5,183 abstracts and on 51,830, while embedding goes on. The CPU time includes the embedding."""
    for size in (5_183, 51_830):
        with fresh_stack() as stack:
            stack.run("add", *corpora.write(corpora.abstracts(size), stack.folder))
            yield a_check(stack)


def large():
    """A claim on about 5,000 sections and on 500,000, in documents as long as annual reports, with synthetic vectors.

    The memory is the most that the process of all five services held, from its start through building the index.
    """
    for reports in (20, 2_000):
        with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
            corpora.add_with_synthetic_vectors(stack, corpora.long_reports(reports))
            cost = a_check(stack)
            on_disk = sum(path.stat().st_size for path in (stack.home.path / "indexes").rglob("*"))
            sections = stack.run.client.collection().sections
            print(f"{sections:,} sections: {on_disk / 1e6:,.0f} MB of index", file=sys.stderr)
            yield cost._replace(peak_mb=stack.services_peak_mb())


def files(count=3_000):
    """Adding the same text as one corpus and as 3,000 tiny files, up to the first search."""
    rows = [{**row, "text": row["text"][:300]} for row in corpora.abstracts(count)]
    for as_corpus in (True, False):
        with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
            (path,) = corpora.write(rows, stack.folder)
            source = path if as_corpus else sets.as_files(path, stack.folder / "files")
            yield stack.cost(lambda source=source: (stack.run("add", source), stack.run("search", QUERY)))


def admission():
    """Admitting a run under a monthly quota, with no runs in the month and with 100,000 paid ones."""
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        client, request = stack.run.client, {"claim": CLAIMS[0], "documents": [{"id": "a", "text": CLAIMS[0]}]}
        client.run("check", **request)
        stack.run("admin", "tenants", "set", "local", "--monthly-runs", 1_000_000)

        def estimates():
            # An estimate makes every check of an admission, and starts no work that would disturb the next.
            for claim in CLAIMS[1:101]:
                client.estimate("check", {**request, "claim": claim})

        for stored in (0, 100_000):
            stack.sql(COPY_RUNS, [stored])
            stack.sql("UPDATE runs SET cost_usd = 0.0001, created_at = created_at - interval '1 minute'")
            stack.sql("VACUUM ANALYZE runs")
            yield middle([stack.cost(estimates) for _ in range(REPEATS)])


def recheck():
    """Checking a draft of 25 sentences, and checking it again after one of them is edited."""
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        client, sentences = ready_to_check(stack), CLAIMS[1:26]
        runs = []
        yield stack.cost(lambda: runs.append(finished(client.run("check", draft="\n\n".join(sentences)))))
        sentences[12] = CLAIMS[26]
        yield stack.cost(
            lambda: finished(client.report_for(client.recheck(runs[0].run_id, draft="\n\n".join(sentences))))
        )


def long_draft():
    """Checking drafts of 20 sentences and of 200, on the same collection. They share no sentence."""
    with fresh_stack(CITEPROOF_EMBEDDINGS="0") as stack:
        client = ready_to_check(stack)
        for sentences in (CLAIMS[1:221:11], [claim for at, claim in enumerate(CLAIMS[1:221]) if at % 11]):
            yield stack.cost(lambda sentences=sentences: finished(client.run("check", draft="\n\n".join(sentences))))


def ready_to_check(stack):
    """Add SciFact's abstracts and load the models. Return the client."""
    stack.run("add", corpora.SCIFACT / "corpus.jsonl")
    stack.run.client.run("check", draft=CLAIMS[0])
    return stack.run.client


ROWS = {row.__name__: row for row in (restart, embedding, large, files, admission, recheck, long_draft)}


def line(name, first, second):
    ratios = {"ratio": second.seconds / first.seconds, "cpu_ratio": second.cpu_seconds / first.cpu_seconds}
    figures = ratios | {field: pair for field, *pair in zip(Cost._fields, first, second, strict=True)}
    return json.dumps({"name": name, **json.loads(json.dumps(figures), parse_float=lambda x: round(float(x), 3))})


if __name__ == "__main__":
    environment.isolate()
    for name in sys.argv[1:] or ROWS:
        print(line(name, *ROWS[name]()), flush=True)
