//! What the store asks of a database: queries, and guarded writes that commit in groups.

use std::{borrow::Cow, vec};

use anyhow::{Result, bail};
use tokio::sync::oneshot;

use super::feed::Feeds;

/// The most jobs in one transaction.
pub const GROUP: usize = 512;
/// The most jobs that wait for the database. Past it, callers wait to join the queue.
pub const QUEUE: usize = 4096;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Int(i64),
    Text(String),
    Blob(Vec<u8>),
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<&str> for Value {
    fn from(value: &str) -> Self {
        Self::Text(value.to_owned())
    }
}

impl From<Vec<u8>> for Value {
    fn from(value: Vec<u8>) -> Self {
        Self::Blob(value)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

/// SQL that both databases understand, with parameters written `?1`, `?2`.
pub struct Statement {
    pub sql: Cow<'static, str>,
    pub params: Vec<Value>,
}

macro_rules! sql {
    ($sql:expr $(, $param:expr)* $(,)?) => {
        $crate::store::sql::Statement { sql: $sql.into(), params: vec![$($param.into()),*] }
    };
}
pub(super) use sql;

/// A result row, read from left to right.
pub struct Row(pub vec::IntoIter<Value>);

impl Row {
    pub fn int(&mut self) -> Result<i64> {
        match self.0.next() {
            Some(Value::Int(value)) => Ok(value),
            _ => bail!("a column holds no integer"),
        }
    }

    pub fn text(&mut self) -> Result<String> {
        match self.0.next() {
            Some(Value::Text(value)) => Ok(value),
            _ => bail!("a column holds no text"),
        }
    }

    pub fn message<M: prost::Message + Default>(&mut self) -> Result<Option<M>> {
        match self.0.next() {
            Some(Value::Null) => Ok(None),
            Some(Value::Blob(bytes)) => Ok(Some(M::decode(bytes.as_slice())?)),
            _ => bail!("a column holds no bytes"),
        }
    }
}

/// One atomic change. If `guard` touches no row, another change came first and `rest` is skipped.
pub struct Write {
    /// Names the row that `guard` locks. Replicas lock in this order, so they never deadlock.
    pub lock: String,
    pub guard: Statement,
    pub rest: Vec<Statement>,
    /// The revision that watchers of the game `lock` are told about.
    pub announce: Option<i64>,
}

/// A write in the queue. From here on it is saved and announced even if its caller has left.
pub struct QueuedWrite {
    pub write: Write,
    pub reply: oneshot::Sender<Result<bool, String>>,
}

/// Tells watchers and callers how a group's transaction ended: `applied` has a flag for each write.
pub fn finish(group: Vec<QueuedWrite>, applied: Result<Vec<bool>>, feeds: &Feeds) {
    let applied = applied.map_err(|error| format!("{error:#}"));
    for (index, QueuedWrite { write, reply }) in group.into_iter().enumerate() {
        let outcome = applied.as_ref().map(|flags| flags[index]).map_err(String::clone);
        if let (Ok(true), Some(revision)) = (&outcome, write.announce) {
            feeds.announce(&write.lock, revision);
        }
        let _ = reply.send(outcome);
    }
}
