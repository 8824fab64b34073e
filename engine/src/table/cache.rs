//! The tables that the whole process shares, within a bound on their memory.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use super::Recurrence;
use super::growth::Growth;
use super::simd::Isa;

pub static CACHE: LazyLock<Cache> = LazyLock::new(|| Cache::new(256 << 20, Isa::detect()));

/// Bounds the memory in which tables of Grundy values are kept between calls. The default is 256
/// MiB, and 0 keeps none. The tables used least recently go first.
///
/// The cache changes how soon a call ends, and never how.
pub fn set_cache_limit(bytes: u64) {
    CACHE.set_limit(usize::try_from(bytes).unwrap_or(usize::MAX));
}

/// One game's table. Its users take turns, a chunk of growth at a time.
pub struct Shared {
    /// Held while waiting for `growth`, so that whoever has just had a turn queues behind.
    turnstile: Mutex<()>,
    growth: Mutex<Option<Growth>>,
    recurrence: Recurrence,
    isa: Isa,
}

impl Shared {
    pub fn take_turn<T>(&self, turn: impl FnOnce(&mut Growth) -> T) -> T {
        let queued = lock(&self.turnstile);
        let mut slot = lock(&self.growth);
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
    index: Mutex<Index>,
}

struct Index {
    entries: HashMap<Recurrence, Entry>,
    bytes: usize,
    limit: usize,
    clock: u64,
}

struct Entry {
    table: Arc<Shared>,
    bytes: usize,
    used_at: u64,
}

impl Cache {
    pub fn new(limit: usize, isa: Isa) -> Self {
        Self { isa, index: Mutex::new(Index { entries: HashMap::new(), bytes: 0, limit, clock: 0 }) }
    }

    pub fn set_limit(&self, limit: usize) {
        let mut index = lock(&self.index);
        index.limit = limit;
        index.evict();
    }

    /// The game's table, which stays usable even if it is evicted.
    pub fn table(&self, recurrence: &Recurrence) -> Arc<Shared> {
        let index = &mut *lock(&self.index);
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
        let index = &mut *lock(&self.index);
        let entry = index.entries.get_mut(&table.recurrence);
        let Some(entry) = entry.filter(|entry| Arc::ptr_eq(&entry.table, table)) else { return };
        let bytes = bytes + size_of::<Shared>() + table.recurrence.bytes();
        index.bytes = index.bytes - entry.bytes + bytes;
        entry.bytes = bytes;
        if bytes > index.limit {
            index.entries.remove(&table.recurrence);
            index.bytes -= bytes;
        }
        index.evict();
    }

    #[cfg(test)]
    pub fn holds(&self, recurrence: &Recurrence) -> bool {
        lock(&self.index).entries.contains_key(recurrence)
    }
}

impl Index {
    /// Frees an eighth more than it must, so that sorting is rare.
    fn evict(&mut self) {
        if self.bytes <= self.limit {
            return;
        }
        let mut ages: Vec<_> = self.entries.values().map(|entry| (entry.used_at, entry.bytes)).collect();
        ages.sort_unstable();
        let mut cutoff = 0;
        for &(used_at, bytes) in &ages {
            let newest = used_at == ages[ages.len() - 1].0;
            if self.bytes <= self.limit - if newest { 0 } else { self.limit / 8 } {
                break;
            }
            self.bytes -= bytes;
            cutoff = used_at;
        }
        self.entries.retain(|_, entry| entry.used_at > cutoff);
    }
}

/// Nothing here is left half changed by a panic, so poisoning is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
