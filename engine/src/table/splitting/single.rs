//! The value of one heap, for any game that splits heaps.
//!
//! The first splits are marked one by one, which leaves few values missing. The
//! rest pass through a vector sieve that stops only at a missing value, and
//! ends as soon as there is none. In a sparse game the rare heaps first give
//! the least common value that is no option, and only values below it matter.

use super::{Heaps, Sparse};
use crate::table::mex::{first_missing, mark};
use crate::table::simd::Window;

/// One more than the largest value that a table can hold.
const VALUES: usize = 1 << 16;

pub struct Single {
    /// Which values are known to be options. Every `u16` is an index.
    seen: Box<[bool; VALUES]>,
}

impl Single {
    pub fn new() -> Self {
        Self { seen: vec![false; VALUES].try_into().expect("the lengths agree") }
    }

    /// The value of the next heap. `bound` is a power of two above every value so far.
    pub fn value(&mut self, heaps: Heaps, bound: usize, sparse: Option<&Sparse>, ticks: &mut u64) -> usize {
        let Heaps { moves, values, mirror, .. } = heaps;
        let heap = values.len();
        self.seen[..bound].fill(false);
        for value in moves.unsplit_options(values, heap) {
            self.seen[usize::from(value)] = true;
        }
        *ticks += (40 + bound / 16 + 2 * moves.takes.len()) as u64;
        let limit = sparse.map_or(bound, |sparse| self.least_common(heaps, bound, sparse, ticks));

        let marked = (3 * limit).div_ceil(moves.splits.len().max(1));
        for pairs in mirror.pairs(moves, values, heap, 1..marked + 1) {
            mark_pairs(&mut self.seen, pairs.larger, pairs.smaller);
            *ticks += 20 + pairs.larger.len() as u64 * 3 / 2;
        }

        let mut base = 0;
        while let Some(missing) = first_missing(&*self.seen, base..limit) {
            base = limit.min(missing + Window::WIDTH);
            self.sieve(heaps, missing..base, marked + 1, ticks);
            if let Some(mex) = first_missing(&*self.seen, missing..base) {
                return mex;
            }
        }
        limit
    }

    /// Marks the splits with a rare part, and returns the least common value
    /// still missing. No other split can supply it.
    fn least_common(&mut self, heaps: Heaps, bound: usize, sparse: &Sparse, ticks: &mut u64) -> usize {
        let Heaps { moves, values, .. } = heaps;
        let heap = values.len();
        let seen = &mut *self.seen;
        for total in moves.splits.iter().filter_map(|&taken| heap.checked_sub(taken)) {
            let fitting = sparse.rare.partition_point(|&(size, _)| (size as usize) < total);
            let rare = &sparse.rare[..fitting];
            let half = (moves.unequal && total % 2 == 0)
                .then(|| rare.binary_search_by_key(&(total / 2), |&(size, _)| size as usize));
            let parts = match half {
                Some(Ok(half)) => [&rare[..half], &rare[half + 1..]],
                _ => [rare, &[]],
            };
            for rare in parts {
                mark(seen, rare, |(size, value)| value ^ values[total - size as usize]);
            }
            *ticks += 20 + 2 * fitting as u64;
        }
        (0..bound).find(|&value| !seen[value] && sparse.mask.is_common(heap, value as u16)).unwrap_or(bound)
    }

    /// Marks those values in `range` that the splits from size `least` on supply.
    fn sieve(&mut self, heaps: Heaps, range: std::ops::Range<usize>, least: usize, ticks: &mut u64) {
        let Heaps { isa, moves, values, mirror } = heaps;
        let mut window = Window::missing(range.start as u16, &self.seen[range]);
        *ticks += 100;
        for pairs in mirror.all_pairs(moves, values, values.len(), least) {
            let mut end = pairs.larger.len();
            while let Some(hits) = isa.sieve(&pairs.larger[..end], &pairs.smaller[..end], &window) {
                for index in hits.indices() {
                    let value = pairs.larger[index] ^ pairs.smaller[index];
                    self.seen[usize::from(value)] = true;
                    window.remove(value);
                }
                *ticks += 80 + (end - hits.start) as u64 / 6;
                end = hits.start;
                if window.is_empty() {
                    return;
                }
            }
            *ticks += 60 + end as u64 / 6;
        }
    }
}

/// Marks the XOR of each pair.
fn mark_pairs(seen: &mut [bool; VALUES], left: &[u16], right: &[u16]) {
    let ((left_groups, left_rest), (right_groups, right_rest)) =
        (left.as_chunks::<8>(), right.as_chunks::<8>());
    for (left, right) in left_groups.iter().zip(right_groups) {
        let options: [u16; 8] = std::array::from_fn(|i| left[i] ^ right[i]);
        for option in options {
            seen[usize::from(option)] = true;
        }
    }
    for (left, right) in left_rest.iter().zip(right_rest) {
        seen[usize::from(left ^ right)] = true;
    }
}
