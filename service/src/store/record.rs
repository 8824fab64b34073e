//! What is stored of a game. These are protobuf messages, so a tag is never reused or changed.

use std::time::SystemTime;

use nimatron_proto::v1 as pb;
use prost::Message;

/// Milliseconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// A game at one revision.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub id: String,
    pub setup: Setup,
    pub state: State,
}

/// What is fixed when a game is created.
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
    /// Of seat 0, seat 1 and the owner. Empty for a bot's seat.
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
}

impl Setup {
    /// The seat that moves after `ply` moves.
    pub fn turn(&self, ply: i64) -> i32 {
        (self.first_seat + (ply % 2) as i32) % 2
    }

    pub fn player(&self, seat: i32) -> pb::Player {
        self.players().nth(seat as usize).unwrap_or(pb::Player::Human)
    }

    /// When the seat to move loses on time.
    pub fn deadline(&self, state: &State) -> Option<i64> {
        self.move_millis.filter(|_| state.is_active()).map(|millis| state.at + millis)
    }

    /// The tally, counting this game once it is over.
    pub fn wins(&self, state: &State) -> Vec<i32> {
        let tally = self.earlier_wins.iter().zip(0..);
        tally.map(|(wins, seat)| wins.saturating_add((state.winner == Some(seat)).into())).collect()
    }
}

impl State {
    pub fn is_active(&self) -> bool {
        self.winner.is_none() && !self.deleted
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
