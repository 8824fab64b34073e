//! Subtraction games: take one of a set of amounts from one heap. The 21 game is one.
//!
//! The values are eventually periodic. Ferguson: every heap of value 0 that has a move has one to
//! value 1, so the misère Nim rule holds on the heaps' values.

use std::sync::Arc;

use super::heap_game::{Cut, CutSink, HeapGame, Heaps, takes_to};
use super::{Build, Built, Flow, Layout, Ruleset, Tables, Valuation};
use crate::MAX_HEAP;
use crate::error::listed;
use crate::table::Recurrence;

pub(super) static RULESET: Ruleset = Ruleset {
    name: "subtraction",
    syntax: "subtraction(AMOUNTS) HEAPS",
    summary: "takes one of the listed amounts from one heap",
    example: "subtraction(1,2,3) 21",
    layout: Layout::Heaps,
    build: Build::Amounts(build),
};

pub(crate) const MAX_AMOUNTS: usize = 10_000;

fn build(amounts: &mut Vec<u64>) -> Built {
    amounts.sort_unstable();
    amounts.dedup();
    if !(1..=MAX_AMOUNTS).contains(&amounts.len()) {
        return Err(format!("a subtraction game lists 1 to {MAX_AMOUNTS} amounts"));
    }
    match amounts.iter().find(|amount| !(1..=MAX_HEAP).contains(amount)) {
        Some(amount) => Err(format!("an amount to subtract is 1 to {MAX_HEAP}, not {amount}")),
        None => Ok(Box::new(Heaps(Subtraction(amounts.as_slice().into())))),
    }
}

#[derive(Clone)]
struct Subtraction(Arc<[u64]>);

impl Subtraction {
    fn fitting(&self, size: u64) -> &[u64] {
        &self.0[..self.0.partition_point(|&amount| amount <= size)]
    }
}

fn one_of(amounts: &[u64]) -> String {
    match amounts {
        [first, _, _, _, .., last] if last - first + 1 == amounts.len() as u64 => {
            format!("{first} to {last}")
        }
        [first, .., last] if amounts.len() > 10 => format!("a listed amount from {first} to {last}"),
        _ => listed(amounts, "or"),
    }
}

impl HeapGame for Subtraction {
    const TAME: bool = true;

    fn cut_count(&self, size: u64) -> u128 {
        self.fitting(size).len() as u128
    }

    fn cut(&self, _: u64, index: u128) -> Cut {
        Cut::take(self.0[index as usize])
    }

    fn allows(&self, _: u64, cut: Cut) -> bool {
        cut.part == 0 && self.0.binary_search(&cut.count).is_ok()
    }

    fn advice(&self, size: u64) -> String {
        format!("take {}", one_of(self.fitting(size)))
    }

    fn valuation(&self) -> Valuation {
        Valuation::Table(Recurrence::Subtraction(self.0.clone()))
    }

    fn cuts_to(&self, size: u64, target: u64, tables: &Tables, sink: CutSink) -> Flow {
        let table = tables.cover(&Recurrence::Subtraction(self.0.clone()), size)?;
        takes_to(&table, (size, target), self.fitting(size).iter().copied(), tables, sink)
    }

    fn summary(&self) -> Option<String> {
        Some(format!("takes {} from one heap", one_of(&self.0)))
    }

    fn ends_empty(&self) -> bool {
        self.0[0] == 1
    }
}
