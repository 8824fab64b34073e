//! Any hashable Python object as the state of a game.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use pyo3::exceptions::{PyKeyboardInterrupt, PyTypeError};
use pyo3::prelude::*;

use super::sizes::Sizes;
use crate::extract::shown;

/// A Python object and its hash, compared as a dict would compare it.
#[derive(Clone)]
pub struct State(Arc<Object>);

struct Object {
    object: Py<PyAny>,
    hash: isize,
    /// Whether it came from the caller, and not from the game's functions.
    given: bool,
    /// Measured when the search first asks, since only then is the state kept.
    bytes: OnceLock<usize>,
}

impl State {
    pub fn new(object: Bound<'_, PyAny>, given: bool) -> PyResult<Self> {
        let hash = object.hash().map_err(|error| match error.is_instance_of::<PyTypeError>(object.py()) {
            true => PyTypeError::new_err(format!(
                "a state must be hashable, like a tuple, not {}",
                shown(&object)
            )),
            false => error,
        })?;
        Ok(Self(Arc::new(Object { object: object.unbind(), hash, given, bytes: OnceLock::new() })))
    }

    pub fn bind<'a, 'py>(&'a self, py: Python<'py>) -> &'a Bound<'py, PyAny> {
        self.0.object.bind(py)
    }

    /// The memory that keeping it takes.
    pub fn bytes(&self, sizes: &Sizes) -> usize {
        let measure = || Python::attach(|py| sizes.added_by(self.bind(py), self.0.given).map_err(set_aside));
        // An object whose own `__sizeof__` raises is taken to be small. The `Arc` adds two counts.
        self.0.bytes.get_or_init(|| measure().unwrap_or(64)) + size_of::<Object>() + 2 * size_of::<usize>()
    }
}

/// Drops an error that has no way out. A Ctrl-C is signalled again, so that it is not lost.
fn set_aside(error: PyErr) {
    Python::attach(|py| {
        if error.is_instance_of::<PyKeyboardInterrupt>(py) {
            drop(py.import("_thread").and_then(|thread| thread.call_method0("interrupt_main")));
        }
    });
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Python::attach(|py| match self.bind(py).repr().map_err(set_aside) {
            Ok(text) => f.write_str(&text.to_string_lossy()),
            Err(()) => f.write_str("<a state without a repr>"),
        })
    }
}

impl PartialEq for State {
    /// States whose `==` raises count as different, which costs time and never exactness.
    fn eq(&self, other: &Self) -> bool {
        let equal = |py: Python<'_>| self.bind(py).eq(other.bind(py)).map_err(set_aside).unwrap_or(false);
        self.0.object.is(&other.0.object) || (self.0.hash == other.0.hash && Python::attach(equal))
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_isize(self.0.hash);
    }
}
