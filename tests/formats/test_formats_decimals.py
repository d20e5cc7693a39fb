import paraph


def test_decimals_below_a_count_and_a_row_of_whole_numbers_are_kept(tmp_path):
    """NumPy before 2.3 cuts them off, where it is asked for integers."""
    rows = [f"{1.25 * n:g} {n * n} {10 * n} 1" for n in range(20)]
    (tmp_path / "ana.txt").write_text("\n".join(["20", *rows]))
    assert paraph.read(tmp_path / "ana.txt").x.tolist() == [1.25 * n for n in range(20)]
