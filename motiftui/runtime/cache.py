"""Where things that can be made again are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder(*parts: str) -> Path:
    return Path(os.environ.get("MOTIFTUI_CACHE") or platformdirs.user_cache_dir("motiftui"), *parts)
