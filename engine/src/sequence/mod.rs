//! The Grundy values of a game's single heaps, or of its lone heads, from 0 up.

mod file;
mod own;
mod run;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub use run::SequenceRun;

use crate::budget::Meter;
use crate::error::clip;
use crate::rules::{Tables, Valuation};
use crate::table::{self, Survey};
use crate::{Budget, Error, MAX_HEAP, Rules};

/// A proved period: heap n + `period` is worth the same as heap n, for every n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The least period.
    pub period: u64,
    /// The least heap from which it holds.
    pub preperiod: u64,
}

impl Period {
    /// The least heap that the period makes equal to `heap`.
    #[inline]
    pub(crate) fn fold(self, heap: u64) -> u64 {
        heap.checked_sub(self.preperiod).map_or(heap, |beyond| self.preperiod + beyond % self.period)
    }
}

/// A sequence's values, by heap.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Two bytes a heap, where the values come from a table.
    U16(&'a [u16]),
    /// Four bytes a heap, where they may grow with the heap.
    U32(&'a [u32]),
}

/// Starts with a sequence's values, and never changes.
#[derive(Clone)]
enum Buffer {
    U16(Arc<Vec<u16>>),
    U32(Arc<Vec<u32>>),
}

/// The values of heaps `0..=upto`. Cheap to clone.
#[derive(Clone)]
pub struct Sequence {
    rules: Rules,
    buffer: Buffer,
    heaps: usize,
    period: Option<Period>,
    largest: u64,
}

impl Sequence {
    /// Brings back a sequence from its saved values, heap 0 first, without computing them again.
    ///
    /// The values are taken on trust, so they stay in this sequence and no other answer uses them.
    ///
    /// ```
    /// let kayles = nimatron::Sequence::from_values(&"kayles".parse()?, [0, 1, 2, 3, 1].into_iter())?;
    /// assert_eq!((kayles.upto(), kayles.largest()), (4, 3));
    /// # Ok::<(), nimatron::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the game has no sequence, or the values are none or too large.
    pub fn from_values(rules: &Rules, values: impl ExactSizeIterator<Item = u32>) -> Result<Self, Error> {
        let room = values.len() as u64;
        let unfit = || Error::InvalidArgument(format!("these are not the values of {}", clip(rules)));
        // A state game has no valuation, as only its own code can say which state a number stands for.
        let valuation = rules.states().is_none().then(|| valuation(rules, 0)).transpose()?;
        let (buffer, heaps, period, largest) = match valuation {
            None | Some(Valuation::Formula(_) | Valuation::Own(_) | Valuation::Ranges(_)) => {
                let mut wide = allocate(room)?;
                wide.extend(values);
                let (heaps, largest) = (wide.len(), wide.iter().copied().max());
                let period = match valuation {
                    Some(Valuation::Own(own)) => own.period_of(&wide),
                    Some(Valuation::Ranges(ranges)) => ranges.period_of(&wide),
                    _ => None,
                };
                (Buffer::U32(Arc::new(wide)), heaps, period, largest)
            }
            Some(Valuation::Table(recurrence)) => {
                let mut narrow = allocate(room)?;
                for value in values {
                    narrow.push(u16::try_from(value).map_err(|_| unfit())?);
                }
                let (heaps, largest) = (narrow.len(), narrow.iter().copied().max());
                let period = table::period_of(&recurrence, &narrow);
                (Buffer::U16(Arc::new(narrow)), heaps, period, largest.map(u32::from))
            }
        };
        Ok(Self { rules: rules.clone(), buffer, heaps, period, largest: largest.ok_or_else(unfit)?.into() })
    }

    /// The game whose values these are.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The last heap.
    pub fn upto(&self) -> u64 {
        self.heaps as u64 - 1
    }

    /// The values by heap, in one buffer that lives and stays put as long as any clone of this does.
    pub fn values(&self) -> Values<'_> {
        match &self.buffer {
            Buffer::U16(values) => Values::U16(&values[..self.heaps]),
            Buffer::U32(values) => Values::U32(&values[..self.heaps]),
        }
    }

    /// The value of `heap`, unless it is beyond [`upto`](Self::upto).
    pub fn get(&self, heap: u64) -> Option<u64> {
        let heap = usize::try_from(heap).ok()?;
        match self.values() {
            Values::U16(values) => values.get(heap).map(|&value| value.into()),
            Values::U32(values) => values.get(heap).map(|&value| value.into()),
        }
    }

    /// The values, from heap 0.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        let (narrow, wide): (&[u16], &[u32]) = match self.values() {
            Values::U16(values) => (values, &[]),
            Values::U32(values) => (&[], values),
        };
        narrow.iter().map(|&value| value.into()).chain(wide.iter().map(|&value| value.into()))
    }

    /// The least period and preperiod, if these heaps are enough to prove them.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The largest of the values.
    pub fn largest(&self) -> u64 {
        self.largest
    }

    /// The heaps of value 0, which lose for the player to move in normal play.
    pub fn lost_heaps(&self) -> impl Iterator<Item = u64> + '_ {
        (0..=self.upto()).filter(|&heap| self.get(heap) == Some(0))
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sequence({self})")
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.rules.board_kind() == crate::BoardKind::Coins { "head" } else { "heap" };
        write!(f, "{}, {noun}s 0 to {}: largest value {}, ", self.rules, self.upto(), self.largest)?;
        match self.period {
            Some(Period { period, preperiod }) => write!(f, "period {period} from {noun} {preperiod}"),
            None => write!(f, "no period proved"),
        }
    }
}

/// Some of the values of heaps `0..=upto`, with what is known of them all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SequencePage {
    /// The values of the heaps asked for, as far as `upto`.
    pub values: Vec<u64>,
    /// As [`Sequence::period`].
    pub period: Option<Period>,
    /// As [`Sequence::largest`].
    pub largest: u64,
}

/// The Grundy values of single heaps `0..=upto`. In a coin game, value n is that of a lone head with n coins
/// to its left.
///
/// ```
/// let kayles = nimatron::sequence(&"kayles".parse()?, 200, &Default::default())?;
/// assert_eq!(kayles.period(), Some(nimatron::Period { period: 12, preperiod: 71 }));
/// # Ok::<(), nimatron::Error>(())
/// ```
///
/// # Errors
/// [`Error::InvalidArgument`] if the game is not a sum of its heaps, or the budget's errors.
pub fn sequence(rules: &Rules, upto: u64, budget: &Budget) -> Result<Sequence, Error> {
    let meter = Meter::new(budget);
    let valuation = valuation(rules, upto)?;
    // Refuse a buffer that cannot fit before doing any work to fill it.
    let width = if matches!(valuation, Valuation::Table(_)) { 2 } else { 4 };
    let bytes = (upto + 1).saturating_mul(width);
    meter.memory(bytes)?;
    meter.release(bytes);
    let heaps = usize::try_from(upto + 1).map_err(|_| too_long(upto + 1))?;
    let (buffer, period, largest) = match valuation {
        Valuation::Formula(value) => {
            let largest = largest_by_formula(value, upto);
            u32::try_from(largest).map_err(|_| too_long(upto + 1))?;
            let values = tabulate(0..upto + 1, |heap| value(heap) as u32, &meter)?;
            (Buffer::U32(Arc::new(values)), None, largest)
        }
        Valuation::Table(recurrence) => {
            let Survey { table, period, largest } = table::survey(&recurrence, upto, &meter)?;
            (Buffer::U16(table.buffer(heaps, &meter)?), period, largest)
        }
        Valuation::Own(own) => {
            let computed = own.compute(upto, &meter)?;
            if let Some(heap) = computed.values.iter().position(|&value| value > u32::MAX.into()) {
                let (most, value) = (u32::MAX, computed.values[heap]);
                let why = format!("a sequence holds values up to {most}, and {heap} is worth {value}");
                return Err(Error::InvalidArgument(why));
            }
            meter.memory(bytes)?;
            let values = tabulate(0..upto + 1, |heap| computed.value(heap) as u32, &meter)?;
            (Buffer::U32(Arc::new(values)), computed.period, computed.largest())
        }
        Valuation::Ranges(ranges) => {
            let tables = Tables::new(meter);
            let (values, period, largest) = ranges.survey(upto, &tables)?;
            u32::try_from(largest).map_err(|_| too_long(upto + 1))?;
            tables.meter.memory(bytes)?;
            let values = tabulate(0..upto + 1, |heap| values.value(heap) as u32, &tables.meter)?;
            (Buffer::U32(Arc::new(values)), period, largest)
        }
    };
    Ok(Sequence { rules: rules.clone(), buffer, heaps, period, largest })
}

/// The values of `heaps` within the sequence of heaps `0..=upto`.
///
/// Where a formula or a period gives the values, `upto` and `heaps` may be as large as any heap.
///
/// # Errors
/// As [`sequence`].
pub fn sequence_page(
    rules: &Rules,
    upto: u64,
    heaps: Range<u64>,
    budget: &Budget,
) -> Result<SequencePage, Error> {
    let meter = Meter::new(budget);
    let valuation = valuation(rules, upto)?;
    let heaps = heaps.start.min(upto + 1)..heaps.end.min(upto + 1);
    meter.memory(heaps.end.saturating_sub(heaps.start).saturating_mul(8))?;
    Ok(match valuation {
        Valuation::Formula(value) => {
            let largest = largest_by_formula(value, upto);
            SequencePage { values: tabulate(heaps, value, &meter)?, period: None, largest }
        }
        Valuation::Table(recurrence) => {
            let Survey { table, period, largest } = table::survey(&recurrence, upto, &meter)?;
            SequencePage { values: tabulate(heaps, |heap| table.value(heap), &meter)?, period, largest }
        }
        Valuation::Own(own) => {
            let computed = own.compute(upto, &meter)?;
            let values = tabulate(heaps, |heap| computed.value(heap), &meter)?;
            SequencePage { values, period: computed.period, largest: computed.largest() }
        }
        Valuation::Ranges(ranges) => {
            let tables = Tables::new(meter);
            let (values, period, largest) = ranges.survey(upto, &tables)?;
            SequencePage {
                values: tabulate(heaps, |heap| values.value(heap), &tables.meter)?,
                period,
                largest,
            }
        }
    })
}

fn valuation(rules: &Rules, upto: u64) -> Result<Valuation, Error> {
    if upto > MAX_HEAP {
        return Err(Error::InvalidArgument(format!("a heap holds at most {MAX_HEAP}, not {upto}")));
    }
    rules.abilities().sequence.clone().ok_or_else(|| {
        Error::InvalidArgument(format!(
            "{} has no sequence, which needs the values of independent heaps or coins",
            clip(rules)
        ))
    })
}

/// Every formula reaches a new height within each four heaps, or as Ruler's does, just before a power of two.
fn largest_by_formula(value: fn(u64) -> u64, upto: u64) -> u64 {
    (upto.saturating_sub(3)..=upto).chain([(1 << (upto + 1).ilog2()) - 1]).map(value).fold(0, u64::max)
}

/// The values of `heaps`, with progress reported between pieces.
fn tabulate<T>(heaps: Range<u64>, value: impl Fn(u64) -> T, meter: &Meter) -> Result<Vec<T>, Error> {
    const PIECE: u64 = 1 << 19;
    let total = heaps.end.saturating_sub(heaps.start);
    let mut values = allocate(total)?;
    for start in heaps.clone().step_by(PIECE as usize) {
        if start > heaps.start {
            meter.progress(start - heaps.start, total)?;
        }
        values.extend((start..heaps.end.min(start + PIECE)).map(&value));
    }
    Ok(values)
}

/// Room for `count` values. A budget may allow more than the machine has, and that must not abort.
pub(crate) fn allocate<T>(count: u64) -> Result<Vec<T>, Error> {
    let mut values = Vec::new();
    values.try_reserve_exact(count.try_into().unwrap_or(usize::MAX)).map_err(|_| too_long(count))?;
    Ok(values)
}

fn too_long(heaps: u64) -> Error {
    Error::InvalidArgument(format!("the values of {heaps} heaps do not fit in one buffer"))
}
