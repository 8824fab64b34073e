//! The `Bot` class.

use std::sync::atomic::{AtomicU64, Ordering};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::budget::{Budget, ask};
use crate::errors::{Kind, Result};
use crate::extract;
use crate::moves::Move;
use crate::position::read_position;

/// Reads a `Bot` or a bot's name.
pub fn read_bot(value: &Bound<'_, PyAny>) -> Result<nimatron::Bot> {
    match value.cast::<Bot>() {
        Ok(bot) => Ok(bot.get().bot),
        Err(_) => Ok(extract::text(value, "the name of a bot", Kind::InvalidArgument)?.parse()?),
    }
}

/// A computer player: "perfect", "hard", "medium", "easy", "greedy" or "random". `BOTS` describes them.
///
/// Like `random.Random`, it makes the same series of choices for the same `seed`. In a `Game` or a
/// `match`, their seed is used instead.
#[pyclass(module = "nimatron", frozen)]
pub struct Bot {
    bot: nimatron::Bot,
    /// The seed that repeats its choices.
    #[pyo3(get)]
    seed: u64,
    choices: AtomicU64,
}

#[pymethods]
impl Bot {
    #[new]
    #[pyo3(signature = (name, *, seed=None))]
    fn new(name: &Bound<'_, PyAny>, seed: Option<&Bound<'_, PyAny>>) -> Result<Self> {
        Ok(Self { bot: read_bot(name)?, seed: extract::seed(seed)?, choices: AtomicU64::new(0) })
    }

    /// Its name.
    #[getter]
    fn name(&self) -> &'static str {
        self.bot.name()
    }

    /// The chance that it throws away a won position, or None for a bot that does not analyse.
    #[getter]
    fn error_rate(&self) -> Option<f64> {
        self.bot.error_rate()
    }

    /// Its move in `position`, or None if the game is over.
    #[pyo3(signature = (position, *, budget=None))]
    fn choose(&self, position: &Bound<'_, PyAny>, budget: Option<Budget>) -> Result<Option<Move>> {
        let (py, position) = (position.py(), read_position(position)?);
        let ply = self.choices.fetch_add(1, Ordering::Relaxed);
        Ok(ask(py, &position, budget, |budget| self.bot.choose(&position, self.seed, ply, budget))?.map(Move))
    }

    fn __repr__(&self) -> String {
        format!("Bot('{}', seed={})", self.bot, self.seed)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((&'static str,), Bound<'py, PyDict>)> {
        Ok(((self.name(),), [("seed", self.seed)].into_py_dict(py)?))
    }

    fn __getstate__(&self) -> (u64,) {
        (self.choices.load(Ordering::Relaxed),)
    }

    fn __setstate__(&self, state: (u64,)) {
        self.choices.store(state.0, Ordering::Relaxed);
    }
}
