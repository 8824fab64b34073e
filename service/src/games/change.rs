//! The one gate that every change to a game passes: token, retry, clock, revision, game over, turn.

use nimatron::Move;
use nimatron_proto::v1::{EndReason, Event};

use super::{Games, OWNER, Retry, check_length, not_found, play, sweep};
use crate::{
    error::{Reason, Result},
    secret::{self, Caller},
    store::{Change, Game, State},
};

pub enum Action {
    Move(Move),
    Undo,
    Resign,
    Rematch,
    Delete,
}

/// Who wants to change which game, and on what conditions.
pub struct Attempt<'a> {
    pub caller: &'a Caller,
    pub game_id: &'a str,
    pub token: &'a str,
    /// 0 for any.
    pub expected_revision: i64,
    pub retry: Option<Retry>,
}

impl Games {
    /// Makes a change durable, and returns the game as the change left it.
    pub async fn change(&self, attempt: Attempt<'_>, action: Action) -> Result<Game> {
        let Attempt { caller, game_id, token, expected_revision, retry } = attempt;
        let key = retry.as_ref().map(|retry| &retry.key);
        // A round that saves nothing lost to another change, and must face the gate again.
        loop {
            let (game, answered) = self.load(caller, game_id, key).await?;
            if game.state.deleted && answered.is_none() {
                return Err(not_found());
            }
            let seat = holder(&game, token, &action)?;
            if let (Some(retry), Some(state)) = (&retry, answered) {
                retry.check_same(&state.fingerprint)?;
                return Ok(Game { state, ..game });
            }
            if let Some(timed_out) = sweep::timeout(&game) {
                self.store.append(&game, &timed_out.into(), None).await?;
                continue;
            }
            let revision = game.state.revision;
            if expected_revision != 0 && expected_revision != revision {
                return Err(Reason::StaleRevision.because(format!(
                    "the game is at revision {revision}, not {expected_revision}; get it again before you act"
                )));
            }

            let Some(mut change) = self.decide(caller, &game, seat, &action).await? else { return Ok(game) };
            if let (Some(retry), Some(last)) = (&retry, change.states.last_mut()) {
                last.fingerprint = retry.fingerprint.into();
            }
            if self.store.append(&game, &change, key).await?
                && let Some(state) = change.states.pop()
            {
                return Ok(Game { state, ..game });
            }
        }
    }

    /// What `action` does to the game. None if it is already so.
    async fn decide(
        &self,
        caller: &Caller,
        game: &Game,
        seat: i32,
        action: &Action,
    ) -> Result<Option<Change>> {
        let Game { setup, state, .. } = game;
        Ok(Some(match (action, state.winner) {
            (Action::Delete, _) => sweep::deletion(state).into(),
            (Action::Rematch, None) => {
                return Err(
                    Reason::GameNotOver.because("finish the game, or resign, before asking for a rematch")
                );
            }
            (Action::Rematch, _) if !state.next_game_id.is_empty() => return Ok(None),
            (Action::Rematch, _) => Box::pin(self.rematch(caller, game)).await?,
            (_, Some(winner)) => {
                return Err(Reason::GameOver.because(format!("the game is over: seat {winner} won")));
            }
            (Action::Resign, None) => {
                play::forfeit(state, seat, Event::Resigned, EndReason::Resignation).into()
            }
            (Action::Undo, None) => Box::pin(self.undo(game, seat)).await?.into(),
            (Action::Move(mv), None) => {
                let turn = setup.turn(state.ply);
                if seat != turn {
                    return Err(Reason::OutOfTurn.because(format!("seat {turn} is to move, not seat {seat}")));
                }
                check_length(state, &self.limits)?;
                let (next, position) = play::step(setup, state, &play::position_of(state)?, mv)?;
                Change { states: self.with_bot_moves(setup, next, position).await?, rematch: None }
            }
        }))
    }

    async fn undo(&self, game: &Game, seat: i32) -> Result<State> {
        let Game { id, setup, state } = game;
        if !setup.allow_undo {
            return Err(Reason::UndoNotAllowed.because("this game was created without allow_undo"));
        }
        check_length(state, &self.limits)?;
        let answered = setup.turn(state.ply) == seat;
        let ply = state.ply - if answered { 2 } else { 1 };
        if ply < 0 {
            return Err(Reason::NothingToUndo.because(format!("seat {seat} has no move to take back")));
        }
        if answered && play::bot(setup.player(1 - seat)).is_none() {
            return Err(
                Reason::NothingToUndo.because("the other player has answered, and must take that back first")
            );
        }
        let State { notation, last_move, .. } =
            self.line(id, state.revision, ply..=ply).await?.swap_remove(0);
        Ok(State { notation, last_move, ply, ..state.next(Event::Undone) })
    }
}

/// The place of `token` among those that may take `action`: a seat, or the owner.
fn holder(game: &Game, token: &str, action: &Action) -> Result<i32> {
    let (mut places, refusal) = match action {
        Action::Delete => (OWNER..OWNER + 1, "owner_token is not the one that NewGame gave for this game"),
        _ => (0..OWNER, "seat_token is not one that NewGame gave for this game"),
    };
    let presented = secret::token_digest(token);
    let digests = &game.setup.token_digests;
    let held =
        places.find(|&place| digests.get(place).is_some_and(|stored| secret::matches(&presented, stored)));
    held.map(|place| place as i32).ok_or_else(|| Reason::WrongToken.because(refusal))
}
