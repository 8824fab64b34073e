//! What the package's own Python asks of a game's board, so that it keeps no model of a state itself.

use nimatron::{Component, Rules};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::budget::{Budget, at_length, limits};
use crate::errors::{Kind, Result};
use crate::extract::{self, Number, Numbers};
use crate::moves::Move;
use crate::position::Position;

/// The component of a position that is not a sum. `call` names the caller in the error.
pub fn only<'a>(position: &'a nimatron::Position, call: &str) -> PyResult<&'a Component> {
    match position.components() {
        [only] => Ok(only),
        _ => Err(Kind::InvalidPosition.error(format!("{call} needs a single game, not a sum"))),
    }
}

/// Reads a state for the rules of `like`: its numbers, or its notation.
pub fn read_state(like: &Component, state: &Bound<'_, PyAny>) -> Result<Component> {
    if let Some(game) = crate::custom::Handle::of(like.rules()) {
        return game.component(state, None);
    }
    let numbers = read_numbers(like.rules(), state)?;
    crate::constructors::boards::crossed(state.py(), like.rules().clone(), &numbers, limits(None))
}

/// Reads the numbers of a state, or their notation.
pub fn read_numbers(rules: &Rules, state: &Bound<'_, PyAny>) -> Result<Numbers> {
    Ok(match state.cast::<PyString>() {
        Ok(text) => rules.read_state(&text.to_string_lossy())?.into(),
        Err(_) => extract::heaps(state)?,
    })
}

/// A position, or for a game without a state its ruleset's example; and whether a state was written.
#[pyfunction]
pub fn _read_or_example(text: &Bound<'_, PyAny>) -> Result<(Position, bool)> {
    let text = extract::text(text, "a game in notation", Kind::InvalidPosition)?;
    let (position, has_state) = nimatron::Position::read_or_example(&text)?;
    Ok((Position(position), has_state))
}

/// Whether notation can name the position, as it cannot a game of the user's own.
#[pyfunction]
pub fn _has_notation(position: &Position) -> bool {
    !crate::custom::is_in(&position.0)
}

/// How many heaps the game is played on, where its rules fix that.
#[pyfunction]
pub fn _heap_count(position: &Position) -> Result<Option<usize>> {
    Ok(only(&position.0, "a count of heaps")?.rules().heap_count())
}

/// The state of each component as numbers.
#[pyfunction]
pub fn _states(position: &Position) -> Vec<&[u64]> {
    position.0.components().iter().map(Component::state).collect()
}

/// How much there is to play with, for putting simple positions first.
#[pyfunction]
pub fn _weight(position: &Position) -> u128 {
    position.0.components().iter().map(Component::weight).sum()
}

/// The simplest position with the same game tree, such as its heaps sorted where their order does not matter.
#[pyfunction]
pub fn _simplified(position: &Position) -> Result<Position> {
    let components = position.0.components().iter().map(Component::simplified);
    Ok(Position(nimatron::Position::new(components, position.0.ending())?))
}

/// The most that each number may be which chooses a position no larger than this.
#[pyfunction]
pub fn _bounds(largest: &Position) -> Result<Vec<u64>> {
    Ok(only(&largest.0, "bounds")?.bounds())
}

/// The position of the same game that these numbers choose, one for each of some `_bounds`.
#[pyfunction]
pub fn _within(like: &Position, chosen: Vec<u64>) -> Result<Position> {
    Position::alone(only(&like.0, "a position within bounds")?.within(&chosen)?, like.0.ending())
}

/// Whether the heaps or coins are these already.
#[pyfunction]
pub fn _holds(position: &Position, places: &Bound<'_, PyAny>) -> Result<bool> {
    Ok(only(&position.0, "a state")?.holds(&extract::heaps(places)?))
}

/// Why the rules forbid the move that would plainly leave these heaps or coins, if there is one and they do.
#[pyfunction]
pub fn _why_no_move_to(position: &Position, after: &Bound<'_, PyAny>) -> Result<Option<String>> {
    Ok(only(&position.0, "a state")?.why_no_move_to(&extract::heaps(after)?))
}

/// What sets a move apart from the plainest on its board, such as "a split".
#[pyfunction]
pub fn _move_form(position: &Position, mv: &Move) -> Result<Option<&'static str>> {
    Ok(only(&position.0, "a move's form")?.form_of(&mv.0))
}

/// The shortest that people may type for a move, where that is shorter than its words. A sum has none.
#[pyfunction]
pub fn _shorthand(position: &Position, mv: &Move) -> Option<String> {
    match position.0.components() {
        [only] => only.shorthand(&mv.0),
        _ => None,
    }
}

/// How many legal moves there are, or 2^128 - 1 if there are more.
#[pyfunction]
pub fn _move_count(position: &Position) -> u128 {
    position.0.move_count().unwrap_or(u128::MAX)
}

/// In a game of tokens, the vertices that each arc leads from and to.
#[pyfunction]
pub fn _arcs(position: &Position) -> Result<Vec<[u64; 2]>> {
    Ok(only(&position.0, "a list of arcs")?.arcs())
}

/// For each component, the moves that can arise in it, the most numbers in its state and the largest of them.
#[pyfunction]
pub fn _move_spaces(
    position: &Position,
    max_moves: &Bound<'_, PyAny>,
) -> Result<Vec<(Vec<Move>, usize, u64)>> {
    let budget = Budget::of_work(Number::argument("max_moves").read(max_moves)?);
    at_length(max_moves.py(), Some(budget), |budget| {
        let space = |(index, component): (usize, &Component)| {
            let nimatron::MoveSpace { moves, width, largest, .. } = component.move_space(budget)?;
            Ok((moves.into_iter().map(|mv| Move(mv.in_component(index))).collect(), width, largest))
        };
        position.0.components().iter().enumerate().map(space).collect()
    })
}
