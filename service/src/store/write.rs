//! The store's changes. Each compares and sets the game's revision, which is all the coordination
//! that callers and replicas need: of two changes to one revision, one is saved and one is told so.

use std::sync::{Arc, LazyLock};

use prost::Message;

use super::{
    Game, Setup, State, Status, Store,
    feed::News,
    sql::{Statement, Value, Write, sql},
};
use crate::{error::Result, secret::Digest};

/// How long a deleted game's id is remembered, to answer retries.
const REMEMBER_DELETED_MILLIS: i64 = 24 * 60 * 60 * 1000;

/// About what a stored state takes besides its position.
const ROW_BYTES: usize = 128;
/// How many states of a long game one statement inserts.
const ROWS_PER_INSERT: usize = 64;

/// A new game, with its first revision and those of any bots that moved at once.
pub struct Creation {
    pub id: String,
    pub owner: String,
    pub setup: Setup,
    pub states: Vec<State>,
}

/// The next revisions of a game: at least one.
pub struct Change {
    pub states: Vec<State>,
    /// The setup from now on, where a seat has been taken.
    pub setup: Option<Arc<Setup>>,
    /// A game that comes into being with them.
    pub rematch: Option<Box<Creation>>,
}

/// How the game that a change starts from is known.
#[derive(Clone, Copy)]
pub enum Basis {
    /// It was loaded for this request, which had no answer then.
    Read,
    /// It is remembered from an earlier request, so this one may have been answered already.
    Recalled,
}

impl From<State> for Change {
    fn from(state: State) -> Self {
        Self { states: vec![state], setup: None, rematch: None }
    }
}

impl Store {
    /// Saves a new game. False if `request` has already created one.
    pub async fn create(&self, creation: &Creation, request: Option<&Digest>) -> Result<bool> {
        let lock = request.map_or_else(|| creation.id.clone(), hex::encode);
        let rest = insert_states(&creation.id, &creation.states, None).collect();
        let mut news = News::new(&creation.owner);
        news.add(&creation.id, &creation.setup, &creation.states);
        self.write(Write { rest, news: Some(news), ..Write::new(&lock, insert_game(creation, request)) })
            .await
    }

    /// Saves a change, whose last state answers `request`. False if `game` is no longer the latest.
    pub async fn append(
        &self,
        game: &Game,
        basis: Basis,
        change: &Change,
        request: Option<&Digest>,
    ) -> Result<bool> {
        let (id, State { revision, at, .. }, last) = (game.id.as_str(), &game.state, latest(&change.states));
        let guard = match basis {
            Basis::Read => {
                let text = "UPDATE nimatron_games SET latest_revision = ?3, updated_at = ?4 \
                            WHERE id = ?1 AND latest_revision = ?2";
                sql!(text, id, *revision, last.revision, last.at)
            }
            // The time tells apart two revisions of one number, as after a backup is restored.
            Basis::Recalled => {
                let text = "UPDATE nimatron_games SET latest_revision = ?3, updated_at = ?4 \
                            WHERE id = ?1 AND latest_revision = ?2 AND updated_at = ?5 AND NOT EXISTS \
                            (SELECT 1 FROM nimatron_events WHERE game_id = ?1 AND request = ?6)";
                sql!(text, id, *revision, last.revision, last.at, *at, request.map(|digest| digest.to_vec()))
            }
        };
        self.write(appending(guard, game, change, request)).await
    }

    /// As `append`, but false too if the game's `due_at` has been put off beyond `time`.
    pub async fn append_if_due(&self, game: &Game, change: &Change, time: i64) -> Result<bool> {
        let text = "UPDATE nimatron_games SET latest_revision = ?3, updated_at = ?4 \
                    WHERE id = ?1 AND latest_revision = ?2 AND due_at <= ?5";
        let last = latest(&change.states);
        let guard = sql!(text, game.id.as_str(), game.state.revision, last.revision, last.at, time);
        self.write(appending(guard, game, change, None)).await
    }

    /// Keeps sweepers away from this revision of a game until `time`.
    pub async fn put_off(&self, game: &Game, time: i64) -> Result<bool> {
        let text = "UPDATE nimatron_games SET due_at = ?3 WHERE id = ?1 AND latest_revision = ?2";
        self.write(Write::new(&game.id, sql!(text, game.id.as_str(), game.state.revision, time))).await
    }

    /// Removes the last trace of a deleted game.
    pub async fn forget(&self, id: &str) -> Result<bool> {
        let guard = sql!("DELETE FROM nimatron_games WHERE id = ?1 AND status = ?2", id, Status::Deleted);
        self.write(Write { rest: vec![delete_states(id)], ..Write::new(id, guard) }).await
    }
}

fn appending(guard: Statement, game: &Game, change: &Change, request: Option<&Digest>) -> Write {
    let (id, last) = (game.id.as_str(), latest(&change.states));
    // SQLite rewrites the index entries of every column that is set, changed or not.
    let mut rest = Vec::with_capacity(2);
    let setup = change.setup.as_ref().unwrap_or(&game.setup);
    if setup.status(last) != setup.status(&game.state) {
        rest.push(sql!("UPDATE nimatron_games SET status = ?2 WHERE id = ?1", id, setup.status(last)));
    }
    let due = due_at(&game.setup, last);
    if due != due_at(&game.setup, &game.state) {
        rest.push(sql!("UPDATE nimatron_games SET due_at = ?2 WHERE id = ?1", id, due));
    }
    if let Some(setup) = &change.setup {
        rest.push(replace_setup(id, setup, last));
    }
    if last.deleted {
        let Setup { token_digests, fingerprint, token_access, .. } = Setup::clone(&game.setup);
        rest.push(replace_setup(
            id,
            &Setup { token_digests, fingerprint, token_access, ..Setup::default() },
            last,
        ));
        rest.push(delete_states(id));
    }
    let mut news = News::new(&game.owner);
    news.add(id, setup, &change.states);
    rest.extend(insert_states(id, &change.states, request));
    if let Some(rematch) = &change.rematch {
        rest.push(insert_game(rematch, None));
        rest.extend(insert_states(&rematch.id, &rematch.states, None));
        news.add(&rematch.id, &rematch.setup, &rematch.states);
    }
    let row = ROW_BYTES + game.state.notation.len();
    let deletes = if last.deleted { game.state.revision as usize * row } else { 0 };
    let (announce, news) = (Some(last.revision), Some(news));
    Write { rest, announce, news, deletes, ..Write::new(id, guard) }
}

fn latest(states: &[State]) -> &State {
    states.last().expect("a write has at least one state")
}

fn due_at(setup: &Setup, state: &State) -> Option<i64> {
    if state.deleted { Some(state.at + REMEMBER_DELETED_MILLIS) } else { setup.deadline(state) }
}

fn insert_game(creation: &Creation, request: Option<&Digest>) -> Statement {
    let Creation { id, owner, setup, states } = creation;
    let last = latest(states);
    sql!(
        "INSERT INTO nimatron_games \
         (id, owner, label, request, status, latest_revision, updated_at, due_at, setup, player_0, player_1) \
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) \
         ON CONFLICT (request) WHERE request IS NOT NULL DO NOTHING",
        id.as_str(),
        owner.as_str(),
        label(setup),
        request.map(|digest| digest.to_vec()),
        setup.status(last),
        last.revision,
        last.at,
        due_at(setup, last),
        setup.encode_to_vec(),
        setup.player_id(0, last.revision),
        setup.player_id(1, last.revision),
    )
}

fn replace_setup(id: &str, setup: &Setup, last: &State) -> Statement {
    sql!(
        "UPDATE nimatron_games SET setup = ?2, label = ?3, player_0 = ?4, player_1 = ?5 WHERE id = ?1",
        id,
        setup.encode_to_vec(),
        label(setup),
        setup.player_id(0, last.revision),
        setup.player_id(1, last.revision),
    )
}

fn label(setup: &Setup) -> Option<&str> {
    Some(setup.label.as_str()).filter(|label| !label.is_empty())
}

/// There are two forms of the statement, for one row and for many, so that both stay prepared.
fn insert_states(id: &str, states: &[State], request: Option<&Digest>) -> impl Iterator<Item = Statement> {
    fn text(rows: usize) -> String {
        let row = |row| (1..=5).map(|column| format!("?{}", 5 * row + column)).collect::<Vec<_>>().join(", ");
        let rows = (0..rows).map(row).collect::<Vec<_>>().join("), (");
        format!("INSERT INTO nimatron_events (game_id, revision, ply, request, state) VALUES ({rows})")
    }
    static ONE: LazyLock<String> = LazyLock::new(|| text(1));
    static MANY: LazyLock<String> = LazyLock::new(|| text(ROWS_PER_INSERT));

    let row = move |state: &State| -> [Value; 5] {
        let answers =
            request.filter(|_| state.revision == latest(states).revision).map(|digest| digest.to_vec());
        [id.into(), state.revision.into(), state.ply.into(), answers.into(), state.encode_to_vec().into()]
    };
    let many = states.chunks_exact(ROWS_PER_INSERT);
    let single = many.remainder().chunks(1);
    many.chain(single).map(move |rows| Statement {
        sql: if rows.len() == 1 { ONE.as_str() } else { MANY.as_str() }.into(),
        params: rows.iter().flat_map(row).collect(),
    })
}

fn delete_states(id: &str) -> Statement {
    sql!("DELETE FROM nimatron_events WHERE game_id = ?1", id)
}
