//! Keeps games. The SQL is written once, in `read` and `write`, and runs on either database.

mod feed;
mod group;
mod postgres;
mod read;
mod readiness;
mod record;
mod schema;
mod signals;
mod sql;
mod sqlite;
mod write;

use std::{
    path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Context, bail};
use tokio::sync::{Semaphore, oneshot};

pub use self::{
    feed::{FeedEvent, FeedPage},
    read::Filter,
    record::{Game, Join, Phase, Setup, State, Status, now},
    signals::{Follower, apart},
    write::{Basis, Change, Creation},
};
use self::{
    group::{GROUP_BYTES, QueuedWrite},
    postgres::{Connector, Postgres},
    signals::Signals,
    sql::{Failure, Fault, Row, Statement, Write},
    sqlite::Sqlite,
};
use crate::error::{Error, Reason, Result};

/// A write up to this size goes straight into the queue.
const SMALL_WRITE_BYTES: usize = 16 << 10;

enum Database {
    Sqlite(Sqlite),
    Postgres(Postgres),
}

pub struct Store {
    database: Database,
    /// Where the games are, for people.
    pub description: String,
    signals: Arc<Signals>,
    /// Keeps watchers from filling the database's queue ahead of moves.
    watcher_reads: Semaphore,
    /// Room in the queue for one group's bytes of large writes, which is all that a move waits behind.
    large_writes: Arc<Semaphore>,
    /// Set at start and by a failed write, until `is_ready` has tried a real one.
    writes_in_doubt: AtomicBool,
}

impl Store {
    /// Opens what `--database` names, and brings its format up to date.
    pub async fn open(location: &str) -> anyhow::Result<Self> {
        let signals = Arc::<Signals>::default();
        let (database, description) = match location.trim().split_once(':') {
            None if location.trim() == "memory" => (
                Sqlite::open(None, signals.clone()).map(Database::Sqlite),
                "memory, and lost on exit".to_owned(),
            ),
            Some(("sqlite", ":memory:")) => bail!("for a database in memory, write --database memory"),
            Some(("sqlite", file)) => {
                let file = path::absolute(file.strip_prefix("//").unwrap_or(file))
                    .context("--database sqlite: needs a path")?;
                let database = Sqlite::open(Some(&file), signals.clone()).map(Database::Sqlite);
                (database, format!("SQLite file {}", file.display()))
            }
            Some(("postgres" | "postgresql", _)) => {
                let connector = Connector::from_url(location.trim()).context("--database is not usable")?;
                let description = connector.describe();
                (Postgres::open(connector, signals.clone()).await.map(Database::Postgres), description)
            }
            // The value is not echoed, since it may hold a password.
            _ => bail!("--database must be sqlite:PATH, postgres://USER:PASSWORD@HOST/NAME or memory"),
        };
        Ok(Self {
            database: database.with_context(|| format!("cannot use the {description}"))?,
            description,
            signals,
            watcher_reads: Semaphore::new(4),
            large_writes: Arc::new(Semaphore::new(GROUP_BYTES)),
            writes_in_doubt: AtomicBool::new(true),
        })
    }

    pub async fn close(&self) {
        if let Database::Sqlite(sqlite) = &self.database {
            sqlite.close().await;
        }
    }

    async fn query<T>(
        &self,
        statement: Statement,
        read: impl Fn(&mut Row) -> anyhow::Result<T>,
    ) -> Result<Vec<T>> {
        let rows = match &self.database {
            Database::Sqlite(sqlite) => sqlite.query(statement).await,
            Database::Postgres(postgres) => Box::pin(postgres.query(statement)).await,
        };
        let rows = rows.map_err(refusal)?;
        rows.into_iter().map(|mut row| read(&mut row).map_err(|error| damaged(&error))).collect()
    }

    /// True once the write is durable, and false if its guard failed. It is boxed at once, since every
    /// caller's future would otherwise carry copies of it.
    fn write(&self, write: Write) -> impl Future<Output = Result<bool>> {
        self.commit(Box::new(write))
    }

    async fn commit(&self, write: Box<Write>) -> Result<bool> {
        let bytes = write.bytes();
        let room = match bytes {
            ..=SMALL_WRITE_BYTES => None,
            _ => self.large_writes.clone().acquire_many_owned(bytes.min(GROUP_BYTES) as u32).await.ok(),
        };
        let (reply, outcome) = oneshot::channel();
        let queued = QueuedWrite { write, bytes, reply, _room: room };
        match &self.database {
            Database::Sqlite(sqlite) => sqlite.enqueue(queued).await,
            Database::Postgres(postgres) => postgres.enqueue(queued).await,
        }
        let outcome = outcome.await.unwrap_or_else(|_| Err(Failure::closed()));
        if outcome.as_ref().is_err_and(|failure| failure.fault != Fault::Encoding) {
            self.writes_in_doubt.store(true, Relaxed);
        }
        outcome.map_err(refusal)
    }
}

/// The cause goes to the log alone: it may name hosts and files.
fn refusal(Failure { fault, cause }: Failure) -> Error {
    // Labels and player ids are the only text from a caller that need not be ASCII.
    if fault == Fault::Encoding {
        return Reason::InvalidArgument
            .because("label or player_id has a character that the database's encoding lacks; a UTF8 database holds any");
    }
    tracing::warn!(cause, "the database failed");
    Reason::DatabaseUnavailable.because("the database is not available; try again, with the same request_id")
}

pub fn damaged(cause: &dyn std::fmt::Display) -> Error {
    tracing::error!(%cause, "a stored game cannot be read");
    Reason::GameDamaged.because("a stored game cannot be read")
}
