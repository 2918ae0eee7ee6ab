import json
import os
import subprocess
import sys
from pathlib import Path

import motiftui
from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from motiftui.kernels.simd.dispatch import choose_kernel
from tests.scanning.direct import scan

ROOT = Path(__file__).parents[2]


def search_and_scan():
    """Between them, greedy and the scan reach both kernels that have an AVX2 form."""
    sequences = plant(width=12, mismatches=1, sequences=12, length=90).records.encoded()
    motif = search("greedy", sequences, width=12).motifs[0]
    [hits] = scan([motif], sequences, pvalue=1e-3)
    return {"consensus": motif.consensus, "sites": repr(motif.sites.tolist()), "hits": hits.sites.tolist()}


def test_a_search_and_a_scan_give_the_same_without_avx2():
    environment = os.environ | {"NUMBA_ENABLE_AVX": "0"}
    command = [sys.executable, "-m", "tests.kernels.test_dispatch"]
    child = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=300)
    assert child.returncode == 0, child.stderr
    chosen, found = json.loads(child.stdout)
    assert chosen == "portable"
    assert found == json.loads(json.dumps(search_and_scan()))
    assert len(found["hits"]) >= 12


def test_only_the_simd_folder_writes_intrinsics_or_asks_about_the_cpu():
    package = Path(motiftui.__file__).parent
    sources = {path.relative_to(package): path.read_text() for path in package.rglob("*.py")}
    assert {path.parent for path, text in sources.items() if "@intrinsic" in text} == {Path("kernels/simd")}
    assert [path for path, text in sources.items() if "in cpu_features()" in text] == [Path("kernels/simd/dispatch.py")]


if __name__ == "__main__":
    print(json.dumps([choose_kernel(avx2="avx2", portable="portable"), search_and_scan()]))
