//! Nim: take any number from one heap.
//!
//! Bouton: a position is lost when the XOR of its heaps is 0. In misère play the same holds until
//! no heap exceeds 1, and then it is lost when the XOR is 1.

use super::heap_game::{Cut, CutSink, HeapGame, Heaps};
use super::logic::take_up_to;
use super::{Build, Flow, Layout, Ruleset, Tables, Valuation};
use crate::{Ending, Move};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "nim",
    syntax: "nim HEAPS",
    summary: "takes any number from one heap",
    example: "nim 3 5 7",
    layout: Layout::Heaps,
    build: Build::Plain(|| Box::new(Heaps(Nim))),
};

/// The heap and count of the quickest win in Nim, or `None` if no move wins.
///
/// This is [`Position::best_move`](crate::Position::best_move) on bare heaps, for callers with
/// millions of positions. No heap may exceed [`MAX_HEAP`](crate::MAX_HEAP).
///
/// ```
/// use nimatron::{Ending, nim_winning_take};
///
/// assert_eq!(nim_winning_take(&[2, 1], Ending::Normal), Some((0, 1)));
/// assert_eq!(nim_winning_take(&[2, 1], Ending::Misere), Some((0, 2)));
/// assert_eq!(nim_winning_take(&[2, 2], Ending::Normal), None);
/// ```
#[inline]
pub fn nim_winning_take(heaps: &[u64], ending: Ending) -> Option<(usize, u64)> {
    let mut sum = heaps.iter().fold(0, |sum, size| sum ^ size);
    if ending == Ending::Misere {
        sum ^= u64::from(heaps.iter().filter(|&&size| size > 1).count() <= 1);
    }
    // The largest take leaves the fewest objects, and so the shortest game.
    let (mut best, mut most) = (0, 0);
    for (heap, &size) in heaps.iter().enumerate() {
        let count = size.wrapping_sub(size ^ sum).cast_signed();
        best = std::hint::select_unpredictable(count > most, heap, best);
        most = most.max(count);
    }
    (most > 0).then_some((best, most.cast_unsigned()))
}

#[derive(Clone)]
struct Nim;

impl HeapGame for Nim {
    const TAME: bool = true;

    fn cut_count(&self, size: u64) -> u128 {
        size.into()
    }

    fn cut(&self, _: u64, index: u128) -> Cut {
        Cut::take(index as u64 + 1)
    }

    fn allows(&self, _: u64, cut: Cut) -> bool {
        cut.count > 0 && cut.part == 0
    }

    fn advice(&self, size: u64) -> String {
        take_up_to(size)
    }

    fn valuation(&self) -> Valuation {
        Valuation::Formula(|size| size)
    }

    fn cuts_to(&self, size: u64, target: u64, _: &Tables, sink: CutSink) -> Flow {
        if target < size { sink(Cut::take(size - target)) } else { Ok(()) }
    }

    fn theory(&self) -> &'static str {
        "A Nim heap is worth its size."
    }

    fn best_move(&self, heaps: &[u64], ending: Ending) -> Option<Move> {
        // When lost, take 1 from the heap with the lowest set bit: every winning reply takes 1 too.
        let resist = || {
            let live = heaps.iter().enumerate().filter(|&(_, &size)| size > 0);
            live.min_by_key(|(_, size)| size.trailing_zeros()).map(|(heap, _)| (heap, 1))
        };
        nim_winning_take(heaps, ending).or_else(resist).map(|(heap, count)| Move::take(heap, count))
    }

    /// A lost position lasts its total of objects, and in misère one fewer if a heap exceeds 1.
    fn moves_to_end(&self, heaps: &[u64], ending: Ending) -> Option<u128> {
        let take = nim_winning_take(heaps, ending);
        let left = heaps.iter().enumerate().map(|(heap, &size)| match take {
            Some((from, count)) if from == heap => size - count,
            _ => size,
        });
        let shortened = ending == Ending::Misere && left.clone().any(|size| size > 1);
        Some(left.map(u128::from).sum::<u128>() + u128::from(take.is_some()) - u128::from(shortened))
    }
}
