//! The ways to split a heap, as two slices that line up.

use std::ops::Range;

use super::Moves;

/// Keeps the values of the smaller parts in reverse, so that the two parts of
/// successive splits both lie in increasing order of address.
#[derive(Default)]
pub struct Mirror {
    /// Ends with the value of heap 1.
    reversed: Vec<u16>,
}

/// Splits of one total: `larger[i]` and `smaller[i]` are the values of its parts.
pub struct Pairs<'a> {
    pub larger: &'a [u16],
    pub smaller: &'a [u16],
    /// What the move takes before it splits the rest.
    pub taken: usize,
    /// The size of the smaller part in pair 0. It falls by one with each pair.
    pub size: usize,
}

impl Mirror {
    /// Prepares for splitting heaps up to `heap`, whose half is in `values`.
    pub fn prepare(&mut self, values: &[u16], heap: usize) {
        if self.reversed.len() < heap / 2 {
            let end = values.len().min(heap / 2 + heap / 8 + 64);
            self.reversed.clear();
            self.reversed.reserve_exact(end);
            self.reversed.extend(values[1..end].iter().rev());
        }
    }

    /// The splits of `heap` whose smaller part has a size in `sizes`, a slice a move.
    pub fn pairs<'a>(
        &'a self,
        moves: &'a Moves,
        values: &'a [u16],
        heap: usize,
        sizes: Range<usize>,
    ) -> impl Iterator<Item = Pairs<'a>> {
        moves.splits.iter().filter_map(move |&taken| {
            let total = heap.checked_sub(taken)?;
            let size = (total.saturating_sub(moves.unequal.into()) / 2).min(sizes.end - 1);
            (size >= sizes.start).then(|| Pairs {
                larger: &values[total - size..=total - sizes.start],
                smaller: &self.reversed[self.reversed.len() - size..=self.reversed.len() - sizes.start],
                taken,
                size,
            })
        })
    }

    /// Every split of `heap` whose smaller part is at least `least`. The moves
    /// take turns, since a value may be easy to find by one and absent by another.
    pub fn all_pairs<'a>(
        &'a self,
        moves: &'a Moves,
        values: &'a [u16],
        heap: usize,
        least: usize,
    ) -> impl Iterator<Item = Pairs<'a>> {
        let next = |size: usize| 4 * size + 509;
        std::iter::successors(Some(least), move |&size| Some(next(size)))
            .take_while(move |&size| size <= heap / 2)
            .flat_map(move |size| self.pairs(moves, values, heap, size..next(size)))
    }
}
