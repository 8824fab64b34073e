//! The values of a sequence as a list, which NumPy views in place.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySlice, PyTuple};

use super::Sequence;
use crate::errors::Kind;
use crate::extract::shown;

/// A read-only list of Grundy values, which `numpy.asarray` views without a copy.
#[pyclass(module = "nimatron", frozen, sequence)]
pub struct Values(pub Py<Sequence>);

impl Values {
    fn at(&self, heap: usize) -> Option<u64> {
        self.0.get().0.get(heap as u64)
    }

    fn list<'py>(
        &self,
        py: Python<'py>,
        heaps: impl ExactSizeIterator<Item = usize>,
    ) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, heaps.map(|heap| self.at(heap)))
    }
}

#[pymethods]
impl Values {
    fn __len__(&self) -> usize {
        self.0.get().0.upto() as usize + 1
    }

    pub(super) fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, len) = (index.py(), self.__len__());
        if let Ok(slice) = index.cast::<PySlice>() {
            let range = slice.indices(len.cast_signed())?;
            let heaps =
                (0..range.slicelength).map(|i| (range.start + i.cast_signed() * range.step).cast_unsigned());
            return Ok(self.list(py, heaps)?.into_any());
        }
        let index: isize = index.extract()?;
        let heap = if index < 0 { len.checked_add_signed(index) } else { Some(index.cast_unsigned()) };
        let outside = || PyIndexError::new_err(format!("the sequence holds heaps 0 to {}", len - 1));
        heap.and_then(|heap| self.at(heap)).ok_or_else(outside)?.into_bound_py_any(py)
    }

    pub(super) fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let builtins = this.py().import("builtins")?;
        let heaps = builtins.call_method1("range", (this.get().__len__(),))?;
        builtins.call_method1("map", (this.getattr("__getitem__")?, heaps))
    }

    /// How many heaps have this value.
    pub(super) fn count(&self, value: &Bound<'_, PyAny>) -> usize {
        value
            .extract()
            .map_or(0, |wanted: u64| self.0.get().0.iter().filter(|&value| value == wanted).count())
    }

    /// The first heap that has this value.
    pub(super) fn index(&self, value: &Bound<'_, PyAny>) -> PyResult<usize> {
        let found = value
            .extract()
            .ok()
            .and_then(|wanted: u64| self.0.get().0.iter().position(|value| value == wanted));
        found.ok_or_else(|| Kind::InvalidArgument.error(format!("no heap has the value {}", shown(value))))
    }

    /// The values as a list of ints.
    fn tolist<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, 0..self.__len__())
    }

    /// NumPy keeps this object alive as the array's base, and with it the buffer.
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (address, bytes) = match self.0.get().0.values() {
            nimatron::Values::U16(values) => (values.as_ptr().expose_provenance(), 2),
            nimatron::Values::U32(values) => (values.as_ptr().expose_provenance(), 4),
        };
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.__len__(),))?;
        interface.set_item("typestr", format!("{order}u{bytes}"))?;
        interface.set_item("data", (address, true))?;
        Ok(interface)
    }

    fn __eq__<'py>(&self, other: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let py = other.py();
        let equal = if let Ok(other) = other.cast::<Self>() {
            (0..=self.__len__()).all(|heap| self.at(heap) == other.get().at(heap))
        } else if other.is_instance_of::<PyList>() {
            self.tolist(py)?.eq(other)?
        } else if other.is_instance_of::<PyTuple>() {
            self.tolist(py)?.to_tuple().eq(other)?
        } else {
            return Ok(py.NotImplemented().into_bound(py));
        };
        equal.into_bound_py_any(py)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.tolist(py)?.to_tuple().hash()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        const SHOWN: usize = 200;
        let start = self.list(py, 0..self.__len__().min(SHOWN))?.to_string();
        Ok(if self.__len__() > SHOWN { start.replace(']', ", ...]") } else { start })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.import("builtins")?.getattr("getattr")?, (&self.0, "values")).into_pyobject(py)
    }
}
