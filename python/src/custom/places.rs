//! A Python function as the rule of a heap game or a coin game.

use std::sync::Arc;

use nimatron::custom::{Options, PlaceGame, PlaceRule};
use nimatron::{BoardKind, Budget, Component, MAX_HEAPS, Sequence, SolveError};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyInt, PyList, PyString, PyTuple};

use super::Value;
use super::functions::{Functions, items};
use crate::board::read_numbers;
use crate::errors::{Kind, Raised, Result};
use crate::extract::{self, Numbers, shown};

type Fault = SolveError<u64, PyErr>;

pub struct PythonRule(pub Functions);

impl PlaceRule for PythonRule {
    type Error = PyErr;

    fn options(&self, n: u64, options: &mut Options) -> Result<(), Fault> {
        Python::attach(|py| {
            let answer = self.0.options.bind(py).call1((n,)).map_err(Fault::Game)?;
            if let Ok(list) = answer.cast_exact::<PyList>() {
                return self.add_list(n, list, options);
            }
            let Some(mut all) = items(&answer).map_err(Fault::Game)? else {
                let advice = "return a list of options, which is [] where there is no move";
                return Err(Fault::Game(self.0.wrong_answer(&self.asked(n), &shown(&answer), advice)));
            };
            all.try_for_each(|option| self.add(n, &option.map_err(Fault::Game)?, options))
        })
    }
}

/// The number, if `value` is an `int` that is neither negative nor huge.
#[inline(always)]
fn plain_number(value: Value) -> Option<u64> {
    if !value.is_exact_instance_of::<PyInt>() {
        return None;
    }
    let mut overflow = 0;
    // SAFETY: `value` is a live `int`, and this thread is attached. For an `int` this call sets no exception:
    // it gives -1 on overflow.
    u64::try_from(unsafe { pyo3::ffi::PyLong_AsLongAndOverflow(value.as_ptr(), &raw mut overflow) }).ok()
}

#[inline]
fn plain_pair(value: Value) -> Option<[u64; 2]> {
    let pair = value.cast_exact::<PyTuple>().ok().filter(|tuple| tuple.len() == 2)?;
    let number = |index| plain_number(&*pair.get_borrowed_item(index).ok()?);
    Some([number(0)?, number(1)?])
}

/// The number, if `value` is an integer of any type, such as NumPy's, and not negative.
fn number(value: Value) -> PyResult<Option<u64>> {
    let py = value.py();
    match plain_number(value).map_or_else(|| value.extract(), Ok) {
        Ok(number) => Ok((!value.is_exact_instance_of::<PyBool>()).then_some(number)),
        Err(error)
            if error.is_instance_of::<PyTypeError>(py) || error.is_instance_of::<PyOverflowError>(py) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

impl PythonRule {
    fn asked(&self, n: u64) -> String {
        if self.0.board == BoardKind::Heaps {
            format!("a heap of {n}")
        } else {
            format!("a head at place {n}")
        }
    }

    /// Borrows each item, since counting references costs as much as reading the numbers.
    fn add_list(&self, n: u64, list: &Bound<'_, PyList>, options: &mut Options) -> Result<(), Fault> {
        for index in 0..list.len().cast_signed() {
            // SAFETY: the list is live and this thread is attached. The call checks the index, and gives a
            // borrowed item, which `add` reads before any Python code can run.
            let item = unsafe {
                Borrowed::from_ptr_or_err(list.py(), pyo3::ffi::PyList_GetItem(list.as_ptr(), index))
            };
            self.add(n, &*item.map_err(Fault::Game)?, options)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&self, n: u64, option: Value, options: &mut Options) -> Result<(), Fault> {
        if let Some(number) = plain_number(option) {
            options.add(&[number])
        } else if let Some(pair) = plain_pair(option) {
            options.add(&pair)
        } else {
            // Reading any other kind may run Python code, so it takes a reference of its own.
            options.add(&self.read_option(n, &option.clone()).map_err(Fault::Game)?)
        }
    }

    fn read_option(&self, n: u64, option: Value) -> PyResult<Numbers> {
        let wrong = || {
            let what =
                if self.0.board == BoardKind::Heaps { "a smaller heap" } else { "a place to its left" };
            let advice = format!("an option is {what}, as a whole number from 0, or a tuple of those");
            self.0.wrong_answer(&self.asked(n), &format!("the option {}", shown(option)), &advice)
        };
        if let Ok(tuple) = option.cast_exact::<PyTuple>() {
            return tuple.iter_borrowed().map(|item| number(&item)?.ok_or_else(wrong)).collect();
        }
        match items(option)?.filter(|_| !option.is_instance_of::<PyDict>()) {
            Some(all) => {
                let within_limit = |(count, item): (usize, PyResult<Bound<'_, PyAny>>)| {
                    number(&item?)?.filter(|_| count < MAX_HEAPS).ok_or_else(wrong)
                };
                all.enumerate().map(within_limit).collect()
            }
            None => Ok(Numbers::from_slice(&[number(option)?.ok_or_else(wrong)?])),
        }
    }

    fn raised(&self, py: Python<'_>, fault: Fault) -> Raised {
        match fault {
            Fault::Game(error) => Raised(error),
            Fault::Engine(error) => error.into(),
            Fault::Cycle(heaps) => {
                let n = heaps[0];
                let error = Kind::Cycle
                    .error(format!("the game never ends, as a heap of {n} may stay a heap of {n}"));
                Raised(error.value(py).setattr("cycle", heaps).err().unwrap_or(error))
            }
        }
    }
}

pub fn component(game: &Arc<PlaceGame<PythonRule>>, state: Value, budget: &Budget) -> Result<Component> {
    let (py, rule) = (state.py(), game.rule());
    let is_list_of_coins = rule.0.board == BoardKind::Coins && !state.is_instance_of::<PyString>();
    let numbers = if is_list_of_coins { sides(state, COIN)? } else { read_numbers(&game.rules(), state)? };
    rule.0.in_turn(py, || game.component(&numbers, budget).map_err(|fault| rule.raised(py, fault)))
}

/// What a coin's bool means.
pub const COIN: &str = "a coin is True or 1 for a head, and False or 0 for a tail";

/// Reads a bool, or 1 or 0, for each coin or cell. An error says what they mean.
pub fn sides(row: Value, meaning: &str) -> PyResult<Numbers> {
    let mut sides = Numbers::new();
    extract::each(row, Kind::InvalidPosition, |item| {
        let side = item.extract::<bool>().map(u64::from).ok().or(number(item)?).filter(|&side| side <= 1);
        let wrong = || Kind::InvalidPosition.error(format!("{meaning}, not {}", shown(item)));
        side.map(|side| sides.push(side)).ok_or_else(wrong)
    })?;
    Ok(sides)
}

pub fn sequence(
    py: Python<'_>,
    game: &Arc<PlaceGame<PythonRule>>,
    upto: u64,
    budget: &Budget,
) -> Result<Sequence> {
    let rule = game.rule();
    rule.0.in_turn(py, || game.sequence(upto, budget).map_err(|fault| rule.raised(py, fault)))
}
