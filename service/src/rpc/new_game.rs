//! Reads the options of a NewGame request.

use std::{ops::RangeInclusive, time::Duration};

use nimatron_proto::v1::{self as pb, First, Player};

use crate::{
    error::{Reason, Result, known},
    games::MAX_TEXT_BYTES,
    secret,
    store::Setup,
};

const MOVE_TIMES: RangeInclusive<Duration> = Duration::from_millis(1)..=Duration::from_hours(366 * 24);

/// Among strangers, a NewGame request's id is all that guards its tokens.
const MIN_PUBLIC_REQUEST_ID_BYTES: usize = 16;

pub fn read_setup(request: &pb::NewGameRequest, among_strangers: bool) -> Result<Setup> {
    let invalid = |message| Reason::InvalidArgument.because(message);
    if among_strangers && (1..MIN_PUBLIC_REQUEST_ID_BYTES).contains(&request.request_id.len()) {
        return Err(invalid(
            "this request_id could be guessed, and would give away the tokens: use a random UUID",
        ));
    }
    let players = match request.players[..] {
        [] => [Player::Human; 2],
        [first, second] => [known(first, "players")?, known(second, "players")?],
        _ => return Err(invalid("players names both seats, or is empty for two people")),
    };
    if players.contains(&Player::Unspecified) {
        return Err(invalid("each of players is PLAYER_HUMAN or a bot, such as PLAYER_PERFECT"));
    }
    let seed = request.seed.map(i64::cast_unsigned);
    let first_seat = match known(request.first, "first")? {
        First::Unspecified | First::Seat0 => 0,
        First::Seat1 => 1,
        First::Random => {
            nimatron::Seat::by_coin_flip(seed.unwrap_or_else(secret::random_seed)).index() as i32
        }
    };
    let move_time = request.move_time_limit.map(|limit| {
        let limit = Duration::try_from(limit).ok().filter(|limit| MOVE_TIMES.contains(limit));
        limit.ok_or_else(|| invalid("move_time_limit is from a millisecond to a year, or unset"))
    });
    Ok(Setup {
        players: players.map(i32::from).into(),
        first_seat,
        allow_undo: request.allow_undo,
        move_millis: move_time.transpose()?.map(|limit| limit.as_millis() as i64),
        label: read_label(&request.label)?.unwrap_or_default().to_owned(),
        seed,
        earlier_wins: vec![0, 0],
        ..Setup::default()
    })
}

pub fn read_label(label: &str) -> Result<Option<&str>> {
    if label.len() > MAX_TEXT_BYTES || label.contains(char::is_control) {
        let rule = format!("label is at most {MAX_TEXT_BYTES} bytes of text, with no control characters");
        return Err(Reason::InvalidArgument.because(rule));
    }
    Ok(Some(label).filter(|label| !label.is_empty()))
}
