//! A stored game as callers see it: without its digests and seed.

use nimatron_proto::v1::{self as pb, First, GameStatus};
use prost_types::{Duration, Timestamp};

use crate::{
    convert::write_position,
    games::{position_of, seating},
    store::{Game, Phase, Setup, State, now},
};

pub fn view(game: Game) -> pb::Game {
    view_state(game.id, &game.setup, game.state)
}

pub fn view_state(id: String, setup: &Setup, state: State) -> pb::Game {
    let active = state.is_active();
    let status = match state.phase() {
        Phase::Waiting => GameStatus::Waiting,
        Phase::Active => GameStatus::Active,
        Phase::Cancelled => GameStatus::Cancelled,
        Phase::Over | Phase::Deleted => GameStatus::Over,
    };
    let clock = |initial| pb::Clock {
        initial: Some(duration(initial)),
        increment: Some(duration(setup.increment_millis)),
    };
    let undo = (active && setup.allow_undo).then(|| seating(setup).undo(state.ply as usize, None).ok());
    pb::Game {
        id,
        revision: state.revision,
        position: view_position(&state),
        status: status.into(),
        turn: active.then(|| setup.turn(state.ply)),
        winner: state.winner,
        end_reason: state.end_reason,
        event: state.event,
        move_count: state.ply,
        players: setup.players_at(state.revision),
        player_ids: setup.player_ids_at(state.revision),
        first: if setup.first_seat == 0 { First::Seat0 } else { First::Seat1 }.into(),
        allow_undo: setup.allow_undo,
        undo_seat: undo.flatten().map(|ply| setup.turn(ply as i64)),
        move_time_limit: setup.move_millis.map(duration),
        clock: setup.clock_millis.map(clock),
        time_left: state.time_left.iter().copied().map(duration).collect(),
        rematch_by_consent: setup.rematch_by_consent,
        rematch_offered_by: state.rematch_offered_by,
        advice: setup.advice,
        token_access: setup.token_access,
        open_to_anyone: setup.open_to_anyone,
        move_deadline: setup.deadline(&state).map(timestamp),
        wins: setup.wins(&state),
        previous_game_id: setup.previous_game_id.clone(),
        label: setup.label.clone(),
        create_time: Some(timestamp(setup.created_at)),
        update_time: Some(timestamp(state.at)),
        notation: state.notation,
        last_move: state.last_move,
        next_game_id: state.next_game_id,
    }
}

/// None where a newer server stored the game, in a ruleset that this one does not know.
pub fn view_position(state: &State) -> Option<pb::Position> {
    position_of(state).ok().as_ref().map(write_position)
}

/// A countdown needs it, since the client's own clock may be wrong. Other replies go without, so that a
/// retry gets the very same one.
pub fn server_time(setup: &Setup) -> Option<Timestamp> {
    setup.move_millis.or(setup.clock_millis).map(|_| timestamp(now()))
}

pub fn timestamp(millis: i64) -> Timestamp {
    let (seconds, nanos) = split(millis);
    Timestamp { seconds, nanos }
}

fn duration(millis: i64) -> Duration {
    let (seconds, nanos) = split(millis);
    Duration { seconds, nanos }
}

fn split(millis: i64) -> (i64, i32) {
    (millis / 1000, (millis % 1000) as i32 * 1_000_000)
}
