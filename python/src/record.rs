//! Value semantics for results: frozen, hashable, picklable, and with a repr that pastes back.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// The fields of a result, and the engine's words for it. The words are not part of its value.
pub struct Fields {
    pub values: Py<PyTuple>,
    pub text: Option<String>,
}

/// The keyword that carries the words through a pickle.
const TEXT: &str = "_text";

impl Fields {
    pub fn from_keywords(
        py: Python<'_>,
        names: &[&str],
        keywords: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let keywords = keywords.map_or_else(|| Ok(PyDict::new(py)), |keywords| keywords.copy())?;
        let take = |name: &str| keywords.call_method1("pop", (name, py.None()));
        // A missing field is None, so that a pickle still loads after a field is added.
        let values = names.iter().map(|name| take(name)).collect::<PyResult<Vec<_>>>()?;
        let fields = Self { values: PyTuple::new(py, values)?.unbind(), text: take(TEXT)?.extract()? };
        match keywords.keys().iter().next() {
            Some(unknown) => Err(PyTypeError::new_err(format!("unexpected field {unknown:?}"))),
            None => Ok(fields),
        }
    }

    pub fn keywords<'py>(&self, py: Python<'py>, names: &[&str]) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        names
            .iter()
            .zip(self.values.bind(py))
            .try_for_each(|(name, value)| keywords.set_item(name, value))?;
        keywords.set_item(TEXT, &self.text)?;
        Ok(keywords)
    }

    pub fn get<'py>(&self, py: Python<'py>, names: &[&str], name: &str) -> PyResult<Bound<'py, PyAny>> {
        self.values.bind(py).get_item(names.iter().take_while(|&&other| other != name).count())
    }

    pub fn repr(&self, py: Python<'_>, class: &str, names: &[&str]) -> PyResult<String> {
        let fields = names
            .iter()
            .zip(self.values.bind(py))
            .map(|(name, value)| Ok(format!("{name}={}", value.repr()?)));
        Ok(format!("{class}({})", fields.collect::<PyResult<Vec<_>>>()?.join(", ")))
    }
}

/// Defines a result class from its documented fields and any further methods.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $class:ident { $($(#[$field_doc:meta])* $field:ident: $name:literal,)* }
        $($method:tt)*
    ) => {
        $(#[$doc])*
        #[pyclass(module = "nimatron", frozen)]
        pub struct $class($crate::record::Fields);

        impl $class {
            const NAMES: &[&str] = &[$($name),*];

            /// `values` are the fields in order.
            fn with<'py>(
                py: Python<'py>,
                values: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error = PyErr>,
                text: Option<String>,
            ) -> PyResult<Self> {
                Ok(Self($crate::record::Fields { values: values.into_pyobject(py)?.unbind(), text }))
            }
        }

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (**fields))]
            fn new(py: Python<'_>, fields: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
                $crate::record::Fields::from_keywords(py, Self::NAMES, fields).map(Self)
            }

            $(
                $(#[$field_doc])*
                #[getter]
                fn $field<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
                    self.0.get(py, Self::NAMES, $name)
                }
            )*

            fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
                self.0.values.bind(py).eq(&other.0.values)
            }

            fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
                self.0.values.bind(py).hash()
            }

            fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
                self.0.repr(py, stringify!($class), Self::NAMES)
            }

            fn __str__(&self, py: Python<'_>) -> PyResult<String> {
                self.0.text.clone().map_or_else(|| self.__repr__(py), Ok)
            }

            fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((), Bound<'py, PyDict>)> {
                Ok(((), self.0.keywords(py, Self::NAMES)?))
            }

            fn _repr_pretty_(this: &Bound<'_, Self>, printer: &Bound<'_, PyAny>, _cycle: bool) -> PyResult<()> {
                $crate::print_briefly(this, printer)
            }

            $($method)*
        }
    };
}

pub(crate) use record;
