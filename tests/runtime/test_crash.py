from tests.fakes.anthropic import FakeAnthropic
from tests.support.waiting import until

NOTES = [{"id": "log", "text": "The Skarn ferry carried 310 passengers in May."}]


def test_a_service_killed_in_the_middle_of_a_run_resumes_it_and_does_no_finished_stage_again(deployment, backend):
    def die_while_writing(body):
        deployment.stop(*deployment.of(backend.value("SELECT stage FROM runs")))

    with FakeAnthropic() as claude:
        claude.script(die_while_writing)
        deployment.environment |= claude.environment
        deployment.start()
        client = deployment.client()
        question = "How many passengers did the Skarn ferry carry in May?"
        run_id = client.start("brief", {"question": question, "documents": NOTES}).run_id
        until(lambda: len(deployment.replicas) == 4)
        finished = backend.sql("SELECT * FROM steps ORDER BY step")
        deployment.start(backend.value("SELECT stage FROM runs"))
        report = client.wait(run_id)

    assert (report.status, report.answered) == ("published", True)
    assert finished
    assert backend.sql("SELECT * FROM steps ORDER BY step")[: len(finished)] == finished
    stages = backend.value("SELECT array_agg(stage ORDER BY step) FROM steps WHERE question_ref IS NULL")
    assert stages == ["plan", "gather", "verify", "synthesize", "publish"]
    # One claim for each stage, and one more for the stage that was killed.
    assert backend.sql("SELECT lease, (SELECT count(*) FROM reports) FROM runs") == [(6, 1)]
