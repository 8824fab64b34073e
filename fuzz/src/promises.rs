//! What every target holds the product to: budgets bound the work and the memory, and a refusal says why.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    ops::ControlFlow,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use nimatron::{Budget, Error};

pub const WORK: u64 = 1 << 14;
pub const MEMORY: u64 = 1 << 20;
/// The most cells that shorthand such as `cram 4x5` may stand for.
pub const CELLS: usize = 400;

/// Beside the budget's memory, a call holds its position, a list of moves, and fixed tables.
const MOST_HELD: u64 = 4 * MEMORY + (12 << 20);
/// Formulas get about four million steps free, and the monitor is called once in 2^15.
const MOST_POLLS: u64 = (8 * WORK + (1 << 22)) >> 15;

static HELD: AtomicU64 = AtomicU64::new(0);
static PEAK: AtomicU64 = AtomicU64::new(0);
static POLLS: AtomicU64 = AtomicU64::new(0);

struct Counting;

// SAFETY: every request is passed to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let size = layout.size() as u64;
        PEAK.fetch_max(HELD.fetch_add(size, Relaxed) + size, Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size() as u64, Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Runs a call that must hold little memory, on any thread.
#[track_caller]
pub fn in_little_memory<T>(call: impl FnOnce() -> T) -> T {
    // Nothing is kept from one input to the next, so that a fault shows again on its input alone.
    nimatron::set_cache_limit(0);
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    let result = call();
    let held = PEAK.load(Relaxed) - before;
    assert!(held <= MOST_HELD, "a call held {held} bytes");
    result
}

/// The answer to a question that makes sense, unless it is past a small budget.
#[track_caller]
pub fn within_budget<T>(question: impl FnOnce(&Budget) -> Result<T, Error>) -> Option<T> {
    let budget = Budget::default().with_work(WORK).with_memory(MEMORY).with_monitor(|_| {
        POLLS.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    });
    POLLS.store(0, Relaxed);
    let answer = in_little_memory(|| question(&budget));
    let polls = POLLS.load(Relaxed);
    assert!(polls <= MOST_POLLS, "the monitor was called {polls} times");
    match answer {
        Ok(answer) => Some(answer),
        Err(Error::BudgetExceeded { .. }) => None,
        Err(error) => panic!("a fair question was refused: {error:?}"),
    }
}

/// A refusal is one short line, whatever it quotes.
#[track_caller]
pub fn assert_is_a_sentence(message: &str) {
    assert!((5..=1100).contains(&message.len()) && !message.contains(char::is_control), "{message:?}");
}
