//! SQLite, in a file or in memory. One thread owns the connection, and commits all the writes that
//! arrived during the last sync in one transaction.

use std::{path::Path, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use rusqlite::{Connection, OpenFlags, TransactionBehavior, params_from_iter, types::ValueRef};
use tokio::sync::{mpsc, oneshot};

use super::{
    feed::Feeds,
    schema,
    sql::{self, GROUP, QUEUE, QueuedWrite, Row, Statement, Value},
};

enum Job {
    Query(Statement, oneshot::Sender<Result<Vec<Row>>>),
    Write(QueuedWrite),
    Close(oneshot::Sender<()>),
}

pub struct Sqlite(mpsc::Sender<Job>);

impl Sqlite {
    /// Opens or creates the file at `path`, or with no path a database in memory.
    pub fn open(path: Option<&Path>, feeds: Arc<Feeds>) -> Result<Self> {
        let mut connection = match path {
            Some(path) => open_file(path)?,
            None => Connection::open_in_memory()?,
        };
        connection.set_prepared_statement_cache_capacity(64);
        migrate(&mut connection)?;
        let (jobs, queue) = mpsc::channel(QUEUE);
        thread::Builder::new().name("sqlite".into()).spawn(move || work(connection, queue, &feeds))?;
        Ok(Self(jobs))
    }

    pub async fn query(&self, statement: Statement) -> Result<Vec<Row>> {
        let (reply, rows) = oneshot::channel();
        self.send(Job::Query(statement, reply)).await;
        rows.await.context("the database is closed")?
    }

    pub async fn enqueue(&self, write: QueuedWrite) {
        self.send(Job::Write(write)).await;
    }

    /// Finishes the queue, and folds the write-ahead log into the file.
    pub async fn close(&self) {
        let (reply, closed) = oneshot::channel();
        self.send(Job::Close(reply)).await;
        let _ = closed.await;
    }

    /// A job sent after closing is dropped, which its caller sees as a lost reply.
    async fn send(&self, job: Job) {
        let _ = self.0.send(job).await;
    }
}

fn open_file(path: &Path) -> Result<Connection> {
    if path.exists() {
        // Read-only, so that a file which is refused is not even checkpointed.
        inspect(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)?;
    }
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    // FULL syncs the log at every commit; on macOS only fullfsync makes that reach the disk.
    // A long log lets a page that many moves touch be copied to the file once.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 32768;",
    )?;
    Ok(connection)
}

/// Refuses a file that is another program's, newer than this server, or damaged.
fn inspect(connection: &Connection) -> Result<()> {
    let version = version(connection).context("it is damaged, or is not a Nimatron database")?;
    let pending = schema::pending(version)?;
    let check: String =
        connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)).context("it is damaged")?;
    ensure!(check == "ok", "it is damaged: {}", check.replace('\n', " "));
    if pending.is_empty() {
        connection.prepare(schema::CHECK_TABLES).context("it is damaged")?;
    }
    Ok(())
}

fn version(connection: &Connection) -> Result<i64> {
    let empty: bool = connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    if empty {
        return Ok(0);
    }
    Ok(connection.query_row(schema::READ_VERSION, [], |row| row.get(0))?)
}

fn migrate(connection: &mut Connection) -> Result<()> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for migration in schema::pending(version(&transaction)?)? {
        transaction.execute_batch(migration.sqlite)?;
    }
    Ok(transaction.commit()?)
}

fn work(mut connection: Connection, mut queue: mpsc::Receiver<Job>, feeds: &Feeds) {
    let mut closing = None;
    while closing.is_none() {
        let Some(first) = queue.blocking_recv() else { break };
        let mut group = Vec::new();
        // Queries come before the group's writes, so that nothing is seen before it is durable.
        // They share one read transaction, which spares each of them two system calls.
        let mut reading = None;
        let waiting = std::iter::from_fn(|| queue.try_recv().ok());
        let jobs: Vec<_> = [first].into_iter().chain(waiting).take(GROUP).collect();
        for job in jobs {
            match job {
                Job::Query(statement, reply) => {
                    reading.get_or_insert_with(|| connection.unchecked_transaction());
                    let _ = reply.send(query(&connection, &statement));
                }
                Job::Write(write) => group.push(write),
                Job::Close(reply) => closing = Some(reply),
            }
        }
        drop(reading);
        if !group.is_empty() {
            let applied = commit(&mut connection, &group);
            sql::finish(group, applied, feeds);
        }
    }
    drop(connection);
    drop(closing);
}

fn query(connection: &Connection, statement: &Statement) -> Result<Vec<Row>> {
    let mut prepared = connection.prepare_cached(&statement.sql)?;
    let columns = prepared.column_count();
    let rows = prepared.query_and_then(params_from_iter(statement.params.iter().map(parameter)), |row| {
        let values = (0..columns).map(|index| value(row.get_ref(index)?));
        Ok(Row(values.collect::<Result<Vec<_>>>()?.into_iter()))
    })?;
    rows.collect()
}

fn commit(connection: &mut Connection, group: &[QueuedWrite]) -> Result<Vec<bool>> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let execute = |statement: &Statement| {
        transaction
            .prepare_cached(&statement.sql)?
            .execute(params_from_iter(statement.params.iter().map(parameter)))
    };
    let mut applied = Vec::with_capacity(group.len());
    for QueuedWrite { write, .. } in group {
        let passed = execute(&write.guard)? > 0;
        if passed {
            for statement in &write.rest {
                execute(statement)?;
            }
        }
        applied.push(passed);
    }
    transaction.commit()?;
    Ok(applied)
}

fn value(column: ValueRef<'_>) -> Result<Value> {
    Ok(match column {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(value) => Value::Int(value),
        ValueRef::Text(_) => column.as_str()?.into(),
        ValueRef::Blob(bytes) => Value::Blob(bytes.to_vec()),
        ValueRef::Real(_) => bail!("a column holds a fraction"),
    })
}

fn parameter(value: &Value) -> ValueRef<'_> {
    match value {
        Value::Null => ValueRef::Null,
        Value::Int(value) => ValueRef::Integer(*value),
        Value::Text(text) => ValueRef::Text(text.as_bytes()),
        Value::Blob(bytes) => ValueRef::Blob(bytes),
    }
}
