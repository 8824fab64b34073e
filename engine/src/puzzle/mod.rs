//! Positions in which the player to move must find a win, of a difficulty that is measured.

mod draw;
mod measure;

use std::fmt;
use std::str::FromStr;

use rand::SeedableRng;

use self::measure::Gauge;
use crate::error::{clip, named};
use crate::rules::Rng;
use crate::{Budget, Error, Move, Position};

/// How many positions are drawn before a game is said to have no such puzzle.
const DRAWS: usize = 3000;

/// What a puzzle demands. A move is *obvious* if it is the greedy bot's, or if it leaves equal pairs, so
/// that its player need only copy from then on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Difficulty {
    /// Some move loses, and the win takes one or two moves.
    Easy,
    /// At most half of the moves win, none of them is obvious, and the win takes three moves or more. Of
    /// several such positions, it is the one in which the greatest share of the moves win.
    Medium,
    /// At most a third of the moves win, none of them is obvious, and the win takes four moves or more. Of
    /// several such positions, it is the one in which the least share of the moves win.
    Hard,
}

impl Difficulty {
    /// Every difficulty, the easiest first.
    pub const ALL: &[Self] = &[Self::Easy, Self::Medium, Self::Hard];

    /// The name that it is parsed from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }

    /// How many positions that qualify it is chosen from.
    fn candidates(self) -> usize {
        match self {
            Self::Easy => 1,
            Self::Medium => 3,
            Self::Hard => 6,
        }
    }
}

/// A position that the player to move can win.
///
/// ```
/// use nimatron::{Budget, Difficulty, Puzzle};
///
/// let puzzle = Puzzle::new("misere nim", Difficulty::Hard, 7, &Budget::default())?;
/// assert!(3 * puzzle.solutions.len() <= puzzle.legal_move_count && puzzle.depth == 4);
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position.
    pub position: Position,
    /// Every winning move.
    pub solutions: Vec<Move>,
    /// How many moves there are to choose from.
    pub legal_move_count: usize,
    /// How many moves of their own the winner needs against the best defence, counted up to four.
    pub depth: usize,
}

impl Puzzle {
    /// The puzzle that `seed` gives. `game` is a ruleset such as `kayles` or `misere subtraction(1,3,4)`, or a
    /// position, which the puzzle then fits within.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] if `game` is neither, [`Error::InvalidArgument`] if it is too small or too
    /// simple for this difficulty, and the budget's errors.
    pub fn new(game: &str, difficulty: Difficulty, seed: u64, budget: &Budget) -> Result<Self, Error> {
        let (given, is_bound) = Position::read_or_example(game)?;
        let (mut rng, mut gauge) = (Rng::seed_from_u64(seed), Gauge::new(budget));
        let mut found = Vec::new();
        for _ in 0..DRAWS {
            let drawn = if is_bound { draw::within(&given, &mut rng) } else { draw::like(&given, &mut rng) };
            let Some(position) = drawn else { continue };
            found.extend(gauge.puzzle(position, difficulty)?);
            if found.len() == difficulty.candidates() {
                break;
            }
        }
        let by_share = |a: &Self, b: &Self| {
            (a.solutions.len() * b.legal_move_count).cmp(&(b.solutions.len() * a.legal_move_count))
        };
        found.sort_by(by_share);
        let chosen = if difficulty == Difficulty::Hard { found.into_iter().next() } else { found.pop() };
        chosen.ok_or_else(|| {
            Error::InvalidArgument(format!(
                "none of {DRAWS} positions of \"{}\" is a puzzle that is {difficulty}: choose another difficulty, \
                 or give a position of another size to draw within. A puzzle has at most {} legal moves",
                clip(game.trim()),
                measure::MAX_MOVES
            ))
        })
    }
}

impl FromStr for Difficulty {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        named(name, "difficulty", Self::ALL, Self::name)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
