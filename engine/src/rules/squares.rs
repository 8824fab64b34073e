//! Subtract a square: take a square number from one heap.
//!
//! No formula or period is known. It is a subtraction game, so Ferguson's misère rule holds.

use super::heap_game::{Cut, CutSink, HeapGame, Heaps, takes_to};
use super::{Build, Flow, Layout, Ruleset, Tables, Valuation};
use crate::table::Recurrence;

pub(super) static RULESET: Ruleset = Ruleset {
    name: "squares",
    syntax: "squares HEAPS",
    summary: "takes a square number from one heap",
    example: "squares 19",
    layout: Layout::Heaps,
    build: Build::Plain(|| Box::new(Heaps(Squares))),
};

#[derive(Clone)]
struct Squares;

impl HeapGame for Squares {
    const TAME: bool = true;

    fn cut_count(&self, size: u64) -> u128 {
        size.isqrt().into()
    }

    fn cut(&self, _: u64, index: u128) -> Cut {
        Cut::take((index as u64 + 1).pow(2))
    }

    fn allows(&self, _: u64, cut: Cut) -> bool {
        cut.part == 0 && cut.count > 0 && cut.count.isqrt().pow(2) == cut.count
    }

    fn advice(&self, size: u64) -> String {
        match size.isqrt() {
            1 => "take 1".into(),
            root => format!("take a square number from 1 to {}", root * root),
        }
    }

    fn valuation(&self) -> Valuation {
        Valuation::Table(Recurrence::Squares)
    }

    fn cuts_to(&self, size: u64, target: u64, tables: &Tables, sink: CutSink) -> Flow {
        let table = tables.cover(&Recurrence::Squares, size)?;
        takes_to(&table, (size, target), (1..=size.isqrt()).map(|root| root * root), tables, sink)
    }
}
