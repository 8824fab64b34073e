//! The quotients that are kept between calls, within a bound on their memory.

use std::sync::atomic::{AtomicU64, Ordering};

use super::growth::Reached;
use super::{Goal, Growth};
use crate::budget::Meter;
use crate::cache::evict;
use crate::lock::ForkSafeMutex;

/// The most games kept, so that finding one stays quick.
const MAX_KEPT: usize = 128;

/// A call that needs more than is kept takes that game's growth out, so nothing is locked while it grows.
pub(crate) struct Cache {
    /// The one used least recently is first.
    kept: ForkSafeMutex<Vec<Growth>>,
    limit: AtomicU64,
}

impl Cache {
    pub fn new(limit: u64) -> Self {
        Self { kept: ForkSafeMutex::default(), limit: limit.into() }
    }

    pub fn set_limit(&self, limit: u64) {
        self.limit.store(limit, Ordering::Relaxed);
        self.evict(&mut self.kept.lock());
    }

    /// Gets as near to `goal` as the unused `meter` allows. `unkept` holds what is too large to keep here, for a
    /// caller that may ask again.
    pub fn reach(
        &self,
        goal: Goal,
        meter: &Meter,
        unkept: &mut Vec<Growth>,
        shows_progress: bool,
    ) -> Reached {
        let mut growth = match unkept.iter().position(|growth| growth.is_for(goal)) {
            Some(index) => unkept.swap_remove(index),
            None => {
                let mut kept = self.kept.lock();
                match kept.iter().rposition(|growth| growth.is_for(goal)) {
                    Some(index) if let Some(reached) = kept[index].known(goal.upto, meter.budget()) => {
                        kept[index..].rotate_left(1);
                        return reached;
                    }
                    Some(index) => kept.remove(index),
                    None => Growth::new(goal),
                }
            }
        };
        let known = growth.known(goal.upto, meter.budget());
        let reached = known.unwrap_or_else(|| growth.grow(goal.upto, meter, shows_progress));
        if growth.bytes() > self.limit.load(Ordering::Relaxed) {
            unkept.push(growth);
            return reached;
        }
        // Another thread may have grown the same meanwhile.
        let mut kept = self.kept.lock();
        kept.retain(|other| !other.is_for(goal) || other.heaps_proved() > growth.heaps_proved());
        if !kept.iter().any(|other| other.is_for(goal)) {
            kept.push(growth);
            self.evict(&mut kept);
        }
        reached
    }

    fn evict(&self, kept: &mut Vec<Growth>) {
        evict(kept, MAX_KEPT, self.limit.load(Ordering::Relaxed), Growth::bytes);
    }

    #[cfg(test)]
    pub fn bytes(&self) -> u64 {
        self.kept.lock().iter().map(Growth::bytes).sum()
    }
}
