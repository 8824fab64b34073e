//! Games in which a move changes one heap, so that every heap is a game by itself.

use super::logic::{largest, locate, only_take, refusal};
use super::{Flow, Logic, Moves, Rng, Sink, Tables, Valuation};
use crate::table::Table;
use crate::{Ending, Error, Move, Take, heap_label};

/// A move on a lone heap: `count` objects go, and `part` of the rest, if not 0, is split off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cut {
    pub count: u64,
    /// The smaller part.
    pub part: u64,
}

impl Cut {
    pub fn take(count: u64) -> Self {
        Self { count, part: 0 }
    }

    #[inline]
    fn on(self, heap: usize, size: u64) -> Move {
        let into = (self.part > 0).then(|| [self.part, size - self.count - self.part]);
        Take { heap, count: self.count, into }.into()
    }
}

pub(super) type CutSink<'a> = &'a mut dyn FnMut(Cut) -> Flow;

/// The rules of one heap. [`Heaps`] makes a whole ruleset of them.
pub(super) trait HeapGame: Clone + Send + Sync + 'static {
    /// See [`Logic::is_tame`].
    const TAME: bool;

    fn cut_count(&self, size: u64) -> u128;

    /// The cuts of a heap, numbered in order of how many objects they take.
    fn cut(&self, size: u64, index: u128) -> Cut;

    /// Whether a cut that fits the heap is legal.
    fn allows(&self, size: u64, cut: Cut) -> bool;

    /// What may be done to a heap that has a move: "take 1 to 5".
    fn advice(&self, size: u64) -> String;

    fn valuation(&self) -> Valuation;

    /// Every cut that leaves the value `target`.
    fn cuts_to(&self, size: u64, target: u64, tables: &Tables, sink: CutSink) -> Flow;

    /// What a heap is worth, in words.
    fn theory(&self) -> &'static str {
        "Each heap plays like a Nim heap whose size is its Grundy value: the least number that is \
         not the value of a position one move away."
    }

    fn summary(&self) -> Option<String> {
        None
    }

    fn ends_empty(&self) -> bool {
        true
    }

    fn best_move(&self, _heaps: &[u64], _ending: Ending) -> Option<Move> {
        None
    }

    fn moves_to_end(&self, _heaps: &[u64], _ending: Ending) -> Option<u128> {
        None
    }
}

pub(super) struct Heaps<G>(pub G);

impl<G: HeapGame> Logic for Heaps<G> {
    fn moves(&self, state: &[u64]) -> Moves {
        let game = self.0.clone();
        Box::new(super::State::from_slice(state).into_iter().enumerate().flat_map(move |(heap, size)| {
            let game = game.clone();
            (0..game.cut_count(size)).map(move |index| game.cut(size, index).on(heap, size))
        }))
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        let take = only_take(mv)?;
        let size = state[take.heap];
        let refused = || refusal(take, size, (self.0.cut_count(size) > 0).then(|| self.0.advice(size)));
        let rest = size.checked_sub(take.count).ok_or_else(refused)?;
        let part = match take.into {
            None => 0,
            Some([left, right]) if left.min(right) > 0 && left.checked_add(right) == Some(rest) => {
                left.min(right)
            }
            Some([left, right]) => {
                return Err(format!(
                    "cannot split {} into {left} and {right}: both parts must hold something, \
                     and together the {rest} left after taking {}",
                    heap_label(take.heap),
                    take.count
                ));
            }
        };
        if self.0.allows(size, Cut { count: take.count, part }) { Ok(()) } else { Err(refused()) }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        state.iter().any(|&size| self.0.cut_count(size) > 0)
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        state.iter().map(|&size| self.0.cut_count(size)).sum()
    }

    #[inline]
    fn nth_move(&self, state: &[u64], index: u128, _: &mut Rng) -> Move {
        let (heap, index) = locate(state.iter().map(|&size| self.0.cut_count(size)), index);
        self.0.cut(state[heap], index).on(heap, state[heap])
    }

    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        let playable = state.iter().map(|&size| if self.0.cut_count(size) > 0 { size } else { 0 });
        let (heap, size) = largest(playable)?;
        let last = self.0.cut(size, self.0.cut_count(size) - 1);
        let whole = Cut::take(last.count);
        Some(if self.0.allows(size, whole) { whole } else { last }.on(heap, size))
    }

    fn valuation(&self) -> Option<Valuation> {
        Some(self.0.valuation())
    }

    fn terms(&self, state: &[u64], tables: &Tables, each: &mut dyn FnMut(usize, u64)) -> Result<bool, Error> {
        let heaps = state.iter().copied().enumerate();
        match self.0.valuation() {
            Valuation::Formula(value) => heaps.for_each(|(heap, size)| each(heap, value(size))),
            Valuation::Table(recurrence) => {
                let table = tables.cover(&recurrence, state.iter().copied().max().unwrap_or(0))?;
                heaps.for_each(|(heap, size)| each(heap, table.value(size)));
            }
        }
        Ok(true)
    }

    fn moves_to(&self, state: &[u64], heap: usize, target: u64, tables: &Tables, sink: Sink) -> Flow {
        let size = state[heap];
        self.0.cuts_to(size, target, tables, &mut |cut| sink(cut.on(heap, size)))
    }

    fn is_tame(&self) -> bool {
        G::TAME
    }

    fn best_move(&self, state: &[u64], ending: Ending) -> Option<Move> {
        self.0.best_move(state, ending)
    }

    fn moves_to_end(&self, state: &[u64], ending: Ending) -> Option<u128> {
        self.0.moves_to_end(state, ending)
    }

    fn theory(&self, _: &[u64], _: Ending) -> Option<String> {
        Some(self.0.theory().into())
    }

    fn summary(&self) -> Option<String> {
        self.0.summary()
    }

    fn ends_empty(&self) -> bool {
        self.0.ends_empty()
    }
}

const LOOKUPS_PER_STEP: u64 = 16;

/// Gives each of `counts` that leaves a heap of `size` with the value `target`.
pub(super) fn takes_to(
    table: &Table,
    (size, target): (u64, u64),
    counts: impl Iterator<Item = u64>,
    tables: &Tables,
    sink: CutSink,
) -> Flow {
    for (tried, count) in (1u64..).zip(counts) {
        tables.meter.work(u64::from(tried.is_multiple_of(LOOKUPS_PER_STEP)))?;
        if table.value(size - count) == target {
            sink(Cut::take(count))?;
        }
    }
    Ok(())
}

/// Gives each split of `rest` whose smaller part is at most `most` and whose values sum to `target`.
pub(super) fn splits_to(
    table: &Table,
    (rest, target): (u64, u64),
    most: u64,
    tables: &Tables,
    sink: &mut dyn FnMut(u64) -> Flow,
) -> Flow {
    // Once both parts are periodic, a whole period without a hit means that none will come.
    let give_up_after = |hit: u64| table.period().map_or(u64::MAX, |p| hit.max(p.preperiod) + p.period);
    let mut last = give_up_after(0);
    for part in 1..=most {
        if part > last {
            break;
        }
        tables.meter.work(u64::from(part.is_multiple_of(LOOKUPS_PER_STEP)))?;
        if table.value(part) ^ table.value(rest - part) == target {
            sink(part)?;
            last = give_up_after(part);
        }
    }
    Ok(())
}
