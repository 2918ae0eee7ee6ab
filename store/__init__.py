"""The project file: schema, migrations and queries."""

import sys
from importlib import import_module

# sqlite-utils imports pandas wherever that is installed, only to learn a column type that we never use.
if "pandas" not in sys.modules:
    sys.modules["pandas"] = None  # type: ignore[assignment]  # makes its import fail at once
    try:
        import_module("sqlite_utils")
    finally:
        del sys.modules["pandas"]
