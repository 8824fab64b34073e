//! What time alone does to games. Every replica sweeps, and the revision check lets one succeed.

use std::time::Duration;

use futures_util::future::try_join_all;
use nimatron_proto::v1::{EndReason, Event};

use super::{Games, play};
use crate::{
    error::Result,
    store::{Game, State, now},
};

/// The state in which the seat to move has lost on time, if it has.
pub fn timeout(Game { setup, state, .. }: &Game) -> Option<State> {
    let late = setup.deadline(state)? <= now();
    late.then(|| play::forfeit(state, setup.turn(state.ply), Event::TimedOut, EndReason::Timeout))
}

pub fn deletion(state: &State) -> State {
    State { revision: state.revision + 1, at: now(), deleted: true, ..State::default() }
}

impl Games {
    /// Ends the games whose clocks have run out, and forgets those deleted long ago.
    pub async fn settle_due(&self) -> Result<()> {
        let settle = async |game: Game| match timeout(&game) {
            Some(state) => self.store.append(&game, &state.into(), None).await,
            None => self.store.forget(&game.id).await,
        };
        while try_join_all(self.store.due(now()).await?.into_iter().map(settle)).await?.contains(&true) {}
        Ok(())
    }

    /// Deletes the games in which nothing has happened for `idle`.
    pub async fn expire_idle(&self, idle: Duration) -> Result<()> {
        let since = now() - idle.as_millis() as i64;
        let expire = async |game: Game| self.store.append(&game, &deletion(&game.state).into(), None).await;
        while try_join_all(self.store.idle_since(since).await?.into_iter().map(expire)).await?.contains(&true)
        {
        }
        Ok(())
    }
}
