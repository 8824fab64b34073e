//! The exception classes, and the engine's errors raised as them.

use nimatron::{Error, Resource};
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyTuple, PyType};

/// An exception class below `NimatronError`.
#[derive(Clone, Copy)]
pub enum Kind {
    InvalidPosition,
    IllegalMove,
    InvalidArgument,
    BudgetExceeded,
    Cycle,
}

/// In the order of [`Kind`]: the name, whether it is a `ValueError` too, and the docstring.
const KINDS: [(&str, bool, &str); 5] = [
    ("InvalidPosition", true, "The text or the numbers do not name a position."),
    ("IllegalMove", true, "The move is malformed or breaks the rules. Nothing was changed."),
    ("InvalidArgument", true, "The request makes no sense, such as an unknown bot or a misère Grundy value."),
    ("BudgetExceeded", false, "An exact answer needs more work or memory than the Budget allows."),
    (
        "CycleError",
        false,
        "Play can go round for ever. `cycle` lists the states, ending with the first again.",
    ),
];

static CLASSES: PyOnceLock<Vec<Py<PyType>>> = PyOnceLock::new();

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    // `create_exception!` allows only one base.
    let class = |name: &str, bases: &[Bound<'_, PyType>], doc: &str| -> PyResult<Py<PyType>> {
        let body = [("__module__", "nimatron"), ("__doc__", doc)].into_py_dict(py)?;
        let class = py.get_type::<PyType>().call1((name, PyTuple::new(py, bases)?, body))?;
        module.add(name, &class)?;
        Ok(class.cast_into::<PyType>()?.unbind())
    };
    let root = class("NimatronError", &[py.get_type::<PyException>()], "The base of Nimatron's errors.")?;
    let bases = [root.into_bound(py), py.get_type::<PyValueError>()];
    let kinds = KINDS.iter().map(|&(name, value, doc)| class(name, &bases[..=usize::from(value)], doc));
    CLASSES.get_or_try_init(py, || kinds.collect()).map(drop)
}

impl Kind {
    pub fn error(self, message: impl Into<String>) -> PyErr {
        Python::attach(|py| {
            let classes = CLASSES.get(py).expect("the module is initialised");
            PyErr::from_type(classes[self as usize].bind(py).clone(), message.into())
        })
    }
}

/// An error on its way to Python, from the engine or from Python code that the engine called.
pub struct Raised(pub PyErr);

impl From<Error> for Raised {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::InvalidPosition(why) => Kind::InvalidPosition.error(why),
            Error::IllegalMove(why) => Kind::IllegalMove.error(why),
            Error::BudgetExceeded { resource, limit } => {
                let more = limit.saturating_mul(if resource == Resource::Work { 10 } else { 4 }).max(1);
                let advice = format!("Raise it with budget=Budget({resource}={more}).");
                Kind::BudgetExceeded.error(format!("{error}. {advice}"))
            }
            error => Kind::InvalidArgument.error(error.to_string()),
        })
    }
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Raised> for PyErr {
    fn from(Raised(error): Raised) -> Self {
        error
    }
}

pub type Result<T, E = Raised> = std::result::Result<T, E>;
