//! Games as this replica last moved in them, which spares the next move its read.
//!
//! An entry is only a guess. It is saved from only if the store still has that very revision. A move
//! that it refuses is judged again on the stored game, unless a limit or an outage was the cause.

use quick_cache::sync::Cache;

use crate::store::Game;

/// With the next, this keeps the entries within about 8 MB.
const GAMES: usize = 4096;
const MAX_NOTATION_BYTES: usize = 256;

pub struct Recent(Cache<String, Game>);

impl Default for Recent {
    fn default() -> Self {
        Self(Cache::new(GAMES))
    }
}

impl Recent {
    /// The game, if it was left at `revision`. Another call that races this one finds nothing.
    pub fn take(&self, id: &str, revision: i64) -> Option<Game> {
        self.0.remove(id).map(|(_, game)| game).filter(|game| game.state.revision == revision)
    }

    pub fn keep(&self, game: &Game) {
        if game.state.is_active() && game.state.notation.len() <= MAX_NOTATION_BYTES {
            self.0.insert(game.id.clone(), game.clone());
        }
    }
}
