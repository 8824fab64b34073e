//! What is stored of a game. These are protobuf messages, so a tag is never reused or changed.

use std::{sync::Arc, time::SystemTime};

use nimatron_proto::v1 as pb;
use prost::Message;

use super::sql::Value;
use crate::secret::{self, Digest};

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// A game at one revision.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub id: String,
    /// The name of the key that created it.
    pub owner: String,
    pub setup: Arc<Setup>,
    pub state: State,
}

/// What is fixed when a game is created, or when an open seat is taken.
#[derive(Clone, PartialEq, Message)]
pub struct Setup {
    #[prost(enumeration = "pb::Player", repeated, tag = "1")]
    pub players: Vec<i32>,
    #[prost(int32, tag = "2")]
    pub first_seat: i32,
    #[prost(bool, tag = "3")]
    pub allow_undo: bool,
    #[prost(int64, optional, tag = "4")]
    pub move_millis: Option<i64>,
    #[prost(string, tag = "5")]
    pub label: String,
    #[prost(uint64, optional, tag = "6")]
    pub seed: Option<u64>,
    /// Of seat 0, seat 1, the owner and any spectator. Empty for a seat that no person has.
    #[prost(bytes = "vec", repeated, tag = "7")]
    pub token_digests: Vec<Vec<u8>>,
    #[prost(bytes = "vec", tag = "8")]
    pub token_salt: Vec<u8>,
    /// The tally before this game.
    #[prost(int32, repeated, tag = "9")]
    pub earlier_wins: Vec<i32>,
    #[prost(string, tag = "10")]
    pub previous_game_id: String,
    #[prost(int64, tag = "11")]
    pub created_at: i64,
    /// A digest of the NewGame request, where it had an id.
    #[prost(bytes = "vec", tag = "12")]
    pub fingerprint: Vec<u8>,
    /// The revision that creation answered with, after any opening move by a bot.
    #[prost(int64, tag = "13")]
    pub opening_revision: i64,
    /// By seat. Empty for a seat that was never open.
    #[prost(bytes = "vec", repeated, tag = "14")]
    pub invitation_digests: Vec<Vec<u8>>,
    #[prost(message, repeated, tag = "15")]
    pub joins: Vec<Join>,
    /// By seat, as NewGame gave them.
    #[prost(string, repeated, tag = "16")]
    pub player_ids: Vec<String>,
    #[prost(int64, optional, tag = "17")]
    pub clock_millis: Option<i64>,
    #[prost(int64, tag = "18")]
    pub increment_millis: i64,
    #[prost(bool, tag = "19")]
    pub rematch_by_consent: bool,
    #[prost(enumeration = "pb::Advice", tag = "20")]
    pub advice: i32,
    #[prost(bool, tag = "21")]
    pub token_access: bool,
    #[prost(bool, tag = "22")]
    pub open_to_anyone: bool,
}

/// The taking of an open seat. Its revision lets earlier ones still be shown as they were.
#[derive(Clone, PartialEq, Message)]
pub struct Join {
    #[prost(int32, tag = "1")]
    pub seat: i32,
    #[prost(int64, tag = "2")]
    pub revision: i64,
    #[prost(string, tag = "3")]
    pub player_id: String,
}

/// All else about a game at one revision.
#[derive(Clone, PartialEq, Message)]
pub struct State {
    #[prost(int64, tag = "1")]
    pub revision: i64,
    #[prost(enumeration = "pb::Event", tag = "2")]
    pub event: i32,
    #[prost(int64, tag = "3")]
    pub at: i64,
    /// The position, in canonical notation.
    #[prost(string, tag = "4")]
    pub notation: String,
    /// How many moves led to the position.
    #[prost(int64, tag = "5")]
    pub ply: i64,
    #[prost(message, optional, tag = "6")]
    pub last_move: Option<pb::PlayedMove>,
    #[prost(int32, optional, tag = "7")]
    pub winner: Option<i32>,
    #[prost(enumeration = "pb::EndReason", tag = "8")]
    pub end_reason: i32,
    #[prost(string, tag = "9")]
    pub next_game_id: String,
    /// A digest of the request that this revision answered, where it had an id.
    #[prost(bytes = "vec", tag = "10")]
    pub fingerprint: Vec<u8>,
    /// A deleted game keeps this one empty revision for a while, to answer retries.
    #[prost(bool, tag = "11")]
    pub deleted: bool,
    /// A seat is open.
    #[prost(bool, tag = "12")]
    pub waiting: bool,
    /// By seat, the milliseconds on the clock at `at`. Empty where the game has none.
    #[prost(int64, repeated, tag = "13")]
    pub time_left: Vec<i64>,
    #[prost(int32, optional, tag = "14")]
    pub rematch_offered_by: Option<i32>,
}

/// Where a game is in its life.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Waiting,
    Active,
    Over,
    Cancelled,
    Deleted,
}

/// The `status` column: the phase, with the lobby apart so that an index finds it.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Active = 1,
    Over = 2,
    Deleted = 3,
    Invited = 4,
    InLobby = 5,
    Cancelled = 6,
}

impl From<Status> for Value {
    fn from(status: Status) -> Self {
        Self::Int(status as i64)
    }
}

impl Setup {
    /// The seat that moves after `ply` moves.
    pub fn turn(&self, ply: i64) -> i32 {
        (self.first_seat + (ply % 2) as i32) % 2
    }

    pub fn player(&self, seat: i32) -> pb::Player {
        self.players().nth(seat as usize).unwrap_or(pb::Player::Human)
    }

    pub fn is_open(&self, seat: i32, revision: i64) -> bool {
        self.player(seat) == pb::Player::Open && self.join(seat, revision).is_none()
    }

    pub fn players_at(&self, revision: i64) -> Vec<i32> {
        let player = |seat| self.join(seat, revision).map_or(self.player(seat), |_| pb::Player::Human).into();
        [0, 1].map(player).into()
    }

    pub fn player_id(&self, seat: i32, revision: i64) -> Option<&str> {
        let joined = self.join(seat, revision).map(|join| &join.player_id);
        self.player_ids
            .get(seat as usize)
            .into_iter()
            .chain(joined)
            .map(String::as_str)
            .find(|id| !id.is_empty())
    }

    pub fn player_ids_at(&self, revision: i64) -> Vec<String> {
        [0, 1].map(|seat| self.player_id(seat, revision).unwrap_or_default().to_owned()).into()
    }

    fn join(&self, seat: i32, revision: i64) -> Option<&Join> {
        self.joins.iter().find(|join| join.seat == seat && join.revision <= revision)
    }

    /// The place in `token_digests` of the token with this digest.
    pub fn holder(&self, presented: &Digest) -> Option<usize> {
        self.token_digests.iter().position(|stored| secret::matches(presented, stored))
    }

    pub fn status(&self, state: &State) -> Status {
        match state.phase() {
            Phase::Waiting if self.open_to_anyone => Status::InLobby,
            Phase::Waiting => Status::Invited,
            Phase::Active => Status::Active,
            Phase::Over => Status::Over,
            Phase::Cancelled => Status::Cancelled,
            Phase::Deleted => Status::Deleted,
        }
    }

    /// When the seat to move loses on time.
    pub fn deadline(&self, state: &State) -> Option<i64> {
        let on_clock = state.time_left.get(self.turn(state.ply) as usize).copied();
        let millis = self.move_millis.into_iter().chain(on_clock).min();
        millis.filter(|_| state.is_active()).map(|millis| state.at + millis)
    }

    /// The clocks at `time`, if the seat to move has been thinking since `state`.
    pub fn time_left(&self, state: &State, time: i64) -> Vec<i64> {
        let mut clocks = state.time_left.clone();
        if let Some(left) = clocks.get_mut(self.turn(state.ply) as usize) {
            *left = (*left - (time - state.at).max(0)).max(0);
        }
        clocks
    }

    /// The tally, counting this game once it is over.
    pub fn wins(&self, state: &State) -> Vec<i32> {
        let tally = self.earlier_wins.iter().zip(0..);
        tally.map(|(wins, seat)| wins.saturating_add((state.winner == Some(seat)).into())).collect()
    }
}

impl State {
    pub fn phase(&self) -> Phase {
        match self {
            Self { deleted: true, .. } => Phase::Deleted,
            Self { winner: Some(_), .. } => Phase::Over,
            Self { waiting: true, .. } => Phase::Waiting,
            _ if self.event() == pb::Event::Cancelled => Phase::Cancelled,
            _ => Phase::Active,
        }
    }

    pub fn is_active(&self) -> bool {
        self.phase() == Phase::Active
    }

    /// The next revision, in which nothing but `event` has happened yet.
    pub fn next(&self, event: pb::Event) -> Self {
        Self {
            revision: self.revision + 1,
            event: event.into(),
            at: now(),
            fingerprint: Vec::new(),
            ..self.clone()
        }
    }

    /// How many states of about this one's size fit in `bytes`: at least one.
    pub fn how_many_fit(&self, bytes: usize) -> usize {
        (bytes / self.encoded_len().max(1)).max(1)
    }
}
