//! Puzzles.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::budget::{Budget, at_length};
use crate::errors::{Kind, Result};
use crate::extract;
use crate::moves::Move;
use crate::position::Position;
use crate::record::record;

record! {
    /// A position that the player to move can win. A notebook draws it without its solutions.
    Puzzle {
        /// The position.
        position: "position",
        /// Every winning move.
        solutions: "solutions",
        /// How many moves of their own the winner needs against the best defence, counted up to four.
        depth: "depth",
        /// The seed that gives this puzzle again.
        seed: "seed",
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.position(py)?.call_method0("_repr_svg_")
    }
}

/// A puzzle that is "easy", "medium" or "hard", by how few moves win, whether one is obvious, and how far off
/// the end is.
///
/// `game` is a ruleset such as "kayles" or "misere nim", or a position to fit within. The same
/// `seed` gives the same puzzle, here and on a server.
#[pyfunction]
#[pyo3(signature = (game, difficulty="medium", *, seed=None, budget=None))]
pub fn puzzle(
    game: &Bound<'_, PyAny>,
    difficulty: &str,
    seed: Option<&Bound<'_, PyAny>>,
    budget: Option<Budget>,
) -> Result<Puzzle> {
    let (py, seed, difficulty) = (game.py(), extract::seed(seed)?, difficulty.parse()?);
    let game = match game.cast::<Position>().map(|position| &position.get().0) {
        Ok(position) if crate::custom::is_in(position) => {
            let why = "a game of your own has no puzzles, since notation cannot name it";
            return Err(Kind::InvalidArgument.error(why).into());
        }
        Ok(position) => position.to_string(),
        Err(_) => extract::text(game, "a ruleset such as \"kayles\", or a position", Kind::InvalidPosition)?,
    };
    let found = at_length(py, budget, |budget| nimatron::Puzzle::new(&game, difficulty, seed, budget))?;
    let (text, solutions) =
        (found.position.to_string(), PyTuple::new(py, found.solutions.into_iter().map(Move))?);
    Ok(Puzzle::with(py, (Position(found.position), solutions, found.depth, seed), Some(text))?)
}
