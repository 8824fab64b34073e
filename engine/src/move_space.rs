//! Every move that can arise in a game, as a learner with a fixed set of actions needs.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::budget::Meter;
use crate::rules::State;
use crate::{Budget, Component, Error, Move, Take};

/// Bounds on all that play can reach from one component.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct MoveSpace {
    /// Every move that is legal somewhere, and perhaps some more. Moves in one heap come first, by count and
    /// then by heap, which gives Nim the action numbers of OpenSpiel.
    pub moves: Vec<Move>,
    /// The most numbers in a [state](Component::state).
    pub width: usize,
    /// The largest of those numbers.
    pub largest: u64,
}

impl Component {
    /// The moves and states that play can reach. Each move that is looked at is a step of the budget.
    ///
    /// # Errors
    /// The budget's errors.
    #[doc(hidden)]
    pub fn move_space(&self, budget: &Budget) -> Result<MoveSpace, Error> {
        let meter = &Meter::new(budget);
        if !self.moves().gains_moves() {
            return self.at_the_start(meter);
        }
        let parts = self.abilities().parts.as_ref().filter(|_| !self.heaps().is_empty());
        let by_heap = parts.is_some_and(|parts| parts.each_part(self.heaps()).all(|part| part.len() == 1));
        let mut space = if by_heap { self.heap_by_heap(meter)? } else { self.state_by_state(meter)? };
        let by_count = |take: &Take| (take.count, take.heap);
        space.moves.sort_unstable_by(|a, b| {
            let takes = || a.takes().iter().map(by_count).cmp(b.takes().iter().map(by_count));
            a.takes()
                .len()
                .cmp(&b.takes().len())
                .then_with(takes)
                .then_with(|| a.split_into().cmp(b.split_into()))
                .then_with(|| a.cmp(b))
        });
        Ok(space)
    }

    fn at_the_start(&self, meter: &Meter) -> Result<MoveSpace, Error> {
        let (state, count) = (self.state(), self.move_count().try_into().unwrap_or(u64::MAX));
        meter.work(count)?;
        meter.memory(count.saturating_mul(size_of::<Move>() as u64))?;
        let largest = state.iter().copied().max().unwrap_or(0);
        Ok(MoveSpace { moves: self.moves().moves(state, 0).collect(), width: state.len(), largest })
    }

    fn state_by_state(&self, meter: &Meter) -> Result<MoveSpace, Error> {
        let (rules, start) = (self.moves(), State::from_slice(self.state()));
        let (mut seen, mut waiting) = (FxHashSet::from_iter([start.clone()]), vec![start]);
        let (mut moves, mut width, mut largest) = (FxHashSet::default(), 0, 0);
        while let Some(state) = waiting.pop() {
            (width, largest) = (width.max(state.len()), state.iter().copied().fold(largest, u64::max));
            // A move copies the state, so a wide one counts for more.
            let steps = rules.move_count(&state).saturating_mul(1 + (1 + state.len() as u128) / 32);
            meter.work(steps.try_into().unwrap_or(u64::MAX))?;
            for mv in rules.moves(&state, 0) {
                let mut next = state.clone();
                rules.apply(&mut next, &mv);
                if seen.insert(next.clone()) {
                    meter.memory((2 * size_of::<State>() + 16 * next.len()) as u64)?;
                    waiting.push(next);
                }
                let bytes = mv.bytes();
                if moves.insert(mv) {
                    meter.memory(bytes)?;
                }
            }
        }
        Ok(MoveSpace { moves: moves.into_iter().collect(), width, largest })
    }

    /// Looks at one heap of each size, since the states of a game that splits are far too many.
    fn heap_by_heap(&self, meter: &Meter) -> Result<MoveSpace, Error> {
        let rules = self.moves();
        let largest = self.heaps().iter().copied().max().unwrap_or(0);
        meter.afford(largest)?;
        meter.memory(largest.saturating_mul(8))?;
        let (mut takes, mut most_heaps) = (BTreeSet::new(), vec![1u64; largest as usize + 1]);
        let splits = |size| rules.heap_moves(&[size], 0).breaks();
        // If no heap splits and the largest allows every count, the smaller ones can add nothing.
        let only_largest = rules.move_count(&[largest]) == largest.into() && !(0..=largest).any(splits);
        let sizes = if only_largest { largest } else { 0 }..=largest;
        // Counting is far quicker than listing, so a game that is too large is refused first.
        let listed = sizes.clone().map(|size| rules.move_count(&[size])).sum::<u128>();
        meter.afford(listed.try_into().unwrap_or(u64::MAX))?;
        for size in sizes {
            for mv in rules.moves(&[size], 0) {
                let (count, into) = (mv.takes()[0].count, State::from_slice(mv.split_into()));
                let most = |heap: u64| most_heaps[heap as usize];
                let split = into.iter().copied().map(most).reduce(u64::saturating_add);
                let heaps = split.unwrap_or_else(|| most(size - count));
                most_heaps[size as usize] = most(size).max(heaps);
                meter.tick(1)?;
                if takes.insert((count, into)) {
                    meter.memory(size_of::<(u64, State)>() as u64)?;
                }
            }
        }
        let width = self.heaps().iter().map(|&size| most_heaps[size as usize]).fold(0, u64::saturating_add);
        let count = width.saturating_mul(takes.len() as u64);
        meter.work(count)?;
        meter.memory(count.saturating_mul(size_of::<Move>() as u64))?;
        let width = width as usize;
        let moves = takes
            .into_iter()
            .flat_map(|(count, into)| (0..width).map(move |heap| Move::split(heap, count, &into)));
        Ok(MoveSpace { moves: moves.collect(), width, largest })
    }
}
