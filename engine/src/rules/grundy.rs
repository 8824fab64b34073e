//! Grundy's game: split one heap into two unequal heaps.
//!
//! No period is known, and the Guy-Smith theorem does not cover it, so values come from a table.

use super::heap_game::{Cut, CutSink, HeapGame, Heaps, splits_to};
use super::{Build, Flow, Layout, Ruleset, Tables, Valuation};
use crate::table::Recurrence;

pub(super) static RULESET: Ruleset = Ruleset {
    name: "grundy",
    syntax: "grundy HEAPS",
    summary: "splits one heap into two unequal heaps",
    example: "grundy 13",
    layout: Layout::Heaps,
    build: Build::Plain(|| Box::new(Heaps(Grundy))),
};

#[derive(Clone)]
struct Grundy;

fn splits(size: u64) -> u64 {
    size.saturating_sub(1) / 2
}

impl HeapGame for Grundy {
    const TAME: bool = false;

    fn cut_count(&self, size: u64) -> u128 {
        splits(size).into()
    }

    fn cut(&self, _: u64, index: u128) -> Cut {
        Cut { count: 0, part: index as u64 + 1 }
    }

    fn allows(&self, size: u64, cut: Cut) -> bool {
        cut.count == 0 && (1..=splits(size)).contains(&cut.part)
    }

    fn advice(&self, size: u64) -> String {
        format!("take nothing and split it into unequal heaps, such as 1 and {}", size - 1)
    }

    fn valuation(&self) -> Valuation {
        Valuation::Table(Recurrence::Grundy)
    }

    fn cuts_to(&self, size: u64, target: u64, tables: &Tables, sink: CutSink) -> Flow {
        let table = tables.cover(&Recurrence::Grundy, size)?;
        splits_to(&table, (size, target), splits(size), tables, &mut |part| sink(Cut { count: 0, part }))
    }

    fn ends_empty(&self) -> bool {
        false
    }
}
