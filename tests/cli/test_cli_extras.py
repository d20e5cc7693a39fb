"""A job whose extra is missing names the command that installs it."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("extra", "module", "arguments"),
    [
        ("server", "fastapi", ["serve", "--port", "0"]),
        ("postgres", "psycopg", ["writers", "--store", "postgresql:///none?host={folder}"]),
        ("uim", "uim", ["show", "ink.uim", "--format", "uim"]),
    ],
)
def test_a_missing_extra_names_its_install_command(extra, module, arguments, tmp_path):
    (tmp_path / "ink.uim").write_bytes(b"RIFF\4\0\0\0UINK")
    script = f"import sys; sys.modules[{module!r}] = None; from paraph.cli import main; main()"
    command = [sys.executable, "-c", script, *(each.format(folder=tmp_path) for each in arguments)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 2
    assert done.stderr.endswith(f'run pip install ".[{extra}]"\n')
    assert extra in PROJECT["optional-dependencies"]
