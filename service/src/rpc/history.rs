//! Pages of a game's moves, for ListMoves and ReviewGame.

use std::{fmt, str::FromStr};

use super::page::{Page, wrong_token};
use crate::{error::Result, games::Games, secret::Caller, store::State};

const MAX_PAGE_SIZE: usize = 1000;

/// The next move to list, in the game as it stood at the first page.
struct Place {
    revision: i64,
    /// How many moves the game had then.
    length: i64,
    ply: i64,
}

pub struct History {
    /// The state before the page's first move, and then the state after each.
    pub states: Vec<State>,
    pub next_page_token: String,
}

pub async fn history(
    games: &Games,
    caller: &Caller,
    game_id: &str,
    page_size: i32,
    page_token: &str,
) -> Result<History> {
    let now = games.get(caller, game_id).await?.state;
    // A review holds each position twice, with up to three moves.
    let most = now.how_many_fit(games.limits.max_message_bytes / 4).min(MAX_PAGE_SIZE);
    let mut page = Page::read(page_size, most, page_token, game_id)?;
    let place = page.place.take().unwrap_or(Place { revision: now.revision, length: now.ply, ply: 0 });
    if ![0, place.ply, place.length, place.revision, now.revision].is_sorted() {
        return Err(wrong_token());
    }
    let end = place.length.min(place.ply + page.size as i64);
    let states = games.line(game_id, place.revision, place.ply..=end).await?;
    let next = (end < place.length).then_some(Place { ply: end, ..place });
    Ok(History { states, next_page_token: page.token(next.as_ref()) })
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.revision, self.length, self.ply)
    }
}

impl FromStr for Place {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut numbers = text.split('-');
        let mut next = || numbers.next().unwrap_or_default().parse();
        Ok(Self { revision: next()?, length: next()?, ply: next()? })
    }
}
