//! Take up to half of one heap, or a last lone object.
//!
//! From 3 on, an even heap 2n is worth n and an odd heap 2n+1 is worth the same as n. Every heap
//! of value 0 but the empty one can move to value 1, so the misère Nim rule holds on the values.

use super::heap_game::{Cut, CutSink, HeapGame, Heaps};
use super::logic::take_up_to;
use super::{Build, Flow, Layout, Ruleset, Tables, Valuation};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "half",
    syntax: "half HEAPS",
    summary: "takes up to half of one heap, or a heap's last object",
    example: "half 12",
    layout: Layout::Heaps,
    build: Build::Plain(|| Box::new(Heaps(Half))),
};

#[derive(Clone)]
struct Half;

fn most(size: u64) -> u64 {
    if size == 1 { 1 } else { size / 2 }
}

fn value(size: u64) -> u64 {
    match size >> size.trailing_ones() {
        0 => u64::from(size > 0),
        2 => 0,
        even => even / 2,
    }
}

impl HeapGame for Half {
    const TAME: bool = true;

    fn cut_count(&self, size: u64) -> u128 {
        most(size).into()
    }

    fn cut(&self, _: u64, index: u128) -> Cut {
        Cut::take(index as u64 + 1)
    }

    fn allows(&self, size: u64, cut: Cut) -> bool {
        cut.part == 0 && (1..=most(size)).contains(&cut.count)
    }

    fn advice(&self, size: u64) -> String {
        take_up_to(most(size))
    }

    fn valuation(&self) -> Valuation {
        Valuation::Formula(value)
    }

    fn cuts_to(&self, size: u64, target: u64, _: &Tables, sink: CutSink) -> Flow {
        let first = match target {
            0 if size == 1 => 0,
            0 => 2,
            1 => 1,
            _ => target.saturating_mul(2),
        };
        let same_value = std::iter::successors(Some(first), |left| left.checked_mul(2)?.checked_add(1));
        match same_value.take_while(|&left| left < size).last() {
            Some(left) if size - left <= most(size) => sink(Cut::take(size - left)),
            _ => Ok(()),
        }
    }

    fn theory(&self) -> &'static str {
        "Heaps of 0, 1 and 2 are worth 0, 1 and 0. From there on, an even heap is worth half its \
         size, and an odd heap 2n + 1 is worth the same as a heap of n."
    }
}
