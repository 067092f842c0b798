import os
from pathlib import Path

import pytest

from citeproof_cli.output import new_file
from citeproof_contracts.errors import CiteproofError


def test_an_older_file_stays_until_the_new_one_is_whole(tmp_path):
    (path := tmp_path / "report.md").write_text("old")
    with pytest.raises(ZeroDivisionError), new_file(path) as file:
        file.write(b"new" * (1 // 0))
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_link_and_a_pipe_are_written_through_and_not_replaced(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "report.md")
    reading, writing = os.pipe()
    for path in (link, Path(f"/dev/fd/{writing}")):
        with new_file(path) as file:
            file.write(b"new")
    assert (link.is_symlink(), link.read_text(), os.read(reading, 9)) == (True, "new", b"new")


def test_a_missing_folder_is_named(tmp_path):
    with (
        pytest.raises(CiteproofError, match=r"gone/report\.md: No such file"),
        new_file(tmp_path / "gone" / "report.md"),
    ):
        pass
