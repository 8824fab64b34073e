//! Games in which a move changes one heap, so that every heap is a game by itself.

use std::sync::Arc;

use super::abilities::Declared;
use super::move_rules::{largest, locate, moves_by_place, only_take, refusal, sort_and_drop_empty};
use super::{
    Flow, GrundyValues, HeapMoves, MoveRules, Moves, Parts, Rng, Sink, State, Tables, Valuation, define,
};
use crate::table::Table;
use crate::{Error, MAX_HEAP, Move, Take, heap_label};

/// One option of a lone heap: `count` objects go, and the rest may be split in two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HeapOption {
    pub count: u64,
    /// The smaller of the two heaps left, or 0 if the rest stays whole.
    pub split_off: u64,
}

impl HeapOption {
    pub fn take(count: u64) -> Self {
        Self { count, split_off: 0 }
    }

    pub fn split(split_off: u64) -> Self {
        Self { count: 0, split_off }
    }

    #[inline]
    fn on(self, heap: usize, size: u64) -> Move {
        let into = (self.split_off > 0).then(|| [self.split_off, size - self.count - self.split_off]);
        Take { heap, count: self.count, into }.into()
    }
}

/// The rules of one heap. [`define_heap_game`] makes a whole ruleset of them.
pub(crate) trait HeapGame: Clone + Send + Sync + 'static {
    fn option_count(&self, size: u64) -> u128;

    /// The options of a heap, numbered in order of how many objects they take.
    fn option(&self, size: u64, index: u128) -> HeapOption;

    /// Whether an option that fits the heap is legal.
    fn allows(&self, size: u64, option: HeapOption) -> bool;

    /// What may be done to a heap that has a move: "take 1 to 5".
    fn advice(&self, size: u64) -> String;

    /// A game that splits heaps must say so here.
    fn heap_moves(&self, size: u64) -> HeapMoves {
        HeapMoves { takes: self.option_count(size) > 0, ..HeapMoves::default() }
    }

    /// See [`MoveRules::summary`].
    fn summary(&self) -> Option<String> {
        None
    }

    /// See [`MoveRules::title`].
    fn title(&self, _heaps: &[u64]) -> Option<String> {
        None
    }

    /// See [`MoveRules::ends_empty`].
    fn ends_empty(&self) -> bool {
        false
    }
}

/// What a heap is worth where no formula says more.
pub(crate) const MEX_THEORY: &str = "Each heap plays like a Nim heap whose size is its Grundy value: the least \
                                     number that is not the value of a position one move away.";

/// The Grundy values of a heap game's single heaps.
pub(crate) trait HeapValues: HeapGame {
    fn valuation(&self) -> Valuation;

    /// Every option of a heap that has the value `target`.
    fn options_worth(&self, size: u64, target: u64, tables: &Tables, sink: Sink<HeapOption>) -> Flow;

    /// What a heap is worth, in words.
    fn theory(&self) -> &'static str {
        MEX_THEORY
    }
}

/// A [`HeapGame`] played on a list of heaps.
pub(crate) struct EachHeap<G>(G);

/// Starts the definition of a heap game, whose parts are its heaps.
pub(crate) fn define_heap_game<G: HeapGame>(game: G) -> Declared<EachHeap<G>> {
    define(EachHeap(game)).heap_parts()
}

impl<G: HeapValues> Declared<EachHeap<G>> {
    /// Declares the values of single heaps, which are both the game's values and its sequence.
    pub fn heap_values(mut self) -> Self {
        self.abilities.sequence = Some(self.game.0.valuation());
        self.values()
    }
}

impl<G: HeapGame> MoveRules for EachHeap<G> {
    fn moves(&self, state: &[u64], skip: u128) -> Moves {
        let (counter, game) = (self.0.clone(), self.0.clone());
        let heaps = State::from_slice(state).into_iter().enumerate();
        let counts = heaps.map(move |(heap, size)| ((heap, size), counter.option_count(size)));
        moves_by_place(counts, skip, move |(heap, size), index| game.option(size, index).on(heap, size))
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        let take = only_take(mv)?;
        let size = state[take.heap];
        let refused = || refusal(take, size, (self.0.option_count(size) > 0).then(|| self.0.advice(size)));
        let rest = size.checked_sub(take.count).ok_or_else(refused)?;
        let split_off = match take.into {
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
        if self.0.allows(size, HeapOption { count: take.count, split_off }) { Ok(()) } else { Err(refused()) }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        state.iter().any(|&size| self.0.option_count(size) > 0)
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        state.iter().map(|&size| self.0.option_count(size)).sum()
    }

    #[inline]
    fn random_move(&self, state: &[u64], index: u128, _: &mut Rng) -> Move {
        let (heap, index) = locate(state.iter().map(|&size| self.0.option_count(size)), index);
        self.0.option(state[heap], index).on(heap, state[heap])
    }

    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        let playable = state.iter().map(|&size| if self.0.option_count(size) > 0 { size } else { 0 });
        let (heap, size) = largest(playable)?;
        let last = self.0.option(size, self.0.option_count(size) - 1);
        let whole = HeapOption::take(last.count);
        Some(if self.0.allows(size, whole) { whole } else { last }.on(heap, size))
    }

    fn simplify(&self, state: &mut State) {
        sort_and_drop_empty(state);
    }

    fn heap_moves(&self, state: &[u64], heap: usize) -> HeapMoves {
        self.0.heap_moves(state[heap])
    }

    fn takes_inside(&self) -> bool {
        self.0.heap_moves(MAX_HEAP).takes_inside
    }

    fn summary(&self) -> Option<String> {
        self.0.summary()
    }

    fn title(&self, state: &[u64]) -> Option<String> {
        self.0.title(state)
    }

    fn ends_empty(&self) -> bool {
        self.0.ends_empty()
    }
}

/// The parts of a game in which a move changes one heap.
struct SeparateHeaps;

impl<G> Declared<G> {
    /// Declares that each heap is a part.
    pub fn heap_parts(mut self) -> Self {
        self.abilities.parts = Some(Arc::new(SeparateHeaps));
        self
    }
}

impl Parts for SeparateHeaps {
    fn parts(&self, state: &[u64]) -> Vec<State> {
        self.each_part(state).collect()
    }

    fn each_part<'a>(&self, state: &'a [u64]) -> Box<dyn Iterator<Item = State> + 'a> {
        Box::new(state.chunks(1).map(State::from_slice))
    }

    fn in_whole(&self, _: &[u64], heap: usize, mv: Move) -> Move {
        Move::split(heap, mv.takes()[0].count, mv.split_into())
    }
}

impl<G: HeapValues> GrundyValues for EachHeap<G> {
    fn nim_heaps(
        &self,
        state: &[u64],
        tables: &Tables,
        each: &mut dyn FnMut(usize, u64),
    ) -> Result<(), Error> {
        let heaps = state.iter().copied().enumerate();
        match self.0.valuation() {
            Valuation::Formula(value) => heaps.for_each(|(heap, size)| each(heap, value(size))),
            valuation => {
                let values = tables.lookup(&valuation, state.iter().copied().max().unwrap_or(0))?;
                heaps.for_each(|(heap, size)| each(heap, values.value(size)));
            }
        }
        Ok(())
    }

    fn moves_to(&self, state: &[u64], heap: usize, target: u64, tables: &Tables, sink: Sink) -> Flow {
        let size = state[heap];
        self.0.options_worth(size, target, tables, &mut |option| sink(option.on(heap, size)))
    }

    fn theory(&self) -> &'static str {
        self.0.theory()
    }
}

const LOOKUPS_PER_STEP: u64 = 16;

/// Gives each of `counts` that leaves a heap of `size` with the value `target`.
pub(crate) fn takes_to(
    table: &Table,
    (size, target): (u64, u64),
    counts: impl Iterator<Item = u64>,
    tables: &Tables,
    sink: Sink<HeapOption>,
) -> Flow {
    for (tried, count) in (1u64..).zip(counts) {
        tables.meter.work(u64::from(tried.is_multiple_of(LOOKUPS_PER_STEP)))?;
        if table.value(size - count) == target {
            sink(HeapOption::take(count))?;
        }
    }
    Ok(())
}

/// Gives the smaller heap, up to `most`, of each split of `rest` whose two values sum to `target`.
pub(crate) fn splits_to(
    table: &Table,
    (rest, target): (u64, u64),
    most: u64,
    tables: &Tables,
    sink: Sink<u64>,
) -> Flow {
    // Once both heaps are periodic, a whole period without a hit means that none will come.
    let give_up_after = |hit: u64| table.period().map_or(u64::MAX, |p| hit.max(p.preperiod) + p.period);
    let mut last = give_up_after(0);
    for smaller in 1..=most {
        if smaller > last {
            break;
        }
        tables.meter.work(u64::from(smaller.is_multiple_of(LOOKUPS_PER_STEP)))?;
        if table.value(smaller) ^ table.value(rest - smaller) == target {
            sink(smaller)?;
            last = give_up_after(smaller);
        }
    }
    Ok(())
}
