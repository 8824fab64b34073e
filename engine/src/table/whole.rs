//! Tables that are computed in one piece: those of two numbers, of ranges of amounts, and a ruleset's own.
//!
//! A [`Blueprint`] fixes a table's size from the question alone. A table that is kept remembers what it cost,
//! and every call is charged that, so keeping it changes no answer and no refusal.

use std::any::Any;
use std::sync::Arc;

use once_cell::race::OnceBox;

use crate::Error;
use crate::budget::Meter;
use crate::cache::{DEFAULT_LIMIT, evict, small_share};
use crate::lock::ForkSafeMutex;

/// Which table to compute: a game, and how far.
pub(crate) trait Blueprint: PartialEq + Send + Sync + 'static {
    type Table: Send + Sync;

    /// Whether this table has every value that `other` has.
    fn covers(&self, other: &Self) -> bool;

    /// Charges `meter` for the work and the memory, and gives back what the table does not hold.
    fn compute(&self, meter: &Meter) -> Result<Self::Table, Error>;
}

/// A table with its blueprint and its cost.
pub(crate) struct Whole<B: Blueprint> {
    pub blueprint: B,
    pub table: B::Table,
    steps: u64,
    bytes: u64,
    /// The most that it held while it was computed.
    peak_bytes: u64,
}

/// A [`Whole`] of any blueprint.
pub(crate) type AnyWhole = Arc<dyn Any + Send + Sync>;

/// The most tables kept, so that finding one stays quick.
const MAX_KEPT: usize = 128;

struct Kept {
    /// Each with its bytes. The one used least recently is first.
    tables: Vec<(AnyWhole, u64)>,
    limit: u64,
}

impl Default for Kept {
    fn default() -> Self {
        Self { tables: Vec::new(), limit: small_share(DEFAULT_LIMIT) }
    }
}

impl Kept {
    fn find<B: Blueprint>(&mut self, blueprint: &B) -> Option<Arc<Whole<B>>> {
        let is_it =
            |any: &AnyWhole| any.downcast_ref::<Whole<B>>().is_some_and(|it| it.blueprint == *blueprint);
        let index = self.tables.iter().rposition(|(any, _)| is_it(any))?;
        self.tables[index..].rotate_left(1);
        self.tables.last()?.0.clone().downcast().ok()
    }

    fn evict(&mut self) {
        evict(&mut self.tables, MAX_KEPT, self.limit, |&(_, bytes)| bytes);
    }
}

fn kept() -> &'static ForkSafeMutex<Kept> {
    static KEPT: OnceBox<ForkSafeMutex<Kept>> = OnceBox::new();
    KEPT.get_or_init(Box::default)
}

pub(super) fn set_cache_limit(bytes: u64) {
    let mut kept = kept().lock();
    kept.limit = small_share(bytes);
    kept.evict();
}

/// The table of `blueprint`, paid for.
pub(crate) fn obtain<B: Blueprint>(blueprint: B, meter: &Meter) -> Result<Arc<Whole<B>>, Error> {
    let found = kept().lock().find(&blueprint);
    // One that the budget cannot pay for is computed again, so that it fails where it would have.
    if let Some(whole) = found
        && meter.afford(whole.steps).is_ok()
        && meter.memory(whole.peak_bytes).is_ok()
    {
        meter.release(whole.peak_bytes - whole.bytes);
        return meter.inherit(whole.steps, 0).map(|()| whole);
    }
    let before = (meter.work_done(), meter.memory_held());
    let (table, peak_bytes) = meter.with_peak(|| blueprint.compute(meter));
    let (steps, bytes) = (meter.work_done() - before.0, meter.memory_held() - before.1);
    let whole = Arc::new(Whole { blueprint, table: table?, steps, bytes, peak_bytes });
    let mut kept = kept().lock();
    if bytes <= kept.limit && kept.find(&whole.blueprint).is_none() {
        kept.tables.push((whole.clone(), bytes));
        kept.evict();
    }
    Ok(whole)
}

/// A size at most an eighth above `size`, so that nearby questions share a table.
pub(crate) fn rounded_up(size: u64) -> u64 {
    size | ((1 << size.max(8).ilog2().saturating_sub(3)) - 1)
}
