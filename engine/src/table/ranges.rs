//! The values of subtraction games whose amounts are too many to list. `docs/tables.md` has the proofs.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::whole::{Blueprint, Whole, rounded_up};
use crate::budget::Meter;
use crate::rules::Tables;
use crate::{Error, MAX_HEAP, Method, Period};

/// A heap's value, its count as an option, and its place among the values that are not options.
const BYTES_PER_HEAP: u64 = 16;

/// The values of the game of one range, a to b: they count up from 0 in blocks of a heaps, and start again
/// after a + b.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Blocks {
    length: u64,
    period: u64,
}

impl Blocks {
    fn value(self, heap: u64) -> u64 {
        heap % self.period / self.length
    }

    /// The least amount, from `amount` on, that leaves `size` worth `target`.
    pub fn next_take(self, size: u64, amount: u64, target: u64) -> Option<u64> {
        let first = target.checked_mul(self.length).filter(|&first| first < self.period)?;
        let last = first.saturating_add(self.length).min(self.period) - 1;
        match size.checked_sub(amount)? % self.period {
            rest if rest < first => amount.checked_add(rest + (self.period - last)),
            rest => Some(amount + rest.saturating_sub(last)),
        }
    }
}

/// A game's amounts.
#[derive(Clone, PartialEq)]
pub(crate) struct Ranges {
    /// Ascending, with a gap after each.
    ranges: Arc<[RangeInclusive<u64>]>,
    blocks: Blocks,
    /// The last heap up to which the first range alone decides the values.
    blocks_upto: u64,
}

/// The values of heaps up to one that was asked for.
#[derive(Clone)]
pub(crate) enum RangeValues {
    Blocks(Blocks, Option<Period>),
    Table(Arc<Whole<RangeHeaps>>),
}

impl Ranges {
    pub fn new(ranges: &[RangeInclusive<u64>]) -> Self {
        let (least, most) = (*ranges[0].start(), *ranges[0].end());
        let blocks = Blocks { length: least, period: least + most };
        // An amount that is one of the first range, plus some periods, gives no option of a new value.
        let first_to_matter = |range: &RangeInclusive<u64>| match range.start() % blocks.period {
            rest if ranges[0].contains(&rest) => {
                Some(range.start() + (most - rest) + 1).filter(|next| range.contains(next))
            }
            _ => Some(*range.start()),
        };
        let blocks_upto = ranges.iter().find_map(first_to_matter).map_or(MAX_HEAP, |amount| amount - 1);
        Self { ranges: ranges.into(), blocks, blocks_upto }
    }

    pub fn all(&self) -> &[RangeInclusive<u64>] {
        &self.ranges
    }

    /// The ranges that start at or below `size`. The last may pass it.
    pub fn reached(&self, size: u64) -> &[RangeInclusive<u64>] {
        &self.ranges[..self.ranges.partition_point(|range| *range.start() <= size)]
    }

    /// The largest amount.
    fn reach(&self) -> u64 {
        *self.ranges[self.ranges.len() - 1].end()
    }

    pub fn values(&self, upto: u64, tables: &Tables) -> Result<RangeValues, Error> {
        if upto <= self.blocks_upto {
            let period = Period { period: self.blocks.period, preperiod: 0 };
            return Ok(RangeValues::Blocks(self.blocks, (self.blocks_upto == MAX_HEAP).then_some(period)));
        }
        let whole = tables.whole(RangeHeaps { ranges: self.clone(), heaps: rounded_up(upto) + 1 })?;
        tables.used(if whole.table.period.is_some() { Method::Period } else { Method::Table });
        Ok(RangeValues::Table(whole))
    }

    /// The values, with the period that heaps `0..=upto` alone prove and the largest value among them.
    pub fn survey(&self, upto: u64, tables: &Tables) -> Result<(RangeValues, Option<Period>, u64), Error> {
        let values = self.values(upto, tables)?;
        let needed = |proved: &Period| (proved.preperiod + proved.period).saturating_add(self.reach());
        let period = values.period().filter(|proved| needed(proved) <= upto + 1);
        let largest = match &values {
            RangeValues::Blocks(blocks, _) => blocks.value(upto.min(blocks.period - 1)),
            RangeValues::Table(whole) => {
                (0..=upto).zip(&whole.table.values).fold(0, |largest, (_, &value)| value.max(largest)).into()
            }
        };
        Ok((values, period, largest))
    }

    /// The period that these values prove: the nearest earlier place where the last `reach` of them occur.
    pub fn period_of(&self, values: &[u32]) -> Option<Period> {
        const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
        let reach = usize::try_from(self.reach()).ok()?;
        let tail = values.len().checked_sub(reach)?;
        let push = |hash: u64, value: u32| hash.wrapping_mul(BASE).wrapping_add(value.into());
        let (wanted, weight) = values[tail..]
            .iter()
            .rfold((0, 1), |(hash, weight), &value| (push(hash, value), push(weight, 0)));
        let mut hash = wanted;
        let start = (0..tail).rfind(|&start| {
            hash = push(hash, values[start]).wrapping_sub(weight.wrapping_mul(values[start + reach].into()));
            hash == wanted && values[start..].starts_with(&values[tail..])
        })?;
        let period = tail - start;
        let preperiod =
            (0..start).rfind(|&heap| values[heap] != values[heap + period]).map_or(0, |heap| heap + 1);
        Some(Period { period: period as u64, preperiod: preperiod as u64 })
    }

    /// Appends the values of a quarter as many heaps again, or fewer if they reach `upto`.
    ///
    /// A range's options are a window of earlier heaps that slides along, so for each heap one option comes
    /// and one goes.
    pub fn extend(&self, values: &mut Vec<u32>, upto: u64, meter: &Meter) -> Result<(), Error> {
        let start = values.len() as u64;
        let end = (start + (start / 4).max(1024)).min(upto + 1);
        u32::try_from(end).map_err(|_| super::too_large())?;
        meter.memory((end - start) * BYTES_PER_HEAP)?;
        values.try_reserve_exact((end - start) as usize).map_err(|_| super::too_large())?;
        if end - 1 <= self.blocks_upto {
            values.extend((start..end).map(|heap| self.blocks.value(heap) as u32));
            return meter.work((end - start) / 8);
        }

        meter.work(start / 8)?;
        let bound = values.iter().max().map_or(0, |&largest| u64::from(largest) + 1);
        if bound > start {
            return Err(Error::InvalidArgument("a saved value is larger than its heap".into()));
        }
        // How many options of the heap before have each value.
        let mut counts = vec![0u32; bound as usize];
        for range in self.reached(start.saturating_sub(1)) {
            for heap in (start - 1).saturating_sub(*range.end())..start - range.start() {
                counts[values[heap as usize] as usize] += 1;
            }
        }
        let mut missing: BTreeSet<u32> =
            (0..counts.len() as u32).filter(|&value| counts[value as usize] == 0).collect();
        for heap in start..end {
            let ranges = self.reached(heap);
            meter.work(1 + ranges.len() as u64)?;
            for range in ranges {
                let comes = values[(heap - range.start()) as usize];
                counts[comes as usize] += 1;
                if counts[comes as usize] == 1 {
                    missing.remove(&comes);
                }
                if let Some(goes) = heap.checked_sub(range.end() + 1).map(|gone| values[gone as usize]) {
                    counts[goes as usize] -= 1;
                    if counts[goes as usize] == 0 {
                        missing.insert(goes);
                    }
                }
            }
            if missing.is_empty() {
                missing.insert(counts.len() as u32);
                counts.push(0);
            }
            values.extend(missing.first());
        }
        Ok(())
    }
}

impl RangeValues {
    pub fn value(&self, heap: u64) -> u64 {
        let RangeTable { values, period } = match self {
            Self::Blocks(blocks, _) => return blocks.value(heap),
            Self::Table(whole) => &whole.table,
        };
        values[period.map_or(heap, |period| period.fold(heap)) as usize].into()
    }

    /// The period that is proved for every heap, if any.
    pub fn period(&self) -> Option<Period> {
        match self {
            Self::Blocks(_, period) => *period,
            Self::Table(whole) => whole.table.period,
        }
    }
}

/// The table of the first `heaps` heaps, or of fewer if those prove a period.
#[derive(PartialEq)]
pub(crate) struct RangeHeaps {
    ranges: Ranges,
    heaps: u64,
}

pub(crate) struct RangeTable {
    values: Vec<u32>,
    period: Option<Period>,
}

impl Blueprint for RangeHeaps {
    type Table = RangeTable;

    fn covers(&self, other: &Self) -> bool {
        self.heaps >= other.heaps && self.ranges == other.ranges
    }

    fn compute(&self, meter: &Meter) -> Result<RangeTable, Error> {
        let Self { ranges, heaps } = self;
        // No period shows before the largest amount, so a table that cannot get there is refused at once.
        let surely_needed = ranges.reach().min(*heaps);
        let heaps_using = |range: &RangeInclusive<u64>| {
            surely_needed.saturating_sub(ranges.blocks_upto.max(*range.start()) + 1)
        };
        meter.afford(ranges.all().iter().map(heaps_using).fold(0, u64::saturating_add))?;
        let bytes = surely_needed.saturating_mul(BYTES_PER_HEAP);
        meter.memory(bytes).map(|()| meter.release(bytes))?;

        let mut table = RangeTable { values: Vec::new(), period: None };
        while table.period.is_none() && (table.values.len() as u64) < *heaps {
            meter.note_progress(table.values.len() as u64, *heaps);
            ranges.extend(&mut table.values, heaps - 1, meter)?;
            table.period = ranges.period_of(&table.values);
        }
        Ok(table)
    }
}
