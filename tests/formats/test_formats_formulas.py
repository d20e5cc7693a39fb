import pytest

from paraph.formats.formulas import guarded, unguarded


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("ana;=1+1", "ana;'=1+1"),
        ("\uff1d1+1", "'\uff1d1+1"),
        ("\tana", "'\tana"),
        ("'t Hart; o'neill-smith", "'t Hart; o'neill-smith"),
    ],
)
def test_only_what_would_be_run_is_guarded_and_it_comes_back(text, cell):
    assert (guarded(text), unguarded(cell)) == (cell, text)
