//! Games as plain text.

use nimatron::{Forfeit, Seat};
use pyo3::prelude::*;

use crate::errors::{Kind, Result};
use crate::extract;
use crate::game::Game;

/// A game as plain text, which `str()` gives and the constructor reads. `Game.record()` makes one.
#[pyclass(module = "nimatron", frozen, eq)]
#[derive(PartialEq)]
pub struct GameRecord(pub nimatron::GameRecord);

#[pymethods]
impl GameRecord {
    #[new]
    fn new(text: &Bound<'_, PyAny>) -> Result<Self> {
        let (py, text) =
            (text.py(), extract::text(text, "the text of a game record", Kind::InvalidArgument)?);
        Ok(Self(py.detach(|| text.parse::<nimatron::GameRecord>())?))
    }

    /// A new `Game` between two people, with the recorded moves played.
    fn game(&self) -> Game {
        Game::between_people(self.0.game().clone())
    }

    /// Who sat in seats 0 and 1. Empty where that is not recorded.
    #[getter]
    fn names(&self) -> (String, String) {
        self.0.names().clone().into()
    }

    /// The seat that won, by the moves or by forfeit. None for a game that is not finished.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.winner().map(Seat::index)
    }

    /// How the game was lost, if not by the moves: "resignation" or "timeout".
    #[getter]
    fn forfeit(&self) -> Option<&'static str> {
        self.0.forfeit().map(|forfeit| if forfeit == Forfeit::Timeout { "timeout" } else { "resignation" })
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.__str__().into_pyobject(py)?.hash()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("GameRecord({})", self.__str__().into_pyobject(py)?.repr()?))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.__str__(),)
    }
}
