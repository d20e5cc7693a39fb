"""Compiling once, the cache on disk, and other processors. Each needs a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import llvmlite.binding as llvm
import numpy as np
import pytest

from paraph.distance import SetCosts, VectorCosts, cdist, compiled, edit, prepare
from paraph.distance.sweep import least_costs

TOY = """
from helper import offset
from paraph.distance.compiled import kernel

@kernel
def first(values):
    return values[0] + offset()
"""
HELPER = "import numba\n@numba.njit\ndef offset():\n    return {}\n"
RUN_TOY = """
import logging, sys, numpy
logging.basicConfig(level="INFO", stream=sys.stdout, format="%(message)s")
from toy import first
print(first(numpy.ones(4)), first(numpy.ones(4)[::2]), first(numpy.frombuffer(bytes(9), offset=1)))
print("compiler" if "numba.np.linalg" in sys.modules else "loaded")
"""


def run(code, folder, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"} | variables
    command = [sys.executable, "-B", "-c", code]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy.py").write_text(TOY)
    (tmp_path / "helper.py").write_text(HELPER.format(1))
    return tmp_path


def test_a_kernel_compiles_once_until_a_source_changes_or_the_cache_is_damaged(toy):
    output = run(RUN_TOY, toy)
    assert output.count("Compiling") == 1
    assert len(list(toy.glob("__pycache__/*.nbc"))) == 1
    assert run(RUN_TOY, toy) == "2.0 2.0 1.0\nloaded\n"

    (toy / "helper.py").write_text(HELPER.format(2))
    assert "3.0 3.0 2.0" in run(RUN_TOY, toy)

    for file in toy.glob("__pycache__/*.nb?"):
        file.write_bytes(file.read_bytes()[:40])
    assert "Compiling" in run(RUN_TOY, toy)
    assert run(RUN_TOY, toy) == "3.0 3.0 2.0\nloaded\n"


def test_a_read_only_install_keeps_its_code_elsewhere_or_warns(toy, tmp_path_factory):
    (toy / "__pycache__").touch()  # Unlike a file mode, this stops the superuser too.
    home = tmp_path_factory.mktemp("user")
    variables = {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    assert "Compiling" in run(RUN_TOY, toy, **variables)
    assert run(RUN_TOY, toy, **variables) == "2.0 2.0 1.0\nloaded\n"

    shutil.rmtree(home)
    home.touch()
    output = run(RUN_TOY, toy, **variables)
    assert "NUMBA_CACHE_DIR" in output
    assert "2.0 2.0 1.0" in output


def matrices():
    """Return a matrix for each cost model, having checked that no shape compiled anything more."""
    rng, lengths = np.random.default_rng(0), range(0, 140, 3)
    results = []
    for sequences, options in [
        ([rng.random(n) for n in lengths], {"tolerance": 0.1, "delete": 0.75}),
        ([rng.integers(1, 99, n) for n in lengths], {"costs": SetCosts(insert=0.5)}),
        ([rng.random((n, 20)) for n in lengths], {"costs": VectorCosts()}),
    ]:
        edit(sequences[0], sequences[1], **options)
        known = len(least_costs.signatures)
        results.append(cdist(sequences, [s[::-1] for s in sequences], **options).tolist())
        edit(np.repeat(sequences[1], 90_000, axis=0), sequences[1], **options)
        assert len(least_costs.signatures) == known
    return results


def test_a_generic_processor_agrees_and_only_first_uses_compile():
    code = (
        f"from {Path(__file__).stem} import least_costs, matrices\n"
        "assert not least_costs.signatures\n"
        "print(matrices())"
    )
    generic = json.loads(run(code, Path(__file__).parent, NUMBA_CPU_NAME="generic"))
    for ours, theirs, precision in zip(matrices(), generic, [0, 0, 1e-5], strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=precision)


def test_the_ir_is_portable_and_gives_arm_vector_code(monkeypatch):
    # Numba keeps the IR only of what it compiles, so compile afresh the pricing with most in it.
    monkeypatch.setattr(compiled._Cache, "load_overload", lambda *_: None)
    monkeypatch.setattr(compiled._Cache, "save_overload", lambda *_: None)
    edit([[1, 1]], [[1, 1]], costs=VectorCosts())
    signature = next(s for s in least_costs.signatures if "Euclidean" in str(s[0]))
    fresh = compiled.kernel(least_costs.py_func)
    fresh.compile(signature)
    # On x86, LLVM's own back end has by now rewritten Numba's reference counting.
    ir = fresh.inspect_llvm(signature).replace("llvm.x86.atomic.", "atomic.")
    assert re.search(r"llvm\.sqrt\.v\d+f32", ir)
    assert "llvm.x86" not in ir
    sources = [path.read_text() for path in Path(compiled.__file__).parent.glob("*.py")]
    assert not any(re.search(r"x86|InlineAsm|\.asm\(", source) for source in sources)

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        arm = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()
    except RuntimeError:
        pytest.skip("this llvmlite cannot write Arm code")
    module = llvm.parse_assembly(re.sub(r"(?m)^target .*$| immarg", "", ir))
    assert re.search(r"fsqrt\s+v\d+\.4s", arm.emit_assembly(module))


def test_read_only_batches_compile_nothing_more():
    # As a batch may be, once it has travelled to another machine.
    batch = prepare([[1, 2], [3]], costs=SetCosts())
    expected = cdist(batch, batch, costs=SetCosts())
    known = len(least_costs.signatures)
    batch.symbols.flags.writeable = batch.starts.flags.writeable = False
    assert np.array_equal(cdist(batch, batch, costs=SetCosts()), expected)
    assert len(least_costs.signatures) == known
