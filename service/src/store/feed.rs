//! The feed: all that happens in one owner's games, numbered from 1 with no gap.
//!
//! A commit takes its numbers last of all, from the owner's row, which stays locked until the commit
//! is visible. So numbers appear in order on every replica, and a commit that fails uses none. All of
//! a commit's entries share a row or a few, which makes the feed cheap for a busy server.

use std::{collections::BTreeMap, sync::LazyLock};

use nimatron_proto::v1::{self as pb, Event};
use prost::Message;

use super::{
    Game, Setup, State, Store, now,
    sql::{Row, Statement, Value, Write, sql},
};
use crate::error::{Error, Reason, Result};

const ENTRIES_PER_ROW: usize = 64;
/// How many games one query reads for a page.
const GAMES_PER_READ: usize = 32;
/// How many rows one write forgets.
const ROWS_PER_SWEEP: i64 = 1000;

/// One revision of a game. It outlives the game, so it holds what a rating needs.
#[derive(Clone, PartialEq, Message)]
pub struct Entry {
    #[prost(string, tag = "1")]
    pub game_id: String,
    #[prost(int64, tag = "2")]
    pub revision: i64,
    #[prost(enumeration = "Event", tag = "3")]
    pub event: i32,
    #[prost(int64, tag = "4")]
    pub at: i64,
    #[prost(message, optional, tag = "5")]
    pub result: Option<pb::GameResult>,
}

/// The `entries` column.
#[derive(Clone, PartialEq, Message)]
struct Entries {
    #[prost(message, repeated, tag = "1")]
    list: Vec<Entry>,
}

/// What one write adds to an owner's feed and count of games.
pub struct News {
    pub owner: String,
    entries: Vec<Entry>,
    games: i64,
}

pub struct FeedEvent {
    pub sequence: i64,
    pub entry: Entry,
    /// None once the game is deleted, or if it cannot be read.
    pub game: Option<Game>,
}

pub struct FeedPage {
    pub events: Vec<FeedEvent>,
    /// The number of the newest event that there is.
    pub latest: i64,
}

impl News {
    pub fn new(owner: &str) -> Self {
        Self { owner: owner.to_owned(), entries: Vec::new(), games: 0 }
    }

    pub fn add(&mut self, game_id: &str, setup: &Setup, states: &[State]) {
        for state in states {
            self.games += i64::from(state.revision == 1) - i64::from(state.deleted);
            let is_afterwards = matches!(state.event(), Event::RematchOffered | Event::Rematched);
            let result = (state.winner.is_some() && !is_afterwards).then(|| pb::GameResult {
                winner: state.winner,
                end_reason: state.end_reason,
                players: setup.players_at(state.revision),
                player_ids: setup.player_ids_at(state.revision),
                label: setup.label.clone(),
            });
            let State { revision, event, at, .. } = *state;
            self.entries.push(Entry { game_id: game_id.to_owned(), revision, event, at, result });
        }
    }

    /// The memory that it holds, about.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }
}

/// The last statements of a commit, by owner. Replicas lock owners in that order, so never deadlock.
pub fn closing_statements<'a>(saved: impl Iterator<Item = &'a Write>) -> BTreeMap<&'a str, Vec<Statement>> {
    let mut owners = BTreeMap::<_, (Vec<&Entry>, i64)>::new();
    for news in saved.filter_map(|write| write.news.as_ref()) {
        let (entries, games) = owners.entry(news.owner.as_str()).or_default();
        entries.extend(&news.entries);
        *games += news.games;
    }
    let count = "INSERT INTO nimatron_owners (owner, games, events) VALUES (?1, ?2, ?3) ON CONFLICT (owner) \
                 DO UPDATE SET games = nimatron_owners.games + ?2, events = nimatron_owners.events + ?3";
    let insert = "INSERT INTO nimatron_feed (owner, last_sequence, saved_at, entries) \
                  VALUES (?1, (SELECT events FROM nimatron_owners WHERE owner = ?1) - ?2, ?3, ?4)";
    let statements = |(owner, (entries, games)): (&'a str, (Vec<&Entry>, i64))| {
        let mut later = entries.len() as i64;
        let mut statements = vec![sql!(count, owner, games, later)];
        for row in entries.chunks(ENTRIES_PER_ROW) {
            later -= row.len() as i64;
            let list = row.iter().map(|&entry| entry.clone()).collect();
            statements.push(sql!(insert, owner, later, now(), Entries { list }.encode_to_vec()));
        }
        (owner, statements)
    };
    owners.into_iter().map(statements).collect()
}

impl Store {
    /// The first events after `after`: up to `limit`, and no more once their games pass `max_bytes`.
    pub async fn feed(&self, owner: &str, after: i64, limit: usize, max_bytes: usize) -> Result<FeedPage> {
        let text = "SELECT o.events, coalesce(f.last_sequence, 0), f.entries FROM nimatron_owners o \
                    LEFT JOIN nimatron_feed f ON f.owner = ?1 AND f.last_sequence > ?2 AND f.last_sequence <= ?3 \
                    WHERE o.owner = ?1 ORDER BY 2";
        let reach = after.saturating_add((limit + ENTRIES_PER_ROW) as i64);
        let read = |row: &mut Row| Ok((row.int()?, numbered(row)?));
        let rows = self.query(sql!(text, owner, after, reach), read).await?;
        let latest = rows.first().map_or(0, |(latest, _)| *latest);
        if after > latest {
            let why = format!("after_sequence is 0 to {latest}, the feed's latest, not {after}");
            return Err(Reason::InvalidArgument.because(why));
        }
        let entries =
            rows.into_iter().flat_map(|(_, entries)| entries).filter(|(sequence, _)| *sequence > after);
        let entries: Vec<_> = entries.take(limit).collect();
        if after < latest && entries.first().is_none_or(|(first, _)| *first != after + 1) {
            return Err(expired(after, self.forgotten(owner).await?));
        }

        let (mut events, mut bytes) = (Vec::new(), 0);
        for some in entries.chunks(GAMES_PER_READ) {
            for ((sequence, entry), found) in some.iter().cloned().zip(self.revisions(some).await?) {
                bytes += found.as_ref().map_or(0, |(_, state)| state.encoded_len());
                let game = found.map(|(setup, state)| Game {
                    id: entry.game_id.clone(),
                    owner: owner.to_owned(),
                    setup: setup.into(),
                    state,
                });
                events.push(FeedEvent { sequence, entry, game });
            }
            if bytes > max_bytes {
                break;
            }
        }
        Ok(FeedPage { events, latest })
    }

    /// The number of the last event that is no longer kept, or 0.
    pub async fn forgotten(&self, owner: &str) -> Result<i64> {
        let text = "SELECT o.events, coalesce(f.last_sequence, 0), f.entries FROM nimatron_owners o \
                    LEFT JOIN (SELECT last_sequence, entries FROM nimatron_feed WHERE owner = ?1 \
                               ORDER BY last_sequence LIMIT 1) AS f ON true WHERE o.owner = ?1";
        let read = |row: &mut Row| {
            let latest = row.int()?;
            Ok(numbered(row)?.first().map_or(latest, |(oldest, _)| oldest - 1))
        };
        Ok(self.query(sql!(text, owner), read).await?.pop().unwrap_or(0))
    }

    /// Forgets the events saved before `time`. Only the oldest go, whatever the replicas' clocks said.
    pub async fn forget_events(&self, time: i64) -> Result<()> {
        let oldest = "SELECT last_sequence, saved_at FROM nimatron_feed WHERE owner = ?1 ORDER BY last_sequence LIMIT ?2";
        for owner in self.query(sql!("SELECT owner FROM nimatron_owners"), Row::text).await? {
            loop {
                let read = |row: &mut Row| Ok((row.int()?, row.int()?));
                let rows = self.query(sql!(oldest, owner.as_str(), ROWS_PER_SWEEP), read).await?;
                let Some(&(last, _)) = rows.iter().take_while(|(_, at)| *at < time).last() else { break };
                let text = "DELETE FROM nimatron_feed WHERE owner = ?1 AND last_sequence <= ?2";
                self.write(Write::new(&format!("feed of {owner}"), sql!(text, owner.as_str(), last))).await?;
            }
        }
        Ok(())
    }

    /// How many games an owner has, leaving out the deleted.
    pub async fn game_count(&self, owner: &str) -> Result<i64> {
        let statement = sql!("SELECT games FROM nimatron_owners WHERE owner = ?1", owner);
        Ok(self.query(statement, Row::int).await?.pop().unwrap_or(0))
    }

    async fn revisions(&self, entries: &[(i64, Entry)]) -> Result<Vec<Option<(Setup, State)>>> {
        static TEXT: LazyLock<String> = LazyLock::new(|| {
            let row = |n| format!("({n}, CAST(?{} AS text), CAST(?{} AS bigint))", 2 * n + 1, 2 * n + 2);
            let rows: Vec<_> = (0..GAMES_PER_READ).map(row).collect();
            format!(
                "WITH wanted (n, id, revision) AS (VALUES {}) \
                 SELECT (SELECT g.setup FROM nimatron_games g WHERE g.id = w.id), \
                 (SELECT e.state FROM nimatron_events e WHERE e.game_id = w.id AND e.revision = w.revision) \
                 FROM wanted w WHERE w.id IS NOT NULL ORDER BY w.n",
                rows.join(", ")
            )
        });
        let keys =
            entries.iter().flat_map(|(_, entry)| [entry.game_id.as_str().into(), entry.revision.into()]);
        let mut params: Vec<Value> = keys.collect();
        params.resize(2 * GAMES_PER_READ, Value::Null);
        // One damaged game must not stop the feed.
        let read = |row: &mut Row| {
            let (setup, state) = (row.message().ok().flatten(), row.message::<State>().ok().flatten());
            Ok(setup.zip(state.filter(|state| !state.deleted)))
        };
        self.query(Statement { sql: TEXT.as_str().into(), params }, read).await
    }
}

/// Reads the columns `last_sequence` and `entries`.
fn numbered(row: &mut Row) -> anyhow::Result<Vec<(i64, Entry)>> {
    let (last, Entries { list }) = (row.int()?, row.message()?.unwrap_or_default());
    Ok((last + 1 - list.len() as i64..).zip(list).collect())
}

fn expired(after: i64, forgotten: i64) -> Error {
    let why = format!(
        "events {} to {forgotten} are no longer kept, which --keep-events-seconds decides: \
         catch up with ListGames, and go on with after_sequence {forgotten}",
        after + 1
    );
    Error { figures: vec![("after_sequence", forgotten.to_string())], ..Reason::EventsExpired.because(why) }
}
