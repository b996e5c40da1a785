import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import to_json

from crawler.errors import UsageError
from mcp_server.paging import REPLY_BYTES, Part, take


@given(st.text("ab 語\n", max_size=30), st.integers(0, 3000), st.integers(0, 300))
def test_replies_keep_to_their_size_and_add_up_to_the_whole(piece, repeats, count):
    parts = {"text": Part(piece * repeats), "rows": Part([f"{n:200}" for n in range(count)], shown=False)}
    text, rows, cursor = "", [], None
    while True:
        taken, cursor = take(parts, cursor)
        assert 2 * len(to_json(taken["text"])) + len(to_json(taken["rows"])) <= REPLY_BYTES * 1.01
        text, rows = text + taken["text"], rows + taken["rows"]
        if cursor is None:
            break
    assert (text, rows) == (parts["text"].content, parts["rows"].content)


def test_a_cursor_into_a_result_that_has_changed_is_refused():
    _, cursor = take({"text": Part("old\n" * 20_000)}, None)
    with pytest.raises(UsageError, match="call again without it"):
        take({"text": Part("new\n" * 20_000)}, cursor)
