import os
import time

import pytest

from motiftui.kernels.cache import read_entry
from motiftui.runtime.cache import prune_cache

KERNEL = f"kernels/scan-{'a' * 32}.kernel"
RELEASED = f"kernels/scan-{'b' * 16}/scanning_1/scan-10.py311.nbi"
OURS = [KERNEL, f"kernels/scan-{'a' * 32}.{'c' * 32}", RELEASED, f"genomes/{'d' * 24}.fai", f"warm/meme-{'e' * 16}"]
OTHERS = ["demo.db", "genomes/hg38.fa", "genomes/hg38.fa.fai", "kernels/python3/kernel.json", "warm/lock"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MOTIFTUI_CACHE", str(tmp_path))
    return tmp_path


def fill(cache, names, days_ago):
    for name in names:
        (cache / name).parent.mkdir(parents=True, exist_ok=True)
        (cache / name).touch()
    for path in cache.rglob("*"):
        if path.name != "pruned":
            os.utime(path, (time.time() - days_ago * 86_400,) * 2)


def left(cache):
    return [name for name in OURS + OTHERS if (cache / name).exists()]


@pytest.mark.parametrize(("days_ago", "kept"), [(29, OURS + OTHERS), (31, OTHERS)])
def test_only_our_own_unused_entries_go(cache, days_ago, kept):
    fill(cache, OURS + OTHERS, days_ago)
    prune_cache()
    assert left(cache) == kept


def test_what_is_in_use_stays(cache):
    fill(cache, OURS, 400)
    with pytest.raises(OSError, match="damaged"):
        read_entry(cache / KERNEL)
    os.utime(cache / KERNEL, (0, (cache / KERNEL).stat().st_mtime))  # on a file system that records no reads
    os.utime(cache / RELEASED, (time.time(), 0))  # read by the released version
    prune_cache()
    assert left(cache) == [KERNEL, RELEASED]


def test_the_cache_is_searched_once_a_day(cache):
    fill(cache, OTHERS, 0)
    prune_cache()
    fill(cache, OURS, 400)
    prune_cache()
    assert left(cache) == OURS + OTHERS
