CREATE TABLE nimatron_format (
    version    bigint NOT NULL,
    probed_at  bigint NOT NULL
);
INSERT INTO nimatron_format VALUES (1, 0);

-- The spare room lets a move update its game's row in place.
CREATE TABLE nimatron_games (
    id          text COLLATE "C" PRIMARY KEY,
    owner       text COLLATE "C" NOT NULL,
    label       text COLLATE "C",
    request     bytea,
    status      bigint NOT NULL,
    revision    bigint NOT NULL,
    updated_at  bigint NOT NULL,
    due_at      bigint,
    setup       bytea NOT NULL
) WITH (fillfactor = 85);

CREATE TABLE nimatron_events (
    game_id   text COLLATE "C" NOT NULL,
    revision  bigint NOT NULL,
    ply       bigint NOT NULL,
    request   bytea,
    state     bytea NOT NULL,
    PRIMARY KEY (game_id, revision)
);
