CREATE UNIQUE INDEX nimatron_games_by_request ON nimatron_games (request) WHERE request IS NOT NULL;
CREATE INDEX nimatron_games_by_status ON nimatron_games (owner, status, id);
CREATE INDEX nimatron_games_by_label ON nimatron_games (owner, label, status, id) WHERE label IS NOT NULL;
CREATE INDEX nimatron_games_by_due ON nimatron_games (due_at) WHERE due_at IS NOT NULL;
CREATE UNIQUE INDEX nimatron_events_by_request ON nimatron_events (game_id, request) WHERE request IS NOT NULL;
