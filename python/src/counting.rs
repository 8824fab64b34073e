//! `count_lost`: how many positions of several heaps are lost.

use nimatron::Spectrum;
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping};
use rustc_hash::FxHashMap;

use crate::budget::{Budget, at_length};
use crate::errors::{Kind, Result};
use crate::extract::{self, Number, shown};
use crate::sequence::{Sequence, Values};

const VALUE: Number = Number::argument("a Grundy value");

/// How many positions of `heap_count` heaps are lost in normal play, where each heap may have any of some sizes.
///
/// `values` has the Grundy value of each size: a `Sequence`, which starts at an empty heap, or a list such as
/// `s[1:]`, or a dict from each value to how many sizes have it. Unless `ordered`, positions that differ only in
/// the order of their heaps count once. With a `modulus`, the answer is the remainder by it.
#[pyfunction]
#[pyo3(signature = (values, heap_count, *, ordered=true, modulus=None, budget=None))]
pub fn count_lost(
    values: &Bound<'_, PyAny>,
    heap_count: &Bound<'_, PyAny>,
    ordered: bool,
    modulus: Option<&Bound<'_, PyAny>>,
    budget: Option<Budget>,
) -> Result<BigUint> {
    let heap_count = Number::argument("the number of heaps").read(heap_count)?;
    let read_modulus = |modulus: &Bound<'_, PyAny>| {
        let number = modulus.extract::<BigUint>().ok().filter(|_| !modulus.is_instance_of::<PyBool>());
        let why = || format!("a modulus is a whole number such as 10**9 + 7, not {}", shown(modulus));
        number.ok_or_else(|| Kind::InvalidArgument.error(why()))
    };
    let (modulus, counts) = (modulus.map(read_modulus).transpose()?, counts(values)?);
    at_length(values.py(), budget, |budget| {
        let count = if ordered { Spectrum::lost_lists } else { Spectrum::lost_multisets };
        count(&Spectrum::new(counts, budget)?, heap_count, modulus.as_ref(), budget)
    })
}

/// Values, each with how many sizes have it.
fn counts<'a>(values: &'a Bound<'_, PyAny>) -> PyResult<Box<dyn Iterator<Item = (u64, u64)> + Send + 'a>> {
    let sequence = values.cast::<Sequence>().map(Bound::get);
    if let Ok(sequence) = sequence.or_else(|_| values.cast::<Values>().map(|values| values.get().0.get())) {
        return Ok(Box::new(sequence.0.iter().map(|value| (value, 1))));
    }
    if let Ok(mapping) = values.cast::<PyMapping>() {
        let read = |item: Bound<'_, PyAny>| {
            Ok((
                VALUE.read(&item.get_item(0)?)?,
                Number::argument("a count of sizes").read(&item.get_item(1)?)?,
            ))
        };
        return Ok(Box::new(
            mapping.items()?.into_iter().map(read).collect::<PyResult<Vec<_>>>()?.into_iter(),
        ));
    }
    if values.try_iter().is_err() || values.is_instance_of::<pyo3::types::PyString>() {
        let why = format!("expected Grundy values, such as sequence(\"kayles\", 100), not {}", shown(values));
        return Err(Kind::InvalidArgument.error(why));
    }
    let mut counts = FxHashMap::default();
    extract::each(values, Kind::InvalidArgument, |value| {
        VALUE.read(value).map(|value| *counts.entry(value).or_default() += 1)
    })?;
    Ok(Box::new(counts.into_iter()))
}
