//! Computer players, from the perfect to the careless.

use std::fmt;
use std::str::FromStr;

use rand::{RngExt, SeedableRng};

use crate::analyser::Query;
use crate::error::named;
use crate::rules::{Rng, random_below};
use crate::{Budget, Component, Error, Move, Position};

/// A computer player. Its choices follow from a seed.
///
/// ```
/// use nimatron::{Bot, Budget, Move};
///
/// let position = "nim 3 5 7".parse()?;
/// assert_eq!(Bot::Greedy.choose(&position, 0, 0, &Budget::default())?, Some(Move::take(2, 7)));
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bot {
    /// Always plays the best move.
    Perfect,
    /// Throws away one won position in ten.
    Hard,
    /// Throws away one won position in four.
    Medium,
    /// Throws away one won position in two.
    Easy,
    /// Takes all it can from the largest heap.
    Greedy,
    /// Plays any legal move.
    Random,
}

/// How many random moves an erring bot looks at for one that loses.
const BLUNDER_TRIES: usize = 32;

impl Bot {
    /// Every bot.
    pub const ALL: &[Self] =
        &[Self::Perfect, Self::Hard, Self::Medium, Self::Easy, Self::Greedy, Self::Random];

    /// The name that it is parsed from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Perfect => "perfect",
            Self::Hard => "hard",
            Self::Medium => "medium",
            Self::Easy => "easy",
            Self::Greedy => "greedy",
            Self::Random => "random",
        }
    }

    /// How it plays, in words.
    pub fn summary(self) -> String {
        match (self, self.error_rate()) {
            (Self::Perfect, _) => "always plays the best move".into(),
            (_, Some(rate)) => format!("throws away {}% of its won positions", rate * 100.0),
            (Self::Greedy, _) => "takes all it can from the largest heap".into(),
            _ => "plays any legal move".into(),
        }
    }

    /// The chance that it throws away a won position that can be thrown away. `None` for a bot that
    /// does not analyse, and so needs no budget.
    pub fn error_rate(self) -> Option<f64> {
        match self {
            Self::Perfect => Some(0.0),
            Self::Hard => Some(0.1),
            Self::Medium => Some(0.25),
            Self::Easy => Some(0.5),
            Self::Greedy | Self::Random => None,
        }
    }

    /// Its move as move number `ply` of the game with this `seed`, or `None` if the game is over.
    ///
    /// # Errors
    /// The budget's errors, which [`Position::check_playable`] guards against earlier in the game.
    pub fn choose(
        self,
        position: &Position,
        seed: u64,
        ply: u64,
        budget: &Budget,
    ) -> Result<Option<Move>, Error> {
        self.choose_with(position, &mut rng_at(seed, ply), &mut Query::new(budget))
    }

    /// Moves in place, and says whether there was a move.
    #[inline(always)]
    pub(crate) fn play(
        self,
        position: &mut Position,
        rng: &mut Rng,
        query: &mut Query,
    ) -> Result<bool, Error> {
        if let (Self::Random, [only]) = (self, position.components_mut()) {
            return Ok(only.play_random(rng));
        }
        Ok(self.choose_with(position, rng, query)?.inspect(|mv| position.apply(mv)).is_some())
    }

    pub(crate) fn choose_with(
        self,
        position: &Position,
        rng: &mut Rng,
        query: &mut Query,
    ) -> Result<Option<Move>, Error> {
        let Some(rate) = self.error_rate() else {
            return Ok(if self == Self::Greedy { greedy_move(position) } else { random_move(position, rng) });
        };
        let errs = rate > 0.0 && rng.random_bool(rate);
        if !errs && let Some(mv) = position.known_best_move() {
            return Ok(Some(mv));
        }
        let start = rng.clone();
        query.ask(|query| {
            *rng = start.clone();
            let verdict = query.verdict(position)?;
            let best = query.best_move(position, &verdict)?;
            let blunder = if errs { blunder(position, rng, query)? } else { None };
            Ok(blunder.or(best))
        })
    }
}

/// A random move that loses, if one turns up soon and within the budget.
fn blunder(position: &Position, rng: &mut Rng, query: &mut Query) -> Result<Option<Move>, Error> {
    for _ in 0..BLUNDER_TRIES {
        let Some(mv) = random_move(position, rng) else { break };
        // A verdict, unlike `is_win`, finds what it needs among the values of the position before.
        match query.verdict(&position.after(&mv)) {
            Ok(verdict) if verdict.is_win => return Ok(Some(mv)),
            Ok(_) => {}
            Err(Error::BudgetExceeded { .. }) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}

/// A generator for one move, so that a game resumes from its position and seed alone.
pub(crate) fn rng_at(seed: u64, ply: u64) -> Rng {
    Rng::seed_from_u64(Rng::seed_from_u64(seed).random::<u64>() ^ ply)
}

#[inline]
fn random_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    // Capped so that the counts of a whole sum fit.
    let count = |component: &Component| component.move_count().min(1 << 112);
    let total: u128 = position.components().iter().map(count).sum();
    let mut index = (total > 0).then(|| random_below(total, rng))?;
    let mut component = 0;
    while component + 1 < position.components().len() {
        match index.checked_sub(count(&position.components()[component])) {
            Some(rest) => (index, component) = (rest, component + 1),
            None => break,
        }
    }
    let moved = &position.components()[component];
    Some(moved.moves().random_move(moved.state(), index, rng).in_component(component))
}

fn greedy_move(position: &Position) -> Option<Move> {
    let moves = position.live().filter_map(|(index, component)| {
        let (mv, board) = (component.moves().greedy_move(component.state())?, component.board());
        Some((
            board.weight(component.state(), board.place_of(component.state(), &mv)?),
            mv.in_component(index),
        ))
    });
    moves.min_by_key(|&(size, _)| std::cmp::Reverse(size)).map(|(_, mv)| mv)
}

impl FromStr for Bot {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named(name, "bot", Self::ALL, Self::name)
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
