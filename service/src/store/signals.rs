//! How watchers learn of new revisions. Only a number is pushed to them: each reads the revisions
//! themselves from the database at its own pace, so a slow one holds up nothing and queues nothing.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use futures_util::FutureExt;
use tokio::sync::watch;

use super::{Setup, State, Store};
use crate::error::{Reason, Result};

/// The most revisions that are kept for a game's other watchers to share.
const SHARED_REVISIONS: usize = 8;

/// The games and feeds that this replica's callers are watching.
#[derive(Default)]
pub struct Signals {
    games: Mutex<HashMap<String, Arc<Signal>>>,
    /// By owner, of whom there are no more than keys.
    feeds: Mutex<HashMap<String, watch::Sender<()>>>,
}

#[derive(Default)]
struct Signal {
    latest: watch::Sender<i64>,
    /// The last short read, so that a crowd of watchers costs one query a move.
    recent: tokio::sync::Mutex<Vec<State>>,
}

impl Signals {
    /// Says that a revision is durable. Saying so twice, or out of order, does no harm.
    pub fn announce(&self, id: &str, revision: i64) {
        let Some(signal) = self.lock().get(id).cloned() else { return };
        signal.latest.send_if_modified(|latest| {
            let newer = revision > *latest;
            *latest = revision.max(*latest);
            newer
        });
    }

    /// Says that an owner's feed has grown.
    pub fn announce_news(&self, owner: &str) {
        if let Some(feed) = self.feeds.lock().unwrap_or_else(PoisonError::into_inner).get(owner) {
            feed.send_replace(());
        }
    }

    pub fn watched_ids(&self) -> Vec<String> {
        self.lock().keys().cloned().collect()
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Arc<Signal>>> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store {
    pub fn listen_for_news(&self, owner: &str) -> watch::Receiver<()> {
        let mut feeds = self.signals.feeds.lock().unwrap_or_else(PoisonError::into_inner);
        feeds.entry(owner.to_owned()).or_default().subscribe()
    }
}

/// One watcher's hold on a game's signal.
pub struct Follower {
    store: Arc<Store>,
    id: String,
    signal: Arc<Signal>,
    latest: Option<watch::Receiver<i64>>,
}

impl Follower {
    pub fn new(store: Arc<Store>, id: &str) -> Self {
        let mut signals = store.signals.lock();
        let signal = signals.entry(id.to_owned()).or_default().clone();
        let latest = Some(signal.latest.subscribe());
        drop(signals);
        Self { store, id: id.to_owned(), signal, latest }
    }

    /// Records a revision that the watcher has read for itself.
    pub fn saw(&self, revision: i64) {
        self.store.signals.announce(&self.id, revision);
    }

    /// The game's setup as it now stands. None means the game is gone.
    pub async fn setup(&self) -> Result<Option<Arc<Setup>>> {
        let (store, id) = (self.store.clone(), self.id.clone());
        let found = apart(async move { store.load(None, &id, None).await }).await?;
        Ok(found.filter(|(game, _)| !game.state.deleted).map(|(game, _)| game.setup))
    }

    /// Waits for revisions after `after`, and returns up to `limit`. None means the game is gone.
    pub async fn next(&mut self, after: i64, limit: usize) -> Result<Vec<State>> {
        if let Some(latest) = &mut self.latest {
            let _ = latest.wait_for(|&latest| latest > after).await;
        }
        apart(self.signal.clone().read(self.store.clone(), self.id.clone(), after, limit)).await
    }
}

/// Reads in a task of its own, because a stream whose client stops reading is no longer polled, and
/// would keep whatever lock or connection it held from every other watcher.
/// It is no `async fn`, which would keep room for `read` in every idle stream.
pub fn apart<T: Send + 'static>(
    read: impl Future<Output = Result<T>> + Send + 'static,
) -> impl Future<Output = Result<T>> {
    tokio::spawn(read).map(|read| read.unwrap_or_else(|_| Err(Reason::Internal.because("the watch failed"))))
}

impl Signal {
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
        if states.len() <= SHARED_REVISIONS && self.latest.receiver_count() > 1 {
            recent.clone_from(&states);
        }
        Ok(states)
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        let mut signals = self.store.signals.lock();
        // Let go under the lock, so that of two who leave together the second sees itself last.
        self.latest = None;
        if self.signal.latest.receiver_count() == 0 {
            signals.remove(&self.id);
        }
    }
}
