//! Games of your own, as ordinary components of a [`Position`](crate::Position).
//!
//! | Game | Trait | Says |
//! |---|---|---|
//! | [`PlaceGame::heaps`] | [`PlaceRule`] | what one heap may become |
//! | [`PlaceGame::coins`] | [`PlaceRule`] | which other coins may be turned with a head |
//! | [`StateGame`] | [`ImpartialGame`](crate::ImpartialGame) | which states are one move away |
//!
//! ```
//! use nimatron::custom::PlaceGame;
//! use nimatron::{Budget, Ending, Position};
//!
//! let budget = Budget::default();
//! let divisors = PlaceGame::heaps("divisors", |n: u64| (1..=n).filter(move |d| n % d == 0).map(move |d| [n - d]));
//! let kayles: Position = "kayles 5".parse()?;
//! let parts = [divisors.component(&[12, 7], &budget)?, kayles.components()[0].clone()];
//! let position = Position::new(parts, Ending::Normal)?;
//! assert_eq!(position.to_string(), "divisors 12 7 + kayles 5");
//! assert_eq!(position.grundy(&budget)?, 3 ^ 1 ^ 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Your code runs only while a component or a sequence is made, and once for each size or state. The game keeps
//! the answers, so nothing that is asked of a position later calls your code, or can fail because of it.

mod coins;
mod explore;
mod heaps;
mod options;
mod places;
mod state_game;
pub(crate) mod states;
mod tokens;

use std::any::Any;
use std::sync::Arc;

pub use options::{Options, PlaceRule};
pub use places::PlaceGame;
pub use state_game::StateGame;

use crate::{Rules, Ruleset};

/// What [`Rules::ruleset`] gives for games of your own. The notation does not know them.
#[doc(hidden)]
pub static RULESETS: [&Ruleset; 3] = [&heaps::RULESET, &coins::RULESET, &states::RULESET];

/// A [`PlaceGame`], a [`StateGame`], or the two games that a tartan crosses.
pub(crate) trait OwnGame: Any + Send + Sync {
    /// The memory of the answers that it keeps.
    fn bytes(&self) -> u64;
}

impl OwnGame for [Rules; 2] {
    fn bytes(&self) -> u64 {
        self.iter().map(Rules::bytes).sum()
    }
}

/// What [`Rules`] hold of a game that the notation does not know.
#[derive(Clone)]
pub(crate) struct Custom {
    pub name: Arc<str>,
    pub game: Arc<dyn OwnGame>,
    pub states: Option<states::States>,
}

impl Custom {
    fn game<G: Any + Send + Sync>(&self) -> Option<Arc<G>> {
        (self.game.clone() as Arc<dyn Any + Send + Sync>).downcast().ok()
    }
}

/// Names do not tell games apart.
impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.game, &other.game)
            || self.game::<[Rules; 2]>().is_some_and(|games| Some(games) == other.game())
    }
}

impl Rules {
    /// Whether these are the rules of a game of your own, which notation cannot name.
    pub fn is_custom(&self) -> bool {
        self.custom().is_some()
    }

    /// The [`PlaceGame`] or [`StateGame`] that made these rules, if it is a `G`.
    #[doc(hidden)]
    pub fn custom_game<G: Any + Send + Sync>(&self) -> Option<Arc<G>> {
        self.custom()?.game()
    }

    /// The games among the rows and among the columns, if this is a [`tartan`](Self::tartan) of a game of your own.
    #[doc(hidden)]
    pub fn custom_factors(&self) -> Option<[Self; 2]> {
        self.custom_game().map(Arc::unwrap_or_clone)
    }

    pub(crate) fn states(&self) -> Option<&states::States> {
        self.custom()?.states.as_ref()
    }
}

/// A user's text on one line, and without the characters that XML or a terminal would act on.
fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The least number that is not among `values`, of which there are `count`.
#[inline]
fn mex(count: usize, values: impl Iterator<Item = u32>) -> u32 {
    let mut seen = vec![false; count + 1];
    values.for_each(|value| seen[count.min(value as usize)] = true);
    seen.iter().position(|&seen| !seen).unwrap_or(count) as u32
}
