//! Misère quotients, whose elements Python knows by their names.

use nimatron::scene::faces;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::budget::{Budget, Report, limits, watched};
use crate::custom::{Handle, places, read_rules, rules_object, rules_repr};
use crate::errors::{Kind, Raised, Result};
use crate::extract::{self, LAST_HEAP, shown};

/// The misère quotient of the heaps up to `upto` under `rules`, such as "kayles" or a `heap_game`.
///
/// With `upto=None` it goes on until a period is proved. If the budget runs out first, the error's
/// `proved` is the quotient as far as it got. `progress` is as in `sequence`.
#[pyfunction]
#[pyo3(signature = (rules, upto=None, *, budget=None, progress=None))]
pub fn quotient(
    rules: &Bound<'_, PyAny>,
    upto: Option<&Bound<'_, PyAny>>,
    budget: Option<Budget>,
    progress: Option<&Bound<'_, PyAny>>,
) -> Result<Quotient> {
    let upto = upto.map(|upto| LAST_HEAP.read(upto)).transpose()?;
    let (py, rules) = match rules.extract::<String>() {
        Ok(text) => (rules.py(), nimatron::Rules::of_misere_play(&text)?),
        Err(_) => (rules.py(), read_rules(rules)?),
    };
    let report = Report::new(progress, rules.to_string())?;
    build(py, &rules, upto, limits(budget), report)
}

fn build(
    py: Python<'_>,
    rules: &nimatron::Rules,
    upto: Option<u64>,
    limits: nimatron::Budget,
    report: Report,
) -> Result<Quotient> {
    let mut refused = None;
    let built = watched(py, limits, (report, upto.map_or(0, |upto| upto + 1)), |budget| {
        if let (Some(Handle::Places(game)), Some(upto), true) =
            (Handle::of(rules), upto, rules.has_quotient())
        {
            places::sequence(py, &game, upto, budget)?;
        }
        let built = py.detach(|| nimatron::quotient(rules, upto, budget));
        refused = built.clone().err().filter(|it| matches!(it.error, nimatron::Error::BudgetExceeded { .. }));
        Ok(Quotient(built.map_err(nimatron::Error::from)?))
    });
    built.map_err(|error| refused.into_iter().fold(error, Raised::with_proved))
}

/// A commutative monoid with an element for each heap. In misère play the player to move loses a sum of
/// heaps exactly when the product of their elements is in `lost`.
///
/// Elements are words such as "ab²c", which may also be typed "ab2c" or "ab^2c". The identity is "1".
#[pyclass(module = "nimatron", frozen)]
pub struct Quotient(pub nimatron::Quotient);

impl Quotient {
    fn names<'py>(
        &self,
        py: Python<'py>,
        elements: impl Iterator<Item = usize>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, elements.map(|element| self.0.name(element)).collect::<Vec<_>>())
    }

    fn read(&self, word: &Bound<'_, PyAny>) -> PyResult<usize> {
        let text = extract::text(word, "an element such as \"ab2\"", Kind::InvalidArgument)?;
        self.0.read(&text).ok_or_else(|| {
            let letters: String = self.0.generators().map(|(letter, _)| format!(", {letter}")).collect();
            Kind::InvalidArgument.error(format!("{} is no product of powers of 1{letters}", shown(word)))
        })
    }
}

#[pymethods]
impl Quotient {
    /// The rules, in notation.
    #[getter]
    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    /// The number of elements.
    #[getter]
    fn order(&self) -> usize {
        self.0.order()
    }

    /// The last heap that it covers, or None if a period takes it to every heap.
    #[getter]
    fn upto(&self) -> Option<u64> {
        self.0.upto()
    }

    /// The least period of the heaps' elements, or None unless it is proved.
    #[getter]
    fn period(&self) -> Option<u64> {
        self.0.period().map(|proved| proved.period)
    }

    /// The least heap from which the period holds, or None.
    #[getter]
    fn preperiod(&self) -> Option<u64> {
        self.0.period().map(|proved| proved.preperiod)
    }

    /// Every element.
    #[getter]
    fn elements<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.names(py, self.0.elements())
    }

    /// The elements of the positions that the player to move loses.
    #[getter]
    fn lost<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.names(py, self.0.lost())
    }

    /// The element of each heap from 0, as far as `upto` or the end of the period's first round.
    #[getter]
    fn heap_elements<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.names(py, self.0.heap_elements())
    }

    /// Each letter, with the least heap that has it as its element.
    #[getter]
    fn generators<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.generators().into_py_dict(py)
    }

    /// Pairs of equal words. Putting the second for the first takes any word to its element's name.
    #[getter]
    fn relations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.relations().collect::<Vec<_>>())
    }

    /// The element of one heap, or of a list of heaps.
    fn element(&self, heaps: &Bound<'_, PyAny>) -> PyResult<String> {
        let mut product = 0;
        for heap in extract::heaps(heaps)? {
            let element = self.0.element(heap).ok_or_else(|| {
                let upto = self.0.upto().unwrap_or(0);
                Kind::InvalidArgument
                    .error(format!("this quotient is proved for heaps up to {upto}, not {heap}"))
            })?;
            product = self.0.multiply(product, element);
        }
        Ok(self.0.name(product))
    }

    /// The name of the product of any words.
    #[pyo3(signature = (*words))]
    fn multiply(&self, words: &Bound<'_, PyTuple>) -> PyResult<String> {
        let mut product = 0;
        for word in words {
            product = self.0.multiply(product, self.read(&word)?);
        }
        Ok(self.0.name(product))
    }

    /// The presentation, the lost elements and each heap's element, as text.
    fn table(&self) -> String {
        faces::quotient_text(&self.0)
    }

    fn _repr_html_(&self) -> String {
        faces::quotient_html(&self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        (self.0.rules(), self.0.upto()) == (other.0.rules(), other.0.upto())
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        (self.rules(), self.0.upto()).into_pyobject(py)?.hash()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        let upto = self.0.upto().map(|upto| format!(", {upto}")).unwrap_or_default();
        format!("quotient({}{upto})", rules_repr(self.0.rules()))
    }

    /// A pickle holds only the rules and the last heap, and is proved again when it is loaded.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (rules_object(py, self.0.rules())?, self.0.upto());
        (py.get_type::<Self>().getattr("_restore")?, arguments).into_pyobject(py)
    }

    /// Stored pickles call this, so its name and arguments stay as they are.
    #[staticmethod]
    fn _restore(rules: &Bound<'_, PyAny>, upto: Option<u64>) -> Result<Self> {
        let unlimited = limits(Some(Budget::of_work(u64::MAX)));
        build(rules.py(), &read_rules(rules)?, upto, unlimited, Report::Nowhere)
    }
}
