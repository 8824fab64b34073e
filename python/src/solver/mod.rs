//! `Solver`: the engine's search over a game that is written in Python.

pub mod sizes;
mod state;

use std::sync::{Arc, Mutex};

use nimatron::{ImpartialGame, SolveError};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyGenericAlias, PyIterator, PyList, PySet, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use self::sizes::Sizes;
pub use self::state::State;
use crate::budget::{Budget, limits, watched};
use crate::errors::{Kind, Raised, Result};
use crate::extract::shown;
use crate::position::ending;

/// The states that a user's function returned, or its error as the only item.
struct States {
    items: Result<Py<PyIterator>, Option<PyErr>>,
    /// How many the function has already built, so that the budget counts them.
    built: usize,
}

impl States {
    fn new(returned: PyResult<Bound<'_, PyAny>>) -> Self {
        let is_built = |states: &&Bound<'_, PyAny>| {
            states.is_instance_of::<PyList>()
                || states.is_instance_of::<PyTuple>()
                || states.is_instance_of::<PySet>()
        };
        let built = returned.as_ref().ok().filter(is_built).and_then(|states| states.len().ok());
        let items = returned.and_then(|states| match states.is_none() {
            true => Err(PyTypeError::new_err("options returned None: return [] where no move is left")),
            false => states.try_iter(),
        });
        Self { items: items.map(Bound::unbind).map_err(Some), built: built.unwrap_or(0) }
    }
}

impl Iterator for States {
    type Item = PyResult<State>;

    fn next(&mut self) -> Option<Self::Item> {
        self.built = self.built.saturating_sub(1);
        match &mut self.items {
            Ok(items) => Python::attach(|py| {
                Some(items.bind(py).clone().next()?.and_then(|item| State::new(item, false)))
            }),
            Err(error) => error.take().map(Err),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        // The one that the search follows is charged as a state of its own.
        (self.built.saturating_sub(1), None)
    }
}

struct Functions {
    options: Py<PyAny>,
    split: Option<Py<PyAny>>,
    /// With `split`: raises if the state is a sum that `options` cannot play. See `_shared/split.py`.
    check_sum: Option<Py<PyAny>>,
    misere: bool,
    sizes: Sizes,
}

impl Functions {
    fn check_sum(&self, state: &Bound<'_, PyAny>) -> PyResult<()> {
        self.check_sum.as_ref().map_or(Ok(()), |check| check.call1(state.py(), (state,)).map(drop))
    }
}

struct PythonGame(Arc<Functions>);

impl ImpartialGame for PythonGame {
    type State = State;
    type Error = PyErr;

    const STEPS_PER_OPTION: u64 = 4;

    fn options(&self, state: State) -> impl Iterator<Item = PyResult<State>> {
        Python::attach(|py| {
            let state = state.bind(py);
            // Normal play gives `options` single parts alone, but misère play gives it every sum.
            let checked = if self.0.misere { self.0.check_sum(state) } else { Ok(()) };
            States::new(checked.and_then(|()| self.0.options.bind(py).call1((state,))))
        })
    }

    fn split(&self, state: &State) -> PyResult<Option<Vec<State>>> {
        let Some(split) = &self.0.split else { return Ok(None) };
        Python::attach(|py| {
            let parts = split.bind(py).call1((state.bind(py),))?;
            (!parts.is_none()).then(|| States::new(Ok(parts)).collect()).transpose()
        })
    }

    fn owned_bytes(&self, state: &State) -> usize {
        state.bytes(&self.0.sizes)
    }
}

/// Solves an impartial game of your own, and remembers what it has solved.
///
/// `options(state)` gives the states one move away, and a state is anything hashable. `split(state)`
/// may give the independent parts whose sum a state is, or None; normal play then solves each part
/// alone. `winning_moves` and misère play give `options` whole sums, and raise `InvalidArgument` if
/// they find that it plays only one part. A game may be millions of moves deep, but must end: a cycle
/// raises `CycleError`. Without a `budget` it may hold 1 GiB. A pickle holds the game, but no answers.
#[pyclass(module = "nimatron", frozen)]
pub struct Solver {
    functions: Arc<Functions>,
    solver: Mutex<nimatron::Solver<PythonGame>>,
    budget: Option<Budget>,
}

type Question<T> =
    fn(&mut nimatron::Solver<PythonGame>, State, &nimatron::Budget) -> Result<T, SolveError<State, PyErr>>;

impl Solver {
    fn ask<T>(&self, state: Bound<'_, PyAny>, question: Question<T>) -> Result<T> {
        let py = state.py();
        let busy = "this Solver is at work: its own functions, and other threads, need another one";
        let mut solver = self.solver.try_lock().map_err(|_| Kind::InvalidArgument.error(busy))?;
        let state = State::new(state, true)?;
        // Python's objects are large, and a million of them on the stack must fit.
        let limits =
            if self.budget.is_some() { limits(self.budget) } else { limits(None).with_memory(1 << 30) };
        watched(py, limits, Default::default(), |budget| {
            let answer = question(&mut solver, state, budget).inspect_err(|_| self.functions.sizes.forget());
            answer.map_err(|error| raised(py, error))
        })
    }
}

/// What went wrong in a game that is written in Python.
pub fn raised(py: Python<'_>, error: SolveError<State, PyErr>) -> Raised {
    match error {
        SolveError::Game(error) => Raised(error),
        SolveError::Engine(error) => error.into(),
        SolveError::Cycle(states) => Raised(cycle_error(py, &states).unwrap_or_else(|error| error)),
    }
}

fn cycle_error(py: Python<'_>, states: &[State]) -> PyResult<PyErr> {
    const SHOWN: usize = 12;
    let mut path: Vec<String> = states.iter().take(SHOWN).map(|state| shown(state.bind(py))).collect();
    if states.len() > SHOWN {
        path.extend(["...".into(), path[0].clone()]);
    }
    let error =
        Kind::Cycle.error(format!("the game never ends, as play can go round: {}", path.join(" -> ")));
    error.value(py).setattr("cycle", PyList::new(py, states.iter().map(|state| state.bind(py)))?)?;
    Ok(error)
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (options, misere=false, *, split=None, budget=None))]
    fn new(
        options: Bound<'_, PyAny>,
        misere: bool,
        split: Option<Bound<'_, PyAny>>,
        budget: Option<Budget>,
    ) -> PyResult<Self> {
        if let Some(wrong) = [&options].into_iter().chain(&split).find(|function| !function.is_callable()) {
            return Err(
                Kind::InvalidArgument.error(format!("expected a function of a state, not {}", shown(wrong)))
            );
        }
        let py = options.py();
        let check_sum = split.as_ref().map(|split| {
            py.import("nimatron._shared.split")?
                .call_method1("SumCheck", (&options, split, limits(budget).work()))
        });
        let functions = Arc::new(Functions {
            check_sum: check_sum.transpose()?.map(Bound::unbind),
            options: options.unbind(),
            split: split.map(Bound::unbind),
            misere,
            sizes: Sizes::new(py)?,
        });
        let solver = nimatron::Solver::new(PythonGame(Arc::clone(&functions)), ending(misere));
        Ok(Self { functions, solver: Mutex::new(solver), budget })
    }

    /// Whether the player to move in `state` can force a win.
    fn is_win(&self, state: Bound<'_, PyAny>) -> Result<bool> {
        self.ask(state, nimatron::Solver::is_win)
    }

    /// The size of the Nim heap that `state` equals. Normal play only.
    fn grundy(&self, state: Bound<'_, PyAny>) -> Result<u64> {
        self.ask(state, nimatron::Solver::grundy)
    }

    /// The states one move from `state` that leave the opponent lost.
    fn winning_moves<'py>(&self, state: Bound<'py, PyAny>) -> Result<Bound<'py, PyList>> {
        let py = state.py();
        if !self.functions.misere {
            self.functions.check_sum(State::new(state.clone(), true)?.bind(py))?;
        }
        let winning = self.ask(state, nimatron::Solver::winning_moves)?;
        Ok(PyList::new(py, winning.iter().map(|state| state.bind(py)))?)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let Functions { options, split, misere, .. } = &*self.functions;
        let keywords = [("split", split)].into_py_dict(py)?;
        keywords.set_item("budget", self.budget)?;
        Ok(((options, misere).into_pyobject(py)?, keywords))
    }

    #[classmethod]
    #[pyo3(signature = (state, /))]
    fn __class_getitem__<'py>(
        class: &Bound<'py, PyType>,
        state: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyGenericAlias>> {
        PyGenericAlias::new(class.py(), class.as_any(), state)
    }

    /// An object that holds a Solver of its own method is a reference cycle.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.functions.options)?;
        visit.call(&self.functions.split)?;
        visit.call(&self.functions.check_sum)
    }
}
