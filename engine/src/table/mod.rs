//! Tables of Grundy values for single heaps, and the periods that they prove.

use std::sync::Arc;

use crate::budget::Meter;
use crate::{Error, Period};

/// How a heap's value follows from those of smaller heaps.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Recurrence {
    /// The amounts, ascending.
    Subtraction(Arc<[u64]>),
    /// Digit t of the code at index t. Digit 0 is 0 or 4, and the last is not 0.
    Octal(Arc<[u8]>),
    Grundy,
    Squares,
}

/// A snapshot of a game's values. It is the same whatever earlier calls have computed.
#[derive(Clone)]
pub(crate) struct Table {
    values: Arc<[u32]>,
    period: Option<Period>,
}

impl Table {
    pub fn covers(&self, heap: u64) -> bool {
        self.period.is_some() || heap < self.values.len() as u64
    }

    /// The value of a heap that the table covers.
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        let index = match self.period {
            Some(Period { period, preperiod }) if heap >= self.values.len() as u64 => {
                preperiod + (heap - preperiod) % period
            }
            _ => heap,
        };
        self.values[index as usize].into()
    }

    pub fn period(&self) -> Option<Period> {
        self.period
    }
}

/// A table that covers heaps `0..=upto`, directly or through a proved period.
pub(crate) fn cover(recurrence: &Recurrence, upto: u64, meter: &Meter) -> Result<Table, Error> {
    let mut values: Vec<u32> = Vec::new();
    let mut period = None;
    while period.is_none() && values.len() as u64 <= upto {
        meter.memory(8)?;
        values.push(next_value(recurrence, &values, meter)?);
        if values.len().is_power_of_two() || values.len() as u64 > upto {
            meter.progress(values.len() as u64, upto.saturating_add(1))?;
            period = prove_period(recurrence, &values);
        }
    }
    Ok(Table { values: values.into(), period })
}

fn next_value(recurrence: &Recurrence, values: &[u32], meter: &Meter) -> Result<u32, Error> {
    let n = values.len();
    let split = |rest: usize| move |part: usize| values[part] ^ values[rest - part];
    let mut options: Vec<u32> = Vec::new();
    match recurrence {
        Recurrence::Subtraction(amounts) => {
            options.extend(amounts.iter().take_while(|&&t| t <= n as u64).map(|&t| values[n - t as usize]));
        }
        Recurrence::Squares => options.extend((1..=n.isqrt()).map(|root| values[n - root * root])),
        Recurrence::Grundy => options.extend((1..n.div_ceil(2)).map(split(n))),
        Recurrence::Octal(digits) => {
            for (t, digit) in digits.iter().enumerate().take(n + 1) {
                if digit & if t == n { 1 } else { 2 } != 0 {
                    options.push(values[n - t]);
                }
                if digit & 4 != 0 {
                    options.extend((1..=(n - t) / 2).map(split(n - t)));
                }
            }
        }
    }
    meter.work(1 + options.len() as u64 / 16)?;
    let mut seen = vec![false; options.len() + 1];
    for value in options {
        if let Some(slot) = seen.get_mut(value as usize) {
            *slot = true;
        }
    }
    Ok(seen.iter().take_while(|&&seen| seen).count() as u32)
}

fn prove_period(recurrence: &Recurrence, values: &[u32]) -> Option<Period> {
    let len = values.len();
    (1..len).find_map(|period| {
        let start = (0..len - period).rfind(|&n| values[n] != values[n + period]).map_or(0, |n| n + 1);
        let proved = match recurrence {
            Recurrence::Subtraction(amounts) => (len - period - start) as u64 >= amounts[amounts.len() - 1],
            Recurrence::Octal(digits) => len >= 2 * start.max(1) + 2 * period + digits.len() - 1,
            Recurrence::Grundy | Recurrence::Squares => false,
        };
        proved.then_some(Period { period: period as u64, preperiod: start as u64 })
    })
}
