//! What has been solved, kept between questions.
//!
//! The [`Analyser`] keeps searches and misère quotients, as `table` keeps Grundy tables. A [`Query`] is one call's use of them.
//!
//! # Why what is kept never changes an answer
//!
//! A question that takes up a kept search is first charged all that the search has ever cost. That is at
//! least what its own share would have cost from nothing, since the states that a question needs do not
//! depend on what is known. So if the question still fits its budget, it would have fitted from nothing. If
//! it does not, that proves nothing, and it is asked again from nothing.
//!
//! # Why threads never change an answer
//!
//! Threads together solve every state that one would, and are charged for all that they solve. So the same
//! holds: a question that fits would have fitted on one thread, and one that does not is asked again on one.

mod exhaust;
mod genus;
mod misere;
mod packed;
mod query;
mod tabled;
#[cfg(test)]
mod tests;
mod verdict;
mod winning_moves;

use std::sync::atomic::{AtomicU64, Ordering};

use once_cell::race::OnceBox;
pub(crate) use query::Query;
pub(crate) use verdict::{Basis, NimHeap, Verdict, large_heaps, nim_sum};

use crate::cache::{DEFAULT_LIMIT, evict, small_share};
use crate::lock::ForkSafeMutex;
use crate::misere::Cache;
use crate::search::{Part, Search};
use crate::{Budget, Rules};

/// The analyser that every call in the process shares.
#[inline]
fn shared() -> &'static Analyser {
    static SHARED: OnceBox<Analyser> = OnceBox::new();
    SHARED.get_or_init(|| Box::new(Analyser::new(DEFAULT_LIMIT)))
}

/// The quotients that every call in the process shares.
pub(crate) fn quotients() -> &'static Cache {
    &shared().quotients
}

/// Bounds the memory in which tables of Grundy values are kept between calls, and apart from it the memory
/// in which searches are. The default is 256 MiB for each, and 0 keeps none. Tables of two numbers and of
/// ranges of amounts may hold a quarter as much again, and so may misère quotients. What was used least recently goes first.
///
/// What is kept changes how soon a call ends, and never how.
pub fn set_cache_limit(bytes: u64) {
    crate::table::set_cache_limit(bytes);
    shared().set_limit(bytes);
}

/// The most searches kept, so that finding one stays quick.
const MAX_KEPT: usize = 256;

/// What a search is for. Searches with different purposes share no answers, so each is kept and paid apart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Normal,
    Misere,
    /// Visiting every misère sum that play can reach.
    Exhaust,
    Genus,
    /// Looking for one sum that is not tame.
    Tameness,
}

/// A search, with an upper bound on what it has cost.
struct Kept {
    purpose: Purpose,
    rules: Vec<Rules>,
    search: Search<Part>,
    /// Takes the place of `search` for a compact game.
    compact: Option<packed::Framed>,
    work: u64,
    bytes: u64,
}

impl Kept {
    fn new(purpose: Purpose, rules: Vec<Rules>) -> Self {
        Self { purpose, rules, search: Search::default(), compact: None, work: 0, bytes: 0 }
    }

    /// What keeping it costs. It may be the last to hold the table of a user's game.
    fn bytes_with_rules(&self) -> u64 {
        self.bytes + self.rules.iter().map(Rules::bytes).sum::<u64>()
    }

    fn is_for(&self, purpose: Purpose, rules: &[Rules]) -> bool {
        self.purpose == purpose && self.rules == rules && self.compact.is_none()
    }
}

/// Keeps searches within a bound on their memory. A call borrows one whole, so none is locked while it
/// grows, and a second thread that asks the same meanwhile searches by itself.
pub(crate) struct Analyser {
    /// The one used least recently is first.
    kept: ForkSafeMutex<Vec<Kept>>,
    limit: AtomicU64,
    quotients: Cache,
}

impl Analyser {
    pub fn new(limit: u64) -> Self {
        Self {
            kept: ForkSafeMutex::default(),
            limit: limit.into(),
            quotients: Cache::new(small_share(limit)),
        }
    }

    fn set_limit(&self, limit: u64) {
        self.limit.store(limit, Ordering::Relaxed);
        self.quotients.set_limit(small_share(limit));
        self.evict();
    }

    /// The fullest search of those `wanted` that `budget` could have paid for.
    fn borrow(&self, wanted: impl Fn(&Kept) -> bool, budget: &Budget) -> Option<Kept> {
        let mut kept = self.kept.lock();
        let suits = |&index: &usize| {
            let Kept { work, bytes, .. } = kept[index];
            wanted(&kept[index]) && work <= budget.work() && bytes <= budget.memory()
        };
        let fullest = (0..kept.len()).filter(suits).max_by_key(|&index| kept[index].work)?;
        Some(kept.remove(fullest))
    }

    fn give_back(&self, search: Kept) {
        if search.bytes > 0 && search.bytes_with_rules() <= self.limit.load(Ordering::Relaxed) {
            self.kept.lock().push(search);
            self.evict();
        }
    }

    fn evict(&self) {
        let limit = self.limit.load(Ordering::Relaxed);
        let evicted = evict(&mut self.kept.lock(), MAX_KEPT, limit, Kept::bytes_with_rules);
        // Freeing a large search is slow, so it waits until the lock has gone.
        drop(evicted);
    }
}
