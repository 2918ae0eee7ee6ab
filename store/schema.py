"""The tables, as migrations. A released migration never changes: add another."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x4D544946  # "MTIF", in the file's header
TABLES = {"sets", "set_arrays", "records", "sweeps", "runs", "run_inputs", "reports", "motifs", "sites", "settings"}
TABLES |= {"models", "results", "result_parts", "set_extras"}

migrations = Migrations("motiftui")


@migrations()
def create_tables(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    script = """
        CREATE TABLE sets (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            created REAL NOT NULL,
            source TEXT NOT NULL,
            checksum TEXT NOT NULL,
            summary JSON NOT NULL,
            answer JSON -- what was planted, where the true sites are known
        );
        CREATE TABLE set_arrays (
            set_id INTEGER PRIMARY KEY REFERENCES sets ON DELETE CASCADE,
            lengths BLOB NOT NULL, -- little-endian int64
            truth BLOB -- packed as in `sites`
        );
        CREATE TABLE records (
            id INTEGER PRIMARY KEY, -- set id << 32 | the record's index
            name TEXT NOT NULL,
            description TEXT NOT NULL,
            chromosome TEXT,
            start INTEGER,
            strand INTEGER,
            letters BLOB NOT NULL,
            aligned TEXT
        );
        CREATE TABLE sweeps (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            created REAL NOT NULL,
            varied JSON NOT NULL
        );
        CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            set_id INTEGER NOT NULL REFERENCES sets,
            sweep_id INTEGER REFERENCES sweeps,
            algorithm TEXT NOT NULL,
            name TEXT NOT NULL DEFAULT '',
            note TEXT NOT NULL DEFAULT '',
            status TEXT NOT NULL,
            parameters JSON NOT NULL,
            checksum TEXT NOT NULL,
            version TEXT NOT NULL,
            home TEXT NOT NULL, -- the folder of run directories when it was queued
            token INTEGER NOT NULL, -- names this attempt's directory
            slurm JSON, -- null for a local run
            job TEXT,
            cancelling INTEGER NOT NULL DEFAULT 0,
            created REAL NOT NULL,
            started REAL,
            finished REAL,
            seconds REAL,
            compile_seconds REAL,
            error TEXT,
            bad_input INTEGER NOT NULL DEFAULT 0,
            motif_count INTEGER NOT NULL DEFAULT 0,
            -- Of the first motif, so that lists sort without opening it.
            consensus TEXT,
            factor TEXT,
            log10_evalue REAL,
            auroc REAL,
            correlation REAL
        );
        CREATE INDEX runs_by_status ON runs (status);
        CREATE INDEX runs_in_flight ON runs (slurm IS NOT NULL, status = 'running' OR job IS NOT NULL OR cancelling)
            WHERE status IN ('queued', 'running');
        CREATE INDEX runs_by_set ON runs (set_id);
        CREATE INDEX runs_by_sweep ON runs (sweep_id, status);
        CREATE TABLE run_inputs ( -- a control set, or the text of a tree or of another run's motifs
            run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            parameter TEXT NOT NULL,
            set_id INTEGER REFERENCES sets,
            content BLOB,
            PRIMARY KEY (run_id, parameter)
        );
        CREATE INDEX run_inputs_by_set ON run_inputs (set_id);
        CREATE TABLE reports (
            run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
            notes JSON NOT NULL,
            accuracy JSON,
            details JSON NOT NULL,
            log TEXT NOT NULL
        );
        CREATE TABLE motifs (
            run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
            rank INTEGER NOT NULL, -- from 1
            consensus TEXT NOT NULL,
            letters TEXT NOT NULL,
            factor TEXT,
            site_count INTEGER NOT NULL,
            log10_evalue REAL,
            auroc REAL,
            matrix BLOB NOT NULL, -- little-endian float64, a row for each position
            fields JSON NOT NULL,
            matches JSON NOT NULL,
            PRIMARY KEY (run_id, rank)
        );
        CREATE TABLE sites (
            run_id INTEGER NOT NULL,
            rank INTEGER NOT NULL,
            packed BLOB NOT NULL, -- little-endian int32 record, start, end; int8 strand; float32 log10 p-value
            PRIMARY KEY (run_id, rank),
            FOREIGN KEY (run_id, rank) REFERENCES motifs ON DELETE CASCADE
        );
        CREATE TABLE settings (key TEXT PRIMARY KEY, value JSON NOT NULL);
    """
    for statement in script.split(";\n"):  # `executescript` takes longer to split them than SQLite to run them
        db.execute(statement)


@migrations()
def describe_sets(db: Database) -> None:
    """Sets gain a kind, a library and a history, and may hold scores, groups and a default control."""
    for statement in (
        "ALTER TABLE sets ADD COLUMN kind TEXT NOT NULL DEFAULT 'sequences'",
        "ALTER TABLE sets ADD COLUMN library TEXT",
        "ALTER TABLE sets ADD COLUMN history JSON NOT NULL DEFAULT '[]'",
        """UPDATE sets SET history = json_array(
            json_object('action', 'file', 'text', 'Source of the sequences: ' || source || '.', 'values', json_object())
        )""",
        # A table of their own, since SQLite reads through a row's earlier blobs to reach a later one.
        """CREATE TABLE set_extras (
            set_id INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
            name TEXT NOT NULL, -- scores (little-endian float64), groups (int32) or control (packed records)
            packed BLOB NOT NULL,
            PRIMARY KEY (set_id, name)
        )""",
        # Only peaks, and the controls drawn for them, had genome coordinates.
        """UPDATE sets SET kind = 'peaks' WHERE json_extract(summary, '$.in_genome')
            AND (SELECT description FROM records WHERE id = sets.id << 32) NOT LIKE 'control for %'""",
    ):
        db.execute(statement)


@migrations()
def keep_results(db: Database) -> None:
    """Analyses become jobs, whose results are kept, and a run may keep a model."""
    for statement in (
        """CREATE TABLE results ( -- the columns that it shares with `runs` mean the same
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL, -- the analysis
            name TEXT NOT NULL DEFAULT '',
            note TEXT NOT NULL DEFAULT '',
            status TEXT NOT NULL,
            parameters JSON NOT NULL,
            subject TEXT NOT NULL, -- its arguments, for lists
            destination JSON, -- the file that it writes
            version TEXT NOT NULL,
            home TEXT NOT NULL,
            token INTEGER NOT NULL,
            slurm JSON,
            job TEXT,
            cancelling INTEGER NOT NULL DEFAULT 0,
            created REAL NOT NULL,
            started REAL,
            finished REAL,
            seconds REAL,
            compile_seconds REAL,
            error TEXT,
            bad_input INTEGER NOT NULL DEFAULT 0,
            headline TEXT NOT NULL DEFAULT ''
        )""",
        """CREATE INDEX results_in_flight
            ON results (slurm IS NOT NULL, status = 'running' OR job IS NOT NULL OR cancelling)
            WHERE status IN ('queued', 'running')""",
        """CREATE TABLE result_parts (
            result_id INTEGER NOT NULL REFERENCES results ON DELETE CASCADE,
            name TEXT NOT NULL, -- inputs or result (a line of JSON, then arrays), or log (UTF-8)
            packed BLOB NOT NULL,
            PRIMARY KEY (result_id, name)
        )""",
        """CREATE TABLE models (
            run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
            packed BLOB NOT NULL -- a line of JSON, then arrays
        )""",
    ):
        db.execute(statement)


@migrations()
def index_motifs(db: Database) -> None:
    """So that lists sort and filter motifs without reading their matrices."""
    listed = "consensus, factor, site_count, log10_evalue, auroc"
    db.execute(f"CREATE INDEX motifs_listed ON motifs (run_id DESC, rank, {listed})")
