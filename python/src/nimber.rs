//! The `Nimber` class.

use pyo3::exceptions::PyZeroDivisionError;
use pyo3::prelude::*;

use crate::extract::Number;

const VALUE: Number = Number::argument("a nimber");

/// The value of a Nim heap, from 0 to 2**64 - 1. `+` is the nim-sum and `*` the nim-product.
///
/// They form a field, so `-` and `/` work too. `int()` gives the number back.
#[pyclass(module = "nimatron", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Hash)]
pub struct Nimber(nimatron::Nimber);

#[pymethods]
impl Nimber {
    #[new]
    fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        VALUE.read(value).map(|value| Self(nimatron::Nimber(value)))
    }

    /// The least nimber that is not among `values`.
    #[staticmethod]
    fn mex(values: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(nimatron::Nimber::mex(VALUE.read_all(values)?.into_iter().map(nimatron::Nimber))))
    }

    /// The nimber whose product with this one is 1.
    fn inverse(&self) -> PyResult<Self> {
        self.0.inverse().map(Self).ok_or_else(|| PyZeroDivisionError::new_err("Nimber(0) has no inverse"))
    }

    fn __add__(&self, other: &Self) -> Self {
        Self(self.0 + other.0)
    }

    fn __sub__(&self, other: &Self) -> Self {
        self.__add__(other)
    }

    fn __mul__(&self, other: &Self) -> Self {
        Self(self.0 * other.0)
    }

    fn __truediv__(&self, other: &Self) -> PyResult<Self> {
        Ok(self.__mul__(&other.inverse()?))
    }

    fn __index__(&self) -> u64 {
        self.0.0
    }

    fn __bool__(&self) -> bool {
        self.0.0 != 0
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Nimber({})", self.0.0)
    }

    fn __getnewargs__(&self) -> (u64,) {
        (self.0.0,)
    }
}
