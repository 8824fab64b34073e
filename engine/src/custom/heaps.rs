//! The moves and values of a heap game of your own, read from what its rule has answered.

use std::sync::Arc;

use super::places::{Places, last_place};
use crate::error::listed;
use crate::rules::heap_game::MEX_THEORY;
use crate::rules::move_rules::{largest, locate, moves_by_place, only_take, sort_and_drop_empty};
use crate::rules::{
    Build, Definition, Flow, GrundyValues, MoveRules, Moves, Rng, Sink, State, Tables, Valuation, define,
};
use crate::{BoardKind, Error, HeapMoves, Method, Move, Ruleset, heap_label};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "heap-game",
    title: "A heap game",
    syntax: "NAME HEAPS",
    summary: "changes one heap as the game's own rule allows",
    example: "mine 12 7",
    layout: BoardKind::Heaps,
    build: Build::Custom,
};

pub(super) fn definition(places: &Places) -> Definition {
    let valuation = Valuation::Own(Arc::new(places.clone()));
    define(Heaps(places.clone())).heap_parts().values().sequence(valuation).into()
}

struct Heaps(Places);

/// The move that turns a heap of `size` into the heaps of `option`. It takes nothing where those hold more
/// than the heap did.
fn move_to(heap: usize, size: u64, option: &[u32]) -> Move {
    let heaps: State = option.iter().map(|&left| left.into()).collect();
    Move::split(heap, size.saturating_sub(heaps.iter().sum()), &heaps)
}

fn total(option: &[u32]) -> u64 {
    option.iter().map(|&left| u64::from(left)).sum()
}

impl Heaps {
    fn count(&self, size: u64) -> u128 {
        self.0.at(size).options.len() as u128
    }

    /// "take 1, 2 or 4", from the first few moves of a heap.
    fn advice(&self, size: u64) -> String {
        const SHOWN: usize = 8;
        let options = &self.0.at(size).options;
        let words = options.iter().take(SHOWN).enumerate().map(|(index, option)| {
            let heaps: Vec<String> = option.iter().take(SHOWN).map(u32::to_string).collect();
            let more = if option.len() > SHOWN { "+…" } else { "" };
            match (option, size.saturating_sub(total(option))) {
                ([_], count) if index > 0 => count.to_string(),
                ([_], count) => format!("take {count}"),
                (_, 0) => format!("split it into {}{more}", heaps.join("+")),
                (_, count) => format!("take {count} leaving {}{more}", heaps.join("+")),
            }
        });
        let more =
            (options.len() > SHOWN).then(|| format!("make one of {} other moves", options.len() - SHOWN));
        listed(words.chain(more), "or")
    }
}

impl MoveRules for Heaps {
    fn moves(&self, state: &[u64], skip: u128) -> Moves {
        let (game, places) = (Self(self.0.clone()), self.0.clone());
        let heaps = State::from_slice(state).into_iter().enumerate();
        let counts = heaps.map(move |(heap, size)| ((heap, size), game.count(size)));
        moves_by_place(counts, skip, move |(heap, size), index| {
            move_to(heap, size, places.at(size).options.get(index as usize))
        })
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        let take = only_take(mv)?;
        let (size, label) = (state[take.heap], heap_label(take.heap));
        let mut left = State::from_slice(mv.split_into());
        if left.is_empty() {
            left.extend(size.checked_sub(take.count));
        }
        left.sort_unstable();
        let options = &self.0.at(size).options;
        if options.contains(&left) && take.count == size.saturating_sub(left.iter().sum()) {
            Ok(())
        } else if options.is_empty() {
            Err(format!("cannot {mv}: {label} holds {size} and has no move, so choose another heap"))
        } else {
            Err(format!("cannot {mv}: {label} holds {size}, so {}", self.advice(size)))
        }
    }

    fn validate(&self, state: &[u64]) -> Result<(), String> {
        self.0.check_known(last_place(BoardKind::Heaps, state))
    }

    fn has_move(&self, state: &[u64]) -> bool {
        state.iter().any(|&size| !self.0.at(size).options.is_empty())
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        state.iter().map(|&size| self.count(size)).sum()
    }

    fn random_move(&self, state: &[u64], index: u128, _: &mut Rng) -> Move {
        let (heap, index) = locate(state.iter().map(|&size| self.count(size)), index);
        move_to(heap, state[heap], self.0.at(state[heap]).options.get(index as usize))
    }

    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        let (heap, size) = largest(state.iter().map(|&size| if self.count(size) > 0 { size } else { 0 }))?;
        Some(move_to(heap, size, self.0.at(size).options.iter().min_by_key(|option| total(option))?))
    }

    fn simplify(&self, state: &mut State) {
        sort_and_drop_empty(state);
    }

    fn most_heaps_left(&self) -> usize {
        usize::MAX
    }

    fn heap_moves(&self, state: &[u64], heap: usize) -> HeapMoves {
        let (size, options) = (state[heap], &self.0.at(state[heap]).options);
        HeapMoves {
            takes: !options.ones().is_empty(),
            takes_inside: options.longer().any(|option| total(option) < size),
            splits: options.longer().any(|option| total(option) >= size),
            ..HeapMoves::default()
        }
    }

    /// Only the sizes that the rule has been asked about can tell, and the first few are enough.
    fn takes_inside(&self) -> bool {
        let mut known = (0..64).take_while(|&size| self.validate(&[size]).is_ok());
        known.any(|size| self.heap_moves(&[size], 0).takes_inside)
    }
}

impl GrundyValues for Heaps {
    fn nim_heaps(
        &self,
        state: &[u64],
        tables: &Tables,
        each: &mut dyn FnMut(usize, u64),
    ) -> Result<(), Error> {
        tables.used(Method::Table);
        state.iter().enumerate().for_each(|(heap, &size)| each(heap, self.0.at(size).value.into()));
        Ok(())
    }

    fn moves_to(&self, state: &[u64], heap: usize, target: u64, tables: &Tables, sink: Sink) -> Flow {
        let (size, options) = (state[heap], &self.0.at(state[heap]).options);
        tables.meter.work(options.len() as u64 / 8)?;
        let mut hits = options.iter().filter(|option| self.0.worth(option) == target);
        hits.try_for_each(|option| sink(move_to(heap, size, option)))
    }

    fn theory(&self) -> &'static str {
        MEX_THEORY
    }
}
