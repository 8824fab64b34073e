//! Fibonacci Nim: take at most twice the last take. The first move may not take everything.
//!
//! Whinihan: write the heap as a sum of non-adjacent Fibonacci numbers. The position is won when the
//! smallest of them may be taken. Misère play is normal play with one object set aside.

use super::logic::{check_plain_take, only_take};
use super::zeckendorf::{fibonacci, places};
use super::{Build, Flow, Layout, Logic, Moves, Rng, Ruleset, Sink, State};
use crate::{Ending, Move};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "fibonacci",
    syntax: "fibonacci HEAP [limit N]",
    summary: "takes at most twice the last take; the first move may not take all",
    example: "fibonacci 20",
    layout: Layout::LimitedHeap,
    build: Build::Plain(|| Box::new(Fibonacci)),
};

const HEAP: usize = 0;
const LIMIT: usize = 1;

struct Fibonacci;

/// The objects that it is worth taking the last of.
fn at_stake(state: &[u64], ending: Ending) -> u64 {
    state[HEAP].saturating_sub(u64::from(ending == Ending::Misere))
}

fn wins(heap: u64, limit: u64) -> bool {
    places(heap).last().is_some_and(|smallest| fibonacci(smallest) <= limit)
}

impl Logic for Fibonacci {
    fn moves(&self, state: &[u64]) -> Moves {
        Box::new((1..=state[LIMIT]).map(|count| Move::take(HEAP, count)))
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        check_plain_take(only_take(mv)?, state[HEAP], state[LIMIT])
    }

    fn apply(&self, state: &mut State, mv: &Move) {
        let count = mv.takes()[0].count;
        state[HEAP] -= count;
        state[LIMIT] = state[HEAP].min(2 * count);
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        state[LIMIT].into()
    }

    fn nth_move(&self, _: &[u64], index: u128, _: &mut Rng) -> Move {
        Move::take(HEAP, index as u64 + 1)
    }

    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        (state[LIMIT] > 0).then(|| Move::take(HEAP, state[LIMIT]))
    }

    fn is_win(&self, state: &[u64], ending: Ending) -> Option<bool> {
        Some(wins(at_stake(state, ending), state[LIMIT]))
    }

    /// A winning move takes some of the smallest terms whole.
    fn winning_moves(&self, state: &[u64], ending: Ending, sink: Sink) -> Flow {
        let heap = at_stake(state, ending);
        let mut count = heap;
        for place in places(heap) {
            if count <= state[LIMIT] && !wins(heap - count, 2 * count) {
                sink(Move::take(HEAP, count))?;
            }
            count -= fibonacci(place);
        }
        Ok(())
    }

    fn theory(&self, state: &[u64], ending: Ending) -> Option<String> {
        let heap = at_stake(state, ending);
        let Some(smallest) = places(heap).last().map(fibonacci) else {
            return Some("Only the last object is left, and it must be taken.".into());
        };
        let terms: Vec<String> = places(heap).map(|place| fibonacci(place).to_string()).collect();
        Some(format!(
            "{} as a sum of Fibonacci numbers, no two of them neighbours: {heap} = {}. The player \
             to move wins exactly when the smallest, {smallest}, may be taken, and the limit is {}.",
            match ending {
                Ending::Normal => "Write the heap",
                Ending::Misere => "Set aside the last object, which nobody wants, and write the rest",
            },
            terms.join(" + "),
            state[LIMIT]
        ))
    }
}
