"""What a project remembers between runs."""

import json

from .database import Row, Store


def get(store: Store, key: str) -> Row:
    return store.value("SELECT value FROM settings WHERE key = ?", [key]) or {}


def put(store: Store, key: str, value: Row) -> None:
    with store.writing() as db:
        db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])
