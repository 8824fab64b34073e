//! Tables of Grundy values for single heaps, and the periods that they prove.
//!
//! [`cover`] finds a game's table in the [`cache`] and has it grow, chunk by chunk ([`growth`]),
//! until it reaches the heap or proves a [`period`]. The values come from one of two *kernels*, the
//! code that extends a table: [`taking`] and [`splitting`], whose inner loops are in [`simd`].
//! `docs/tables.md` has the proofs, worked examples and sources. Games that do not fit these kernels
//! have tables that are computed [`whole`].
//!
//! Kernels count their effort in *ticks*, estimates of AVX2 processor cycles made from the numbers
//! of things examined. A table therefore costs the same steps on every machine, cached or not.

mod block_mex;
mod cache;
pub(crate) mod fibonacci;
mod growth;
mod mex;
mod period;
pub(crate) mod ranges;
mod resumed;
mod simd;
mod splitting;
mod taking;
#[cfg(test)]
mod tests;
pub(crate) mod whole;
pub(crate) mod wythoff;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::cache::Cache;
use self::growth::{BYTES_PER_HEAP, Growth, MAX_HEAPS, Milestone};
use self::period::Periodicity;
pub(crate) use self::period::Theorem;
pub(crate) use self::resumed::Resumed;
use crate::budget::Meter;
use crate::{Error, MAX_HEAP, Period};

const TICKS_PER_STEP: u64 = 64;
/// The effort after which a chunk ends, so that callers can take turns, report and cancel.
const CHUNK_TICKS: u64 = 3_000_000;

/// The table has as many heaps, or as large a value, as it can hold.
#[derive(Debug)]
struct Full;

impl From<Full> for Error {
    fn from(_: Full) -> Self {
        let largest = u16::MAX;
        Self::InvalidArgument(format!("a table holds at most {MAX_HEAPS} heaps, of values up to {largest}"))
    }
}

fn too_large() -> Error {
    Error::InvalidArgument("the table of these heaps is too large for any budget".into())
}

pub fn set_cache_limit(bytes: u64) {
    cache::set_cache_limit(bytes);
    whole::set_cache_limit(bytes);
}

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

impl Recurrence {
    fn theorem(&self) -> Option<Theorem> {
        match self {
            Self::Subtraction(amounts) => {
                let reach = amounts.last().map_or(0, |&amount| amount.try_into().unwrap_or(usize::MAX));
                Some(Theorem::LookBack { reach })
            }
            Self::Octal(digits) => Some(Theorem::GuySmith { reach: digits.len() - 1 }),
            Self::Grundy | Self::Squares => None,
        }
    }

    /// A game with the same values up to a heap that is at least `upto`, and that heap.
    ///
    /// Without its far larger amounts a subtraction game may prove a period long before `upto`. The
    /// set is cut only where an amount is over twice the one before, so few tables serve all heaps.
    fn simplified(&self, upto: u64) -> (Self, u64) {
        if let Self::Subtraction(amounts) = self {
            let after_gap = |&index: &usize| index == 0 || amounts[index] / 2 > amounts[index - 1];
            let fitting = amounts.partition_point(|&amount| amount <= upto);
            if let Some(cut) = (fitting..amounts.len()).find(after_gap) {
                return (Self::Subtraction(amounts[..cut].into()), amounts[cut] - 1);
            }
        }
        (self.clone(), MAX_HEAP)
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Subtraction(amounts) => size_of_val(&**amounts),
            Self::Octal(digits) => digits.len(),
            Self::Grundy | Self::Squares => 0,
        }
    }
}

/// A snapshot of a game's values. It is the same whatever earlier calls have computed.
#[derive(Clone)]
pub(crate) struct Table {
    /// At least the heaps of `milestone`.
    values: Arc<Vec<u16>>,
    milestone: Milestone,
    /// The last heap at which the table's game is the game asked for.
    valid_to: u64,
}

impl Table {
    pub fn covers(&self, heap: u64) -> bool {
        heap <= self.valid_to && self.milestone.covers(heap)
    }

    /// The value of a heap that the table covers.
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        debug_assert!(self.covers(heap));
        let index = match self.period() {
            Some(period) if heap >= self.milestone.heaps as u64 => period.fold(heap),
            _ => heap,
        };
        self.values[index as usize].into()
    }

    /// The period of the heaps that the table covers, if it has proved one.
    #[inline]
    pub fn period(&self) -> Option<Period> {
        self.milestone.periodicity.map(Period::from)
    }

    /// A buffer that starts with the values of the first `heaps` heaps, which the table covers. It
    /// is the table's own if that is long enough, and would not keep much more alive.
    pub fn buffer(&self, heaps: usize, meter: &Meter) -> Result<Arc<Vec<u16>>, Error> {
        const STRIDE: usize = 1 << 22;
        meter.memory((heaps.saturating_sub(self.milestone.heaps) as u64).saturating_mul(2))?;
        if (heaps..2 * heaps).contains(&self.values.len()) {
            return Ok(self.values.clone());
        }
        let mut buffer = crate::sequence::allocate(heaps as u64)?;
        buffer.extend_from_slice(&self.values[..heaps.min(self.milestone.heaps)]);
        while let Some(Periodicity { preperiod, period }) =
            self.milestone.periodicity.filter(|_| buffer.len() < heaps)
        {
            meter.progress(buffer.len() as u64, heaps as u64)?;
            let from = preperiod + (buffer.len() - preperiod) % period;
            let count = (buffer.len() - from).min(heaps - buffer.len()).min(STRIDE);
            buffer.extend_from_within(from..from + count);
        }
        Ok(Arc::new(buffer))
    }
}

/// What heaps `0..=upto` show, whatever else is known.
pub(crate) struct Survey {
    pub table: Table,
    pub period: Option<Period>,
    pub largest: u64,
}

/// A table that covers heaps `0..=upto`, directly or through a proved period.
pub(crate) fn cover(recurrence: &Recurrence, upto: u64, meter: &Meter) -> Result<Table, Error> {
    Ok(cover_in(cache::global(), recurrence, upto, meter, |_| ())?.0)
}

/// As [`cover`], with the largest value of those heaps and the period that they alone prove.
pub(crate) fn survey(recurrence: &Recurrence, upto: u64, meter: &Meter) -> Result<Survey, Error> {
    let look = |growth: &mut Growth| (growth.period_within(upto), growth.largest_within(upto));
    let (table, (periodicity, largest)) = cover_in(cache::global(), recurrence, upto, meter, look)?;
    let period = periodicity.filter(|_| table.valid_to == MAX_HEAP).map(Period::from);
    Ok(Survey { table, period, largest: largest.into() })
}

/// The period that `values`, from heap 0 on, prove. It reads no table and changes none.
pub(crate) fn period_of(recurrence: &Recurrence, values: &[u16]) -> Option<Period> {
    let theorem = recurrence.theorem()?;
    theorem
        .prove(values)
        .filter(|&periodicity| theorem.values_needed(periodicity) <= values.len())
        .map(Period::from)
}

/// Grows the game's table in `cache` to cover `upto`, and returns it with what `look` finds in it.
fn cover_in<T>(
    cache: &Cache,
    recurrence: &Recurrence,
    upto: u64,
    meter: &Meter,
    look: impl Fn(&mut Growth) -> T,
) -> Result<(Table, T), Error> {
    let (recurrence, valid_to) = recurrence.simplified(upto);
    let surely_needed = recurrence.theorem().map_or(upto, |theorem| upto.min(theorem.reach() as u64));
    afford(meter, 0, surely_needed)?;

    let shared = cache.table(&recurrence);
    let (mut bytes, mut spent) = (0, None);
    let result = loop {
        let turn = shared.take_turn(|growth| {
            let turn = match stopping_point(growth, upto, meter) {
                Some(milestone) => ControlFlow::Break(milestone.map(|milestone| {
                    (Table { values: growth.values().clone(), milestone, valid_to }, look(growth))
                })),
                None => {
                    spent.get_or_insert(growth.latest().steps);
                    match growth.grow() {
                        Ok(()) => ControlFlow::Continue(growth.latest()),
                        Err(full) => ControlFlow::Break(Err(full.into())),
                    }
                }
            };
            bytes = growth.bytes();
            turn
        });
        // The monitor runs between turns, so it may be slow or call the engine itself.
        match turn {
            ControlFlow::Break(result) => break result,
            ControlFlow::Continue(Milestone { heaps, steps, .. }) => {
                meter.note_progress((heaps as u64).min(upto + 1), upto + 1);
                if let Err(error) = meter.tick(steps.saturating_sub(spent.replace(steps).unwrap_or(0))) {
                    break Err(error);
                }
            }
        }
    };
    cache.account(&shared, bytes);

    let (table, seen) = result?;
    meter.work(table.milestone.steps)?;
    meter.memory(2 * table.milestone.heaps as u64)?;
    Ok((table, seen))
}

/// Where a call that had built the table itself would have stopped, if the ledger goes that far: at
/// the first milestone that covers `upto`, or with the error of the first that it cannot afford.
fn stopping_point(growth: &Growth, upto: u64, meter: &Meter) -> Option<Result<Milestone, Error>> {
    let reach = |milestone: &Milestone| afford(meter, milestone.steps, milestone.heaps as u64);
    let ledger = growth.ledger();
    let passed = ledger.partition_point(|milestone| !milestone.covers(upto) && reach(milestone).is_ok());
    ledger.get(passed).map(|milestone| reach(milestone).map(|()| *milestone))
}

/// Fails unless the budget has room to compute this many heaps in this many steps. Charges nothing.
fn afford(meter: &Meter, steps: u64, heaps: u64) -> Result<(), Error> {
    meter.afford(steps)?;
    let bytes = heaps.saturating_mul(BYTES_PER_HEAP);
    meter.memory(bytes).map(|()| meter.release(bytes))
}
