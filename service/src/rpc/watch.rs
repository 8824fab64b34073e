//! WatchGame's stream.

use std::{sync::Arc, vec};

use futures_util::stream::{self, BoxStream};
use nimatron_proto::v1 as pb;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::{
    heartbeat::Heartbeat,
    view::{server_time, timestamp, view_state},
};
use crate::{
    error::{Reason, Result},
    games::{Games, check_game_id, not_found},
    metrics::Counted,
    secret::Caller,
    store::{Follower, Game, Phase, Setup, State, now},
};

/// The most that a watcher reads ahead of what it has sent.
const READ_AHEAD_BYTES: usize = 16 << 10;

pub type Revisions = BoxStream<'static, Result<pb::WatchGameResponse, Status>>;

pub struct Watchers {
    limit: usize,
    places: Arc<Semaphore>,
    open: Gauge,
    stopping: CancellationToken,
}

/// One open stream's place among those that the server allows.
pub struct Place {
    stopping: CancellationToken,
    _held: (OwnedSemaphorePermit, Counted),
}

impl Place {
    /// Awaits `next`, unless the server stops first. `resume_with` names the field to resume with.
    pub async fn until_stopping<T>(
        &self,
        next: impl Future<Output = Result<T>>,
        resume_with: &str,
    ) -> Result<T> {
        self.stopping.run_until_cancelled(next).await.ok_or_else(|| {
            Reason::ShuttingDown
                .because(format!("the server is shutting down; watch again with {resume_with}"))
        })?
    }
}

impl Watchers {
    pub fn new(limit: usize, open: Gauge, stopping: CancellationToken) -> Self {
        Self { limit, places: Arc::new(Semaphore::new(limit)), open, stopping }
    }

    pub fn take_place(&self) -> Result<Place> {
        let permit = self.places.clone().try_acquire_owned().map_err(|_| {
            let limit = self.limit;
            Reason::LimitExceeded
                .because(format!("the server has its limit of {limit} watchers, which --max-watchers raises"))
        })?;
        Ok(Place { stopping: self.stopping.clone(), _held: (permit, Counted::new(&self.open)) })
    }

    pub async fn open(
        &self,
        games: &Games,
        caller: &Caller,
        request: pb::WatchGameRequest,
    ) -> Result<Revisions> {
        let pb::WatchGameRequest { game_id, after_revision, await_rematch, heartbeat, .. } = request;
        let heartbeat = Heartbeat::read(heartbeat)?;
        check_game_id(&game_id)?;
        let place = self.take_place()?;
        // Following starts before the game is read, so no revision falls between the two.
        let follower = Follower::new(games.store.clone(), &game_id);
        let Game { id, setup, state, .. } = games.get(caller, &game_id).await?;
        follower.saw(state.revision);
        let sent = after_revision.unwrap_or(state.revision - 1);
        if !(0..=state.revision).contains(&sent) {
            return Err(Reason::InvalidArgument.because(format!(
                "after_revision is 0 to {}, the game's revision, not {sent}",
                state.revision
            )));
        }
        let watcher = Watcher {
            done: sent == state.revision && is_last(&state, await_rematch),
            read_ahead: state.how_many_fit(READ_AHEAD_BYTES),
            unsent: if sent == state.revision - 1 { vec![state] } else { Vec::new() }.into_iter(),
            place,
            id,
            setup,
            follower,
            sent,
            await_rematch,
        };
        let revisions = stream::try_unfold(Box::new(watcher), |mut watcher| async {
            let game = watcher.next().await?;
            let server_time = server_time(&watcher.setup);
            Ok(game.map(|game| (pb::WatchGameResponse { game: Some(game), server_time }, watcher)))
        });
        let beat = || pb::WatchGameResponse { game: None, server_time: Some(timestamp(now())) };
        Ok(heartbeat.fill_silences(Box::pin(revisions), beat))
    }
}

struct Watcher {
    id: String,
    setup: Arc<Setup>,
    follower: Follower,
    sent: i64,
    unsent: vec::IntoIter<State>,
    read_ahead: usize,
    await_rematch: bool,
    done: bool,
    place: Place,
}

impl Watcher {
    async fn next(&mut self) -> Result<Option<pb::Game>> {
        if self.done {
            return Ok(None);
        }
        if self.unsent.len() == 0 {
            // Most watches are idle, and need not keep the buffer.
            self.unsent = vec::IntoIter::default();
            let states = self.follower.next(self.sent, self.read_ahead);
            self.unsent = self.place.until_stopping(states, "after_revision").await?.into_iter();
        }
        let state = self.unsent.next().filter(|state| !state.deleted).ok_or_else(not_found)?;
        if state.event() == pb::Event::Joined {
            self.setup = Box::pin(self.follower.setup()).await?.ok_or_else(not_found)?;
        }
        self.sent = state.revision;
        self.done = is_last(&state, self.await_rematch);
        Ok(Some(view_state(self.id.clone(), &self.setup, state)))
    }
}

fn is_last(state: &State, await_rematch: bool) -> bool {
    match state.phase() {
        Phase::Waiting | Phase::Active => false,
        Phase::Over => !await_rematch || !state.next_game_id.is_empty(),
        Phase::Cancelled | Phase::Deleted => true,
    }
}
