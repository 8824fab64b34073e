//! Writes that share a commit, and what happens when one of them fails.

use std::collections::VecDeque;

use tokio::sync::{OwnedSemaphorePermit, oneshot};

use super::{
    signals::Signals,
    sql::{Failure, Fault, Write},
};

/// The most jobs that are taken from the queue at once.
pub const GROUP: usize = 512;
/// The most bytes in one transaction, unless one write alone is larger.
pub const GROUP_BYTES: usize = 1 << 20;
/// The most jobs that wait for the database. Past it, callers wait to join the queue.
pub const QUEUE: usize = 4096;

/// A write in the queue. From here on it is saved and announced even if its caller has left.
pub struct QueuedWrite {
    pub write: Box<Write>,
    pub bytes: usize,
    pub reply: oneshot::Sender<Result<bool, Failure>>,
    /// A large write's room in the queue.
    pub _room: Option<OwnedSemaphorePermit>,
}

/// The writes of a group whose guards passed.
pub fn saved<'a>(group: &'a [QueuedWrite], applied: &[bool]) -> impl Iterator<Item = &'a Write> {
    group.iter().zip(applied).filter(|(_, passed)| **passed).map(|(queued, _)| &*queued.write)
}

/// The transactions still to be tried for some writes.
pub struct Groups(VecDeque<Vec<QueuedWrite>>);

impl Groups {
    pub fn new(writes: Vec<QueuedWrite>) -> Self {
        let (mut groups, mut bytes) = (VecDeque::<Vec<_>>::new(), 0);
        for write in writes {
            bytes += write.bytes;
            match groups.back_mut() {
                Some(group) if bytes <= GROUP_BYTES => group.push(write),
                _ => {
                    bytes = write.bytes;
                    groups.push_back(vec![write]);
                }
            }
        }
        Self(groups)
    }

    pub fn next(&mut self) -> Option<Vec<QueuedWrite>> {
        self.0.pop_front()
    }

    /// Takes how a transaction ended: `applied` has a flag for each write. If one write was at fault,
    /// the group is tried again in halves until that one stands alone.
    pub fn finish(
        &mut self,
        mut group: Vec<QueuedWrite>,
        applied: Result<Vec<bool>, Failure>,
    ) -> Option<Ended> {
        match &applied {
            Err(Failure { fault: Fault::Database, .. }) => group.extend(self.0.drain(..).flatten()),
            Err(_) if group.len() > 1 => {
                self.0.push_front(group.split_off(group.len() / 2));
                self.0.push_front(group);
                return None;
            }
            _ => {}
        }
        Some(Ended { group, applied })
    }
}

/// Writes whose callers and watchers are still to be told.
#[must_use]
pub struct Ended {
    group: Vec<QueuedWrite>,
    applied: Result<Vec<bool>, Failure>,
}

impl Ended {
    pub fn tell(self, signals: &Signals) {
        let Self { group, applied } = self;
        for (index, QueuedWrite { write, reply, .. }) in group.into_iter().enumerate() {
            let outcome = applied.as_ref().map(|flags| flags[index]).map_err(Failure::clone);
            if let (Ok(true), Some(revision)) = (&outcome, write.announce) {
                signals.announce(&write.lock, revision);
            }
            if let (Ok(true), Some(news)) = (&outcome, &write.news) {
                signals.announce_news(&news.owner);
            }
            let _ = reply.send(outcome);
        }
    }
}
