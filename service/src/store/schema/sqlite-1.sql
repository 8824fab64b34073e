CREATE TABLE nimatron_format (
    version    INTEGER NOT NULL,
    probed_at  INTEGER NOT NULL
) STRICT;
INSERT INTO nimatron_format VALUES (1, 0);

CREATE TABLE nimatron_games (
    id          TEXT PRIMARY KEY,
    owner       TEXT NOT NULL,
    label       TEXT,
    request     BLOB,
    status      INTEGER NOT NULL,
    revision    INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    due_at      INTEGER,
    setup       BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE nimatron_events (
    game_id   TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    ply       INTEGER NOT NULL,
    request   BLOB,
    state     BLOB NOT NULL,
    PRIMARY KEY (game_id, revision)
) STRICT, WITHOUT ROWID;
