"""Opening a project file, and transactions on it."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from .schema import APPLICATION_ID, TABLES, migrations

Row = dict[str, Any]

LOCK_TIMEOUT = 20  # seconds to wait for another program's lock

_SHRINK_AT_COMMIT = "PRAGMA auto_vacuum = FULL"  # takes effect in an empty file, or at a VACUUM
_WORTH_REBUILDING = 0.1  # the unused share of a format 1 file

_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program; try again when that has finished",
    sqlite3.SQLITE_READONLY: "is read-only, or was moved; work on a copy to change it",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk may be full, over quota or failing",
    sqlite3.SQLITE_CORRUPT: "is damaged or cut short; restore it from a copy",
    sqlite3.SQLITE_NOTADB: "is not a motiftui project",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that its folder exists and that you may use it",
}

sqlite3.register_converter("JSON", json.loads)


class Store:
    """A project file, made on the first write; until then it reads as empty. Each thread has its own connection."""

    def __init__(
        self, path: Path, error: type[Exception], timeout: float, upgrade: Callable[["Store"], None] | None = None
    ) -> None:
        """`error` is raised where the file cannot be used, as when it stays locked for `timeout` seconds.

        `upgrade` follows the migrations of an older file, in their transaction, for changes that SQL cannot make.
        """
        self.path, self._error, self._timeout, self._upgrade = path, error, timeout, upgrade
        self._local = threading.local()
        self._watcher: sqlite3.Connection | None = None
        self._watching = threading.Lock()

    @property
    def writable(self) -> bool:
        """A write makes a journal beside the file."""
        return all(os.access(path, os.W_OK) for path in (self.path, self.path.parent))

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent view."""
        with self._translate_errors():
            db = self._open(create=False) or self._empty()
            with db.atomic():
                yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction: all of it happens, or none."""
        with self._translate_errors():
            db = self._open(create=True)
            assert db is not None
            with _immediate_transaction(db):
                yield db

    @contextmanager
    def deleting(self) -> Iterator[Database]:
        """As `writing`, and the file shrinks even if it was not made to do so by itself."""
        with self.writing() as db:
            yield db
            free, pages = (db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("freelist_count", "page_count"))
            shrinks = db.execute("PRAGMA auto_vacuum").fetchone()[0]
        if not shrinks and free > pages * _WORTH_REBUILDING:
            with suppress(sqlite3.OperationalError):  # locked, or no room for a copy: the next deletion tries again
                db.conn.execute(_SHRINK_AT_COMMIT)
                db.conn.execute("VACUUM")

    def another(self, path: Path) -> "Store":
        return Store(path, self._error, self._timeout)

    def rows(self, sql: str, parameters: Sequence[Any] | Row = ()) -> list[Row]:
        with self.reading() as db:
            return list(db.query(sql, parameters))

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None where there is no row."""
        with self.reading() as db:
            return next((row[0] for row in db.execute(sql, parameters).fetchall()), None)

    def revision(self) -> int | None:
        """A number that changes with every commit. It never waits: None while the file is locked or not yet made."""
        with self._watching, suppress(sqlite3.Error, OSError):
            if self._watcher is None and not self._is_foreign():
                self._watcher = sqlite3.connect(
                    f"{self.path.as_uri()}?mode=rw", timeout=0, uri=True, check_same_thread=False
                )
            return self._watcher.execute("PRAGMA data_version").fetchall()[0][0] if self._watcher else None
        return None

    def _open(self, create: bool) -> Database | None:
        if (db := getattr(self._local, "db", None)) is not None:
            return db
        if not self.path.exists():
            if not create:
                return None
            self.path.touch()  # SQLite would ignore a umask that lets the group write
        if self._is_foreign():
            raise self._error(f"{self.path} is not a motiftui project.")
        db = _connect(str(self.path), self._timeout)
        with db.atomic():
            empty, outdated = self._inspect(db)
        if empty and not create:
            db.close()
            return None
        if outdated and not empty and not self.writable:
            db = _temporary_copy(db)
            self._migrate(db, empty)
            db.execute("PRAGMA query_only = ON")  # it refuses changes, as the original would
        elif outdated:
            self._migrate(db, empty)
        self._local.db = db
        return db

    def _migrate(self, db: Database, empty: bool) -> None:
        self._local.db = db  # for the queries of `upgrade`
        try:
            with _immediate_transaction(db, first=empty):
                migrations.apply(db)
                if self._upgrade and not empty:
                    self._upgrade(self)
        finally:
            self._local.db = None

    def _empty(self) -> Database:
        if not hasattr(self._local, "empty"):
            self._local.empty = _empty_database()
        return self._local.empty

    def _is_foreign(self) -> bool:
        """By its header alone: an ordinary connection would replay another program's journal into its file."""
        if not self.path.is_file() or self.path.stat().st_size == 0:
            return not self.path.is_file()
        with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as connection:
            try:
                return connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID
            except sqlite3.DatabaseError as error:
                return error.sqlite_errorcode == sqlite3.SQLITE_NOTADB  # otherwise, it may be in mid-write

    def _inspect(self, db: Database) -> tuple[bool, bool]:
        """Whether the file is empty, and whether it needs migrations. Refuses one that is not ours to change."""
        tables, size = db.table_names(), self.path.stat().st_size
        if not tables and size == 0:
            return True, True
        if (
            db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID
            or migrations.migrations_table not in tables
        ):
            raise self._error(f"{self.path} is not a motiftui project.")
        if size % db.execute("PRAGMA page_size").fetchone()[0]:  # SQLite would read the missing part as zeros
            raise self._error(f"{self.path} {_CAUSES[sqlite3.SQLITE_CORRUPT]}.")
        known = {migration.name for migration in migrations.pending(_connect(":memory:"))}
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - known:
            raise self._error(f"{self.path} was written by a newer motiftui. Upgrade to open it.")
        if db.triggers or not TABLES.isdisjoint(name.lower() for name in db.view_names()):
            raise self._error(f"{self.path} holds triggers or views that motiftui did not put there, and will not run.")
        return False, applied != known

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"cannot be used: {error}")
            if "malformed database schema" in str(error):  # which SQLite 3.26 gives no code of its own
                cause = _CAUSES[sqlite3.SQLITE_CORRUPT]
            raise self._error(f"{self.path} {cause}.") from error
        except json.JSONDecodeError as error:
            raise self._error(f"{self.path} {_CAUSES[sqlite3.SQLITE_CORRUPT]}.") from error
        except OSError as error:
            raise self._error(f"Cannot use {error.filename or self.path}: {error.strerror}.") from error


class ImpatientStore(Store):
    """After a read that waited for a lock in vain, reads are refused at once, until the lock is gone."""

    _lock_error = ""

    @contextmanager
    def reading(self) -> Iterator[Database]:
        if self._lock_error and self.revision() is None:
            raise self._error(self._lock_error)
        self._lock_error = ""
        try:
            with super().reading() as db:
                yield db
        except self._error as error:
            self._lock_error = str(error) if self.revision() is None else ""
            raise


def _connect(name: str, timeout: float = 0) -> Database:
    # The journal stays in rollback mode: WAL is unsafe on the network file systems of clusters.
    connection = sqlite3.connect(name, timeout=timeout, detect_types=sqlite3.PARSE_DECLTYPES, check_same_thread=False)
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -262144")  # a write locks readers out once it outgrows this many KB
    return Database(connection, execute_plugins=False)


def _empty_database() -> Database:
    db = _connect(":memory:")
    migrations.apply(db)
    return db


def _temporary_copy(original: Database) -> Database:
    """Closes the original."""
    copy = _connect("")
    with closing(original.conn) as source:
        source.backup(copy.conn)
    return copy


@contextmanager
def _immediate_transaction(db: Database, first: bool = False) -> Iterator[None]:
    """`atomic` alone begins a deferred transaction, which fails at once if another writer gets in first."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN" if first else "BEGIN IMMEDIATE")
    try:
        if first:  # BEGIN IMMEDIATE would write the header without this, which takes the same lock
            db.conn.execute(_SHRINK_AT_COMMIT)
        yield
        db.commit()
    finally:
        db.rollback()
