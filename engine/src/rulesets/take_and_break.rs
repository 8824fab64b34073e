//! Take-and-break games. Digit t of the code says what taking t from a heap may leave: 1 for nothing, 2 for
//! one heap, 4 for two, 8 for three, or a sum of these in hexadecimal. Digits in brackets repeat for ever.
//!
//! [`code`] reads a code and counts its moves, [`values`] tabulates heaps and proves periods, and
//! [`winning`] finds the options that have a given value.

mod code;
mod values;
mod winning;

use std::sync::Arc;

use self::code::{Code, NOTHING, ONE_HEAP};
use super::{lasker, nim, octal};
use crate::error::listed;
use crate::rules::move_rules::{largest, locate_among_many, only_take, sort_and_drop_empty, total};
use crate::rules::{
    Build, Built, Flow, GrundyValues, MoveRules, Moves, Rng, Sink, State, Tables, Valuation, define,
};
use crate::{BoardKind, Error, HeapMoves, Move, Ruleset, heap_label};

pub(super) static RULESET: Ruleset = Ruleset {
    name: "take-and-break",
    title: "Take and break",
    syntax: "take-and-break(CODE) HEAPS",
    summary: "takes t from one heap, leaving what digit t allows: 1 nothing, 2 one heap, 4 two, 8 three",
    example: "take-and-break(0.3F) 8",
    layout: BoardKind::Heaps,
    build: Build::Code(build),
};

fn build(text: &mut String) -> Built {
    let code = Code::read(text)?;
    *text = code.to_string();
    // A code that spells a game with a theorem of its own is solved by that theorem.
    Ok(match (&code.first[..], &code.repeating[..]) {
        ([0], [3]) => nim::RULESET.plain_definition(),
        ([4], [3]) => lasker::RULESET.plain_definition(),
        (digits, []) if code.most_heaps() < 3 => octal::octal(digits),
        _ => {
            let code = Arc::new(code);
            let declared = define(TakeAndBreak(code.clone()))
                .heap_parts()
                .values()
                .sequence(Valuation::Own(code.clone()));
            if code.repeating.is_empty() { declared.code(code.first.clone()) } else { declared }.into()
        }
    })
}

struct TakeAndBreak(Arc<Code>);

impl TakeAndBreak {
    fn valuation(&self) -> Valuation {
        Valuation::Own(self.0.clone())
    }

    /// What may be done to a heap that has a move.
    fn advice(&self, size: u64) -> String {
        const NAMED: usize = 6;
        let mut choices = self.0.choices(size, 0);
        let ways = choices.by_ref().take(NAMED).map(|choice| {
            let count = choice.count;
            let splits = [(choice.in_two > 0, "two"), (choice.in_three > 0, "three")];
            let splits = listed(splits.into_iter().filter_map(|(may, heaps)| may.then_some(heaps)), "or");
            match (choice.whole, splits.is_empty()) {
                (true, true) => format!("take {count}"),
                (true, false) => format!("take {count} and perhaps split the rest in {splits}"),
                _ if count == 0 => format!("split it in {splits}"),
                _ => format!("take {count} and split the rest in {splits}"),
            }
        });
        let mut ways: Vec<String> = ways.collect();
        ways.extend(choices.next().map(|_| "take more, as the code allows".into()));
        ways.join(", or ")
    }
}

impl MoveRules for TakeAndBreak {
    fn moves(&self, state: &[u64], mut skip: u128) -> Moves {
        let code = self.0.clone();
        Box::new(State::from_slice(state).into_iter().enumerate().flat_map(move |(heap, size)| {
            let passed = if skip == 0 { 0 } else { skip.min(code.option_count(size)) };
            skip -= passed;
            let (first, mut within) = code.locate(size, passed);
            code.choices(size, first).flat_map(move |choice| {
                (std::mem::take(&mut within)..choice.options()).map(move |index| choice.nth(heap, index))
            })
        }))
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        let (take, into) = (only_take(mv)?, mv.split_into());
        let (size, label) = (state[take.heap], heap_label(take.heap));
        let refused = || {
            let tried = mv.clone().in_component(0);
            match self.has_move(&[size]) {
                true => format!("cannot {tried}: {label} holds {size}, so {}", self.advice(size)),
                false => {
                    format!("cannot {tried}: {label} holds {size} and has no move, so choose another heap")
                }
            }
        };
        let rest = size.checked_sub(take.count).ok_or_else(refused)?;
        let together: u128 = into.iter().copied().map(u128::from).sum();
        if !into.is_empty() && (into.contains(&0) || together != rest.into()) {
            return Err(format!(
                "cannot split {label} into {}: each part must hold something, and together the {rest} left \
                 after taking {}",
                listed(into, "and"),
                take.count
            ));
        }
        let heaps_left = into.len().max(usize::from(rest > 0));
        if self.0.digit(take.count) >> heaps_left & 1 == 1 { Ok(()) } else { Err(refused()) }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        state.iter().any(|&size| self.0.choices(size, 0).next().is_some())
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        total(state.iter().map(|&size| self.0.option_count(size)))
    }

    fn random_move(&self, state: &[u64], index: u128, _: &mut Rng) -> Move {
        let (heap, index) = locate_among_many(state.iter().map(|&size| self.0.option_count(size)), index);
        let (count, index) = self.0.locate(state[heap], index);
        self.0.choice(state[heap], count).nth(heap, index)
    }

    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        let playable = state.iter().map(|&size| if self.has_move(&[size]) { size } else { 0 });
        let (heap, size) = largest(playable)?;
        let most = self.0.sample_choices(size).max_by_key(|choice| choice.count)?;
        Some(most.nth(heap, 0))
    }

    fn simplify(&self, state: &mut State) {
        sort_and_drop_empty(state);
    }

    fn most_heaps_left(&self) -> usize {
        self.0.most_heaps().max(2)
    }

    fn heap_moves(&self, state: &[u64], heap: usize) -> HeapMoves {
        let mut moves = HeapMoves::default();
        for choice in self.0.sample_choices(state[heap]) {
            let splits = choice.in_two > 0 || choice.in_three > 0;
            moves.takes |= choice.whole;
            moves.takes_inside |= splits && choice.count > 0;
            moves.splits |= splits && choice.count == 0;
            moves.leaves_three |= choice.in_three > 0;
        }
        moves
    }

    fn takes_inside(&self) -> bool {
        self.heap_moves(&[crate::MAX_HEAP], 0).takes_inside
    }

    fn ends_empty(&self) -> bool {
        self.0.digit(1) & (NOTHING | ONE_HEAP) == NOTHING | ONE_HEAP
    }
}

impl GrundyValues for TakeAndBreak {
    fn nim_heaps(
        &self,
        state: &[u64],
        tables: &Tables,
        each: &mut dyn FnMut(usize, u64),
    ) -> Result<(), Error> {
        let values = tables.lookup(&self.valuation(), state.iter().copied().max().unwrap_or(0))?;
        state.iter().enumerate().for_each(|(heap, &size)| each(heap, values.value(size)));
        Ok(())
    }

    fn moves_to(&self, state: &[u64], heap: usize, target: u64, tables: &Tables, sink: Sink) -> Flow {
        let values = tables.lookup(&self.valuation(), state[heap])?;
        winning::options_worth(&self.0, &values, (state[heap], target), &tables.meter, &mut |count, into| {
            sink(Move::split(heap, count, into))
        })
    }

    fn theory(&self) -> &'static str {
        "Each heap plays like a Nim heap whose size is its Grundy value: the least number that is not the \
         value of a position one move away. A move that breaks a heap leaves a position worth the nim-sum \
         of its pieces' values."
    }
}
