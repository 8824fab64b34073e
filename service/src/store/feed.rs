//! How watchers learn of new revisions. Only a number is pushed to them: each reads the revisions
//! themselves from the database at its own pace, so a slow one holds up nothing and queues nothing.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use tokio::sync::watch;

use super::{State, Store};
use crate::error::{Reason, Result};

/// The most revisions that are kept for a game's other watchers to share.
const SHARED_REVISIONS: usize = 8;

/// The games that this replica's callers are watching.
#[derive(Default)]
pub struct Feeds(Mutex<HashMap<String, Arc<Feed>>>);

#[derive(Default)]
struct Feed {
    latest: watch::Sender<i64>,
    /// The last short read, so that a crowd of watchers costs one query a move.
    recent: tokio::sync::Mutex<Vec<State>>,
}

impl Feeds {
    /// Says that a revision is durable. Saying so twice, or out of order, does no harm.
    pub fn announce(&self, id: &str, revision: i64) {
        let Some(feed) = self.lock().get(id).cloned() else { return };
        feed.latest.send_if_modified(|latest| {
            let newer = revision > *latest;
            *latest = revision.max(*latest);
            newer
        });
    }

    pub fn watched_ids(&self) -> Vec<String> {
        self.lock().keys().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<Feed>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One watcher's hold on a game's feed.
pub struct Follower {
    store: Arc<Store>,
    id: String,
    feed: Arc<Feed>,
    latest: Option<watch::Receiver<i64>>,
}

impl Follower {
    pub fn new(store: Arc<Store>, id: &str) -> Self {
        let mut feeds = store.feeds.lock();
        let feed = feeds.entry(id.to_owned()).or_default().clone();
        let latest = Some(feed.latest.subscribe());
        drop(feeds);
        Self { store, id: id.to_owned(), feed, latest }
    }

    /// Records a revision that the watcher has read for itself.
    pub fn saw(&self, revision: i64) {
        self.store.feeds.announce(&self.id, revision);
    }

    /// Waits for revisions after `after`, and returns up to `limit`. None means the game is gone.
    pub async fn next(&mut self, after: i64, limit: usize) -> Result<Vec<State>> {
        if let Some(latest) = &mut self.latest {
            let _ = latest.wait_for(|&latest| latest > after).await;
        }
        // A task of its own, because a stream whose client stops reading is no longer polled, and
        // would keep whatever lock or connection it held from every other watcher.
        let read = self.feed.clone().read(self.store.clone(), self.id.clone(), after, limit);
        tokio::spawn(read).await.unwrap_or_else(|_| Err(Reason::Internal.because("the watch failed")))
    }
}

impl Feed {
    async fn read(
        self: Arc<Self>,
        store: Arc<Store>,
        id: String,
        after: i64,
        limit: usize,
    ) -> Result<Vec<State>> {
        let mut recent = self.recent.lock().await;
        if let Some(index) = recent.iter().position(|state| state.revision == after + 1) {
            return Ok(recent[index..].to_vec());
        }
        let states = store.states_after(&id, after, limit).await?;
        if states.len() <= SHARED_REVISIONS {
            recent.clone_from(&states);
        }
        Ok(states)
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let mut feeds = self.store.feeds.lock();
        // Let go under the lock, so that of two who leave together the second sees itself last.
        self.latest = None;
        if self.feed.latest.receiver_count() == 0 {
            feeds.remove(&self.id);
        }
    }
}
