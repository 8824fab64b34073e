//! The Grundy values of a game's single heaps, from 0 up.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::budget::Meter;
use crate::error::clip;
use crate::rules::Valuation;
use crate::{Budget, Error, MAX_HEAP, Rules, table};

/// A proved period: heap n + `period` is worth the same as heap n, for every n from `preperiod` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    /// The least period.
    pub period: u64,
    /// The least heap from which it holds.
    pub preperiod: u64,
}

/// A sequence's values, in the narrowest integers that the engine had room in.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// One byte a heap.
    U8(&'a [u8]),
    /// Two bytes a heap.
    U16(&'a [u16]),
    /// Four bytes a heap.
    U32(&'a [u32]),
}

/// The values of heaps `0..=upto`. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Sequence {
    rules: Rules,
    values: Arc<[u32]>,
    period: Option<Period>,
    largest: u64,
}

impl Sequence {
    /// The game whose values these are.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The last heap.
    pub fn upto(&self) -> u64 {
        self.values.len() as u64 - 1
    }

    /// The values by heap, in one buffer that lives and stays put as long as any clone of this does.
    pub fn values(&self) -> Values<'_> {
        Values::U32(&self.values)
    }

    /// The value of `heap`, unless it is beyond [`upto`](Self::upto).
    pub fn get(&self, heap: u64) -> Option<u64> {
        self.values.get(usize::try_from(heap).ok()?).map(|&value| value.into())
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

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, heaps 0 to {}: largest value {}, ", self.rules, self.upto(), self.largest)?;
        match self.period {
            Some(Period { period, preperiod }) => write!(f, "period {period} from heap {preperiod}"),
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

/// The Grundy values of single heaps `0..=upto`.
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
    let page = sequence_page(rules, upto, 0..upto.saturating_add(1), budget)?;
    let values = page.values.iter().map(|&value| value as u32).collect();
    Ok(Sequence { rules: rules.clone(), values, period: page.period, largest: page.largest })
}

/// The values of `heaps` within the sequence of heaps `0..=upto`.
///
/// # Errors
/// As [`sequence`].
pub fn sequence_page(
    rules: &Rules,
    upto: u64,
    heaps: Range<u64>,
    budget: &Budget,
) -> Result<SequencePage, Error> {
    let valuation = rules.logic().valuation().ok_or_else(|| {
        Error::InvalidArgument(format!("{} is not a sum of single heaps, so it has no sequence", clip(rules)))
    })?;
    if upto > MAX_HEAP {
        return Err(Error::InvalidArgument(format!("a heap holds at most {MAX_HEAP}, not {upto}")));
    }
    let heaps = heaps.start..heaps.end.min(upto + 1);
    let meter = Meter::new(budget);
    meter.memory(heaps.end.saturating_sub(heaps.start).saturating_mul(8))?;
    let (values, period, largest) = match valuation {
        Valuation::Formula(value) => {
            (heaps.map(value).collect(), None, (upto.saturating_sub(3)..=upto).map(value).max())
        }
        Valuation::Table(recurrence) => {
            let table = table::cover(&recurrence, upto, &meter)?;
            let distinct = table.period().map_or(upto, |p| upto.min(p.preperiod + p.period));
            let value = |heap| table.value(heap);
            (heaps.map(value).collect(), table.period(), (0..=distinct).map(value).max())
        }
    };
    Ok(SequencePage { values, period, largest: largest.unwrap_or(0) })
}
