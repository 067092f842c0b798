import json

from citeproof_runtime import telemetry


def test_an_error_is_logged_without_its_message_or_variables_even_before_logs_are_set_up(capsys):
    document = "The captain kept marmosets."
    try:
        raise ValueError(document)
    except ValueError as error:
        telemetry.report_error("stage failed", error)
    printed = capsys.readouterr()
    assert (printed.out, json.loads(printed.err)["error"]) == ("", "ValueError")
    assert "marmoset" not in printed.err
