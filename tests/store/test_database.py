"""Opening project files, good and bad."""

import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.project.store import Store, job_queries, run_queries, setting_queries
from tests.workers.rig import is_sound


@pytest.fixture
def path(tmp_path):
    setting_queries.put(store_at(tmp_path / "motifs.db"), "key", {"value": 1})
    return tmp_path / "motifs.db"


def store_at(path, patience=10):
    return Store(path, InputError, patience)


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def assert_refused_untouched(path, cause):
    before = {each.name: each.read_bytes() for each in path.parent.iterdir()}
    store = store_at(path)
    store.revision()
    for use in (lambda: run_queries.ids(store), lambda: setting_queries.put(store, "key", {})):
        with pytest.raises(InputError, match=cause):
            use()
    assert {each.name: each.read_bytes() for each in path.parent.iterdir()} == before


def test_reading_makes_no_file(tmp_path):
    project = Project(tmp_path / "motifs.db")
    project.jobs.ensure_supervisor()
    assert (project.runs.all(), project.sets.all(), project.revision()) == ([], [], None)
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("content", [b"x", b">a\nACGT\n", b">a\nACGT\n" * 1000, bytes(8192)])
def test_a_file_that_is_no_database_is_refused(tmp_path, content):
    (tmp_path / "a.db").write_bytes(content)
    assert_refused_untouched(tmp_path / "a.db", "not a motiftui project")


def test_a_pipe_is_refused_without_waiting_on_it(tmp_path):
    os.mkfifo(tmp_path / "a.db")
    with pytest.raises(InputError, match="not a motiftui project"):
        run_queries.ids(store_at(tmp_path / "a.db"))


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_another_programs_database_is_refused_with_its_journal_unplayed(tmp_path, journal):
    with closing(sqlite3.connect(tmp_path / "a.db")) as other:
        other.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE runs (id); INSERT INTO runs VALUES (1)")
        copy = shutil.copytree(tmp_path, tmp_path / "copy", ignore=shutil.ignore_patterns("copy"))
    assert_refused_untouched(copy / "a.db", "not a motiftui project")


def test_a_newer_project_is_refused(path):
    execute(path, "INSERT INTO _sqlite_migrations (migration_set, name, applied_at) VALUES ('motiftui', 'later', '')")
    assert_refused_untouched(path, "newer motiftui")


@pytest.mark.parametrize("size", [100, 4096, 30_000, -4096, -1])
def test_a_truncated_project_is_refused(path, size):
    path.write_bytes(path.read_bytes()[:size])
    assert_refused_untouched(path, "damaged or cut short")


ENDLESS = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n) SELECT max(id) AS id FROM n"


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER t AFTER INSERT ON settings BEGIN DELETE FROM sets; END",
        f"DROP TABLE runs; CREATE VIEW RUNS AS {ENDLESS}",
        f"DROP TABLE _sqlite_migrations; CREATE VIEW _sqlite_migrations AS {ENDLESS}",
    ],
)
def test_sql_planted_in_a_project_is_never_run(path, script):
    execute(path, script)
    assert_refused_untouched(path, "triggers or views|not a motiftui project")


def test_a_users_own_view_is_let_be(path):
    execute(path, "CREATE VIEW best AS SELECT * FROM runs")
    assert setting_queries.get(store_at(path), "key") == {"value": 1}


def test_a_damaged_value_is_named_as_damage(path):
    execute(path, "UPDATE settings SET value = '{'")
    with pytest.raises(InputError, match="damaged"):
        setting_queries.get(store_at(path), "key")


def test_a_lock_is_waited_for_and_then_named(path):
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert store_at(path).revision() is None
        with pytest.raises(InputError, match="locked by another program"):
            setting_queries.get(store_at(path, 0.05), "key")
        threading.Timer(0.1, other.rollback).start()
        setting_queries.put(store_at(path, 60), "key", {"value": 2})
    assert setting_queries.get(store_at(path), "key") == {"value": 2}


def test_a_write_that_fills_the_disk_is_undone_whole(path):
    store = store_at(path)
    with pytest.raises(InputError, match="disk is full"), store.writing() as db:
        db.execute("PRAGMA max_page_count = 100")
        setting_queries.put(store, "key", {"value": 2})
        setting_queries.put(store, "large", {"value": "x" * 1_000_000})
    assert setting_queries.get(store, "key") == {"value": 1}
    assert is_sound(path)


def test_a_writer_killed_in_mid_transaction_leaves_the_project_as_it_was(path):
    script = """if True:
        import os, sqlite3, sys
        connection = sqlite3.connect(sys.argv[1])
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE settings SET value = zeroblob(1000000)")
        os._exit(0)"""
    size = path.stat().st_size
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert path.stat().st_size > size
    assert setting_queries.get(store_at(path), "key") == {"value": 1}


def test_many_writers_make_one_new_project_and_lose_no_update(tmp_path):
    def count():
        store = store_at(tmp_path / "new.db", 60)
        with store.writing():
            setting_queries.put(store, "key", {"n": setting_queries.get(store, "key").get("n", 0) + 1})

    threads = [threading.Thread(target=count) for _ in range(12)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert setting_queries.get(store_at(tmp_path / "new.db"), "key") == {"n": 12}


def test_the_head_of_a_long_queue_costs_no_more_than_that_of_a_short_one(path):
    def steps_with(runs):
        execute(
            path,
            f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {runs})
            INSERT INTO runs (set_id, algorithm, status, parameters, checksum, version, home, token, created)
            SELECT 1, 'meme', 'queued', '{{}}', '', '', '', i, 0 FROM n""",
        )
        store, steps = store_at(path), []
        with store.reading() as db:
            db.conn.set_progress_handler(lambda: steps.append(1), 1)
            found = [job_queries.in_flight(store, "run", slurm, begun, 5) for slurm in (0, 1) for begun in (0, 1)]
        assert list(map(len, found)) == [5, 0, 0, 0]
        return len(steps)

    assert steps_with(10) * 2 > steps_with(20_000)
