//! `Solver`: the engine's search over a game that is written in Python.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use nimatron::{ImpartialGame, SolveError};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyGenericAlias, PyIterator, PyList, PySet, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use crate::budget::{Budget, limits, watched};
use crate::errors::{Kind, Raised, Result};
use crate::extract::shown;
use crate::position::ending;

/// A Python object and its hash, compared as a dict would compare it.
#[derive(Clone)]
struct State(Arc<(Py<PyAny>, isize)>);

impl State {
    fn new(object: Bound<'_, PyAny>) -> PyResult<Self> {
        let hash = object.hash().map_err(|error| match error.is_instance_of::<PyTypeError>(object.py()) {
            true => PyTypeError::new_err(format!(
                "a state must be hashable, like a tuple, not {}",
                shown(&object)
            )),
            false => error,
        })?;
        Ok(Self(Arc::new((object.unbind(), hash))))
    }

    fn bind<'a, 'py>(&'a self, py: Python<'py>) -> &'a Bound<'py, PyAny> {
        self.0.0.bind(py)
    }
}

impl PartialEq for State {
    /// States whose `==` raises count as different, which costs time and never exactness.
    fn eq(&self, other: &Self) -> bool {
        let equal = |py: Python<'_>| self.bind(py).eq(other.bind(py)).unwrap_or(false);
        self.0.0.is(&other.0.0) || (self.0.1 == other.0.1 && Python::attach(equal))
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_isize(self.0.1);
    }
}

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
            Ok(items) => Python::attach(|py| Some(items.bind(py).clone().next()?.and_then(State::new))),
            Err(error) => error.take().map(Err),
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.built, None)
    }
}

struct Functions {
    options: Py<PyAny>,
    split: Option<Py<PyAny>>,
    size_of: Py<PyAny>,
}

struct PythonGame(Arc<Functions>);

impl ImpartialGame for PythonGame {
    type State = State;
    type Error = PyErr;

    const STEPS_PER_OPTION: u64 = 4;

    fn options(&self, state: State) -> impl Iterator<Item = PyResult<State>> {
        Python::attach(|py| States::new(self.0.options.bind(py).call1((state.bind(py),))))
    }

    fn split(&self, state: &State) -> PyResult<Option<Vec<State>>> {
        let Some(split) = &self.0.split else { return Ok(None) };
        Python::attach(|py| {
            let parts = split.bind(py).call1((state.bind(py),))?;
            (!parts.is_none()).then(|| States::new(Ok(parts)).collect()).transpose()
        })
    }

    fn owned_bytes(&self, state: &State) -> usize {
        let object = Python::attach(|py| self.0.size_of.bind(py).call1((state.bind(py),))?.extract());
        object.unwrap_or(64) + 32
    }
}

/// Solves an impartial game of your own, and remembers what it has solved.
///
/// `options(state)` gives the states one move away, and a state is anything hashable. `split(state)`
/// may give the independent parts whose sum a state is, or None; normal play then solves each part
/// alone. A game may be millions of moves deep, but must end: a cycle raises `CycleError`. Without a
/// `budget` it may hold 1 GiB.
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
        let state = State::new(state)?;
        // Python's objects are large, and a million of them on the stack must fit.
        let limits =
            if self.budget.is_some() { limits(self.budget) } else { limits(None).with_memory(1 << 30) };
        watched(py, limits, Default::default(), |budget| {
            question(&mut solver, state, budget).map_err(|error| match error {
                SolveError::Game(error) => Raised(error),
                SolveError::Engine(error) => error.into(),
                SolveError::Cycle(states) => Raised(cycle_error(py, &states).unwrap_or_else(|error| error)),
            })
        })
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
        let size_of = options.py().import("sys")?.getattr("getsizeof")?.unbind();
        let functions =
            Arc::new(Functions { options: options.unbind(), split: split.map(Bound::unbind), size_of });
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
        let winning = self.ask(state, nimatron::Solver::winning_moves)?;
        Ok(PyList::new(py, winning.iter().map(|state| state.bind(py)))?)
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
        visit.call(&self.functions.split)
    }
}
