//! The tables that the whole process shares, within a bound on their memory.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceBox;

use super::Recurrence;
use super::growth::Growth;
use super::simd::Isa;
use crate::cache::DEFAULT_LIMIT;
use crate::lock::ForkSafeMutex;

/// The cache of the whole process.
pub fn global() -> &'static Cache {
    static CACHE: OnceBox<Cache> = OnceBox::new();
    CACHE.get_or_init(|| Box::new(Cache::new(DEFAULT_LIMIT as usize, Isa::detect())))
}

pub fn set_cache_limit(bytes: u64) {
    global().set_limit(usize::try_from(bytes).unwrap_or(usize::MAX));
}

/// One game's table. Its users take turns, a chunk of growth at a time.
pub struct Shared {
    /// Held while waiting for `growth`, so that whoever has just had a turn queues behind.
    turnstile: ForkSafeMutex<()>,
    growth: ForkSafeMutex<Option<Growth>>,
    recurrence: Recurrence,
    isa: Isa,
}

impl Shared {
    pub fn take_turn<T>(&self, turn: impl FnOnce(&mut Growth) -> T) -> T {
        let queued = self.turnstile.lock();
        let mut slot = self.growth.lock();
        drop(queued);
        // Taken out for the turn, so that a panic cannot leave half a chunk behind.
        let mut growth = slot.take().unwrap_or_else(|| Growth::new(&self.recurrence, self.isa));
        let result = turn(&mut growth);
        *slot = Some(growth);
        result
    }
}

pub struct Cache {
    isa: Isa,
    limit: AtomicUsize,
    index: ForkSafeMutex<Index>,
}

#[derive(Default)]
struct Index {
    entries: HashMap<Recurrence, Entry>,
    bytes: usize,
    clock: u64,
}

struct Entry {
    table: Arc<Shared>,
    bytes: usize,
    used_at: u64,
}

impl Cache {
    pub fn new(limit: usize, isa: Isa) -> Self {
        Self { isa, limit: limit.into(), index: ForkSafeMutex::default() }
    }

    pub fn set_limit(&self, limit: usize) {
        self.limit.store(limit, Ordering::Relaxed);
        self.index.lock().evict(limit);
    }

    /// The game's table, which stays usable even if it is evicted.
    pub fn table(&self, recurrence: &Recurrence) -> Arc<Shared> {
        let index = &mut *self.index.lock();
        index.clock += 1;
        let entry = index.entries.entry(recurrence.clone()).or_insert_with(|| {
            let (turnstile, growth) = Default::default();
            let table = Shared { turnstile, growth, recurrence: recurrence.clone(), isa: self.isa };
            Entry { table: Arc::new(table), bytes: 0, used_at: 0 }
        });
        entry.used_at = index.clock;
        entry.table.clone()
    }

    /// Records what a table holds after a call, and makes room for it.
    pub fn account(&self, table: &Arc<Shared>, bytes: usize) {
        let index = &mut *self.index.lock();
        let entry = index.entries.get_mut(&table.recurrence);
        let Some(entry) = entry.filter(|entry| Arc::ptr_eq(&entry.table, table)) else { return };
        let bytes = bytes + size_of::<Shared>() + table.recurrence.bytes();
        index.bytes = index.bytes - entry.bytes + bytes;
        entry.bytes = bytes;
        let limit = self.limit.load(Ordering::Relaxed);
        if bytes > limit {
            index.entries.remove(&table.recurrence);
            index.bytes -= bytes;
        }
        index.evict(limit);
    }

    #[cfg(test)]
    pub fn holds(&self, recurrence: &Recurrence) -> bool {
        self.index.lock().entries.contains_key(recurrence)
    }
}

impl Index {
    /// Frees an eighth more than it must, so that sorting is rare.
    fn evict(&mut self, limit: usize) {
        if self.bytes <= limit {
            return;
        }
        let mut ages: Vec<_> = self.entries.values().map(|entry| (entry.used_at, entry.bytes)).collect();
        ages.sort_unstable();
        let mut cutoff = 0;
        for &(used_at, bytes) in &ages {
            let newest = used_at == ages[ages.len() - 1].0;
            if self.bytes <= limit - if newest { 0 } else { limit / 8 } {
                break;
            }
            self.bytes -= bytes;
            cutoff = used_at;
        }
        self.entries.retain(|_, entry| entry.used_at > cutoff);
    }
}
