//! Computer players, from the perfect to the careless.

use std::fmt;
use std::str::FromStr;

use rand::{RngExt, SeedableRng};

use crate::error::{clip, suggest};
use crate::oracle::Oracle;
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
    /// The budget's errors, unless [`Position::check_playable`] passed earlier in the game.
    pub fn choose(
        self,
        position: &Position,
        seed: u64,
        ply: u64,
        budget: &Budget,
    ) -> Result<Option<Move>, Error> {
        self.choose_with(position, &mut rng_at(seed, ply), &mut Oracle::new(budget))
    }

    /// Moves in place, and says whether there was a move.
    #[inline(always)]
    pub(crate) fn play(
        self,
        position: &mut Position,
        rng: &mut Rng,
        oracle: &mut Oracle,
    ) -> Result<bool, Error> {
        if let (Self::Random, [only]) = (self, position.components_mut()) {
            return Ok(only.play_random(rng));
        }
        Ok(self.choose_with(position, rng, oracle)?.inspect(|mv| position.apply(mv)).is_some())
    }

    pub(crate) fn choose_with(
        self,
        position: &Position,
        rng: &mut Rng,
        oracle: &mut Oracle,
    ) -> Result<Option<Move>, Error> {
        let Some(rate) = self.error_rate() else {
            return Ok(if self == Self::Greedy { greedy_move(position) } else { random_move(position, rng) });
        };
        let errs = rate > 0.0 && rng.random_bool(rate);
        if !errs && let Some(mv) = position.known_best_move() {
            return Ok(Some(mv));
        }
        let verdict = oracle.verdict(position)?;
        let best = oracle.best_move(position, &verdict)?;
        for _ in 0..if errs { BLUNDER_TRIES } else { 0 } {
            let Some(mv) = random_move(position, rng) else { break };
            match oracle.is_win(&position.after(&mv)) {
                Ok(true) => return Ok(Some(mv)),
                Ok(false) => {}
                Err(Error::BudgetExceeded { .. }) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(best)
    }
}

/// A generator for one move, so that a game resumes from its position and seed alone.
pub(crate) fn rng_at(seed: u64, ply: u64) -> Rng {
    Rng::seed_from_u64(Rng::seed_from_u64(seed).random::<u64>() ^ ply)
}

#[inline]
fn random_move(position: &Position, rng: &mut Rng) -> Option<Move> {
    // Capped so that the counts of a whole sum fit.
    let count = |part: &Component| part.logic().move_count(part.state()).min(1 << 112);
    let total: u128 = position.components().iter().map(count).sum();
    let mut index = (total > 0).then(|| random_below(total, rng))?;
    let mut component = 0;
    while component + 1 < position.components().len() {
        match index.checked_sub(count(&position.components()[component])) {
            Some(rest) => (index, component) = (rest, component + 1),
            None => break,
        }
    }
    let part = &position.components()[component];
    Some(part.logic().nth_move(part.state(), index, rng).in_component(component))
}

fn greedy_move(position: &Position) -> Option<Move> {
    let moves = position.live().filter_map(|(index, part)| {
        let mv = part.logic().greedy_move(part.state())?;
        let size = match (mv.takes(), mv.flips()) {
            ([take, ..], _) => part.state()[take.heap],
            (_, flips) => *flips.last()? as u64 + 1,
        };
        Some((size, mv.in_component(index)))
    });
    moves.min_by_key(|&(size, _)| std::cmp::Reverse(size)).map(|(_, mv)| mv)
}

impl FromStr for Bot {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|bot| bot.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let hint = suggest(name, Self::ALL.iter().map(|bot| bot.name()));
            Error::InvalidArgument(format!("unknown bot \"{}\": {hint}", clip(name)))
        })
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
