//! Lasker's Nim: make a Nim move, or split one heap in two.
//!
//! A heap is worth its size, except that 4k+3 and 4k+4 swap values. Only heaps 0 and 1 are worth
//! less than 2, and every other heap can move to both, so the misère Nim rule holds on the values.

use super::heap_game::{Cut, CutSink, HeapGame, Heaps};
use super::logic::take_up_to;
use super::{Build, Flow, Layout, Ruleset, Tables, Valuation};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "lasker",
    syntax: "lasker HEAPS",
    summary: "takes any number from one heap, or splits one heap in two",
    example: "lasker 2 5 7",
    layout: Layout::Heaps,
    build: Build::Plain(|| Box::new(Heaps(Lasker))),
};

#[derive(Clone)]
struct Lasker;

/// What turns a nonzero size into its value, and a value back into its size.
fn offset(n: u64) -> i64 {
    [-1, 0, 0, 1][(n % 4) as usize]
}

fn value(size: u64) -> u64 {
    size.saturating_add_signed(offset(size))
}

/// Gives each split of `size` into parts whose values a <= b have the XOR `target`.
///
/// The two low bits of a fix those of b, and so both offsets and a + b. Then a + b and a ^ b fix
/// a & b, and what is left to choose is which of the target's higher bits go to a.
fn splits_to(size: u64, target: u64, sink: CutSink) -> Flow {
    let free = target & !3;
    for low in 0..4 {
        let sum = i128::from(size) - i128::from(offset(low) + offset(low ^ target));
        let Ok(shared) = u64::try_from((sum - i128::from(target)) / 2) else { continue };
        let mut chosen = 0;
        loop {
            let a = (shared & !3) | chosen | low;
            let b = a ^ target;
            if a > b || i128::from(a) + i128::from(b) != sum {
                break;
            }
            if a > 0 {
                sink(Cut { count: 0, part: value(a).min(value(b)) })?;
            }
            chosen = chosen.wrapping_sub(free) & free;
            if chosen == 0 {
                break;
            }
        }
    }
    Ok(())
}

impl HeapGame for Lasker {
    const TAME: bool = true;

    fn cut_count(&self, size: u64) -> u128 {
        (size / 2 + size).into()
    }

    fn cut(&self, size: u64, index: u128) -> Cut {
        match index as u64 + 1 {
            part if part <= size / 2 => Cut { count: 0, part },
            place => Cut::take(place - size / 2),
        }
    }

    fn allows(&self, _: u64, cut: Cut) -> bool {
        (cut.count == 0) != (cut.part == 0)
    }

    fn advice(&self, size: u64) -> String {
        take_up_to(size) + if size > 1 { ", or take nothing and split it" } else { "" }
    }

    fn valuation(&self) -> Valuation {
        Valuation::Formula(value)
    }

    fn cuts_to(&self, size: u64, target: u64, _: &Tables, sink: CutSink) -> Flow {
        if value(target) < size {
            sink(Cut::take(size - value(target)))?;
        }
        splits_to(size, target, sink)
    }

    fn theory(&self) -> &'static str {
        "In Lasker's Nim a heap is worth its size, except that 3 and 4 swap values, as do 7 and 8, \
         11 and 12, and so on."
    }
}
