//! Misère sums, which Grundy values do not decide.
//!
//! A position is searched as a sorted list of numbered parts, each a single heap or a whole
//! component, whose options are worked out once. Parts without a move are dropped, and parts that
//! last exactly one move cancel in pairs, which is sound in every misère sum.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::part::{afford_moves, after};
use super::walk::{Memo, Question};
use super::{ImpartialGame, own_error};
use crate::budget::Meter;
use crate::rules::{Flow, Sink, State};
use crate::{Component, Ending, Error, Move, Position, Rules, Take};

type PartId = u32;
type Sum = SmallVec<[PartId; 10]>;
/// What one move makes of a part: two parts at most, in order, padded with `NONE`.
type Remains = [PartId; 2];

/// Any part that lasts exactly one move. It sorts first.
const SINGLE: PartId = 0;
const NONE: PartId = PartId::MAX;
const IS_WIN: Question = Question::IsWin(Ending::Misere);

#[derive(Default)]
pub(crate) struct MisereSearch {
    parts: RefCell<Parts>,
    memo: Memo<Sum>,
}

impl MisereSearch {
    pub fn is_win(&mut self, position: &Position, meter: &Meter) -> Result<bool, Error> {
        let sum = self.sum(position, meter)?;
        Ok(self.solve(sum, IS_WIN, meter)? != 0)
    }

    /// Walks everything that play can reach, to learn whether that fits the budget.
    pub fn exhaust(&mut self, position: &Position, meter: &Meter) -> Result<(), Error> {
        // A cancelled pair can still be played, so one of it is put back.
        let mut sum = self.sum(position, meter)?;
        if sum.first() != Some(&SINGLE) {
            sum.insert(0, SINGLE);
        }
        self.solve(sum, Question::Grundy, meter).map(drop)
    }

    pub fn winning_moves(&mut self, position: &Position, meter: &Meter, sink: Sink) -> Flow {
        let sum = self.sum(position, meter)?;
        for (index, component) in position.components().iter().enumerate() {
            let (logic, rules) = (component.logic(), self.parts.get_mut().rules_id(component.rules()));
            for (first_heap, state) in pieces(component).enumerate() {
                let part = self.parts.get_mut().id(rules, state, meter)?;
                for mv in logic.moves(state) {
                    let remains = self.parts.get_mut().remains(rules, state, &mv, meter)?;
                    meter.work(sum.len() as u64 / 8)?;
                    if self.solve(replace(&sum, part, remains), IS_WIN, meter)? == 0 {
                        let takes =
                            mv.takes().iter().map(|take| Take { heap: take.heap + first_heap, ..*take });
                        sink(Move::new(index, takes, mv.flips().iter().copied()))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn solve(&mut self, sum: Sum, question: Question, meter: &Meter) -> Result<u64, Error> {
        self.memo.solve(&Sums { parts: &self.parts, meter }, sum, question, meter).map_err(own_error)
    }

    fn sum(&mut self, position: &Position, meter: &Meter) -> Result<Sum, Error> {
        let (parts, mut sum, mut single) = (self.parts.get_mut(), Sum::new(), false);
        for component in position.components() {
            let rules = parts.rules_id(component.rules());
            for state in pieces(component) {
                afford_moves(component.logic(), state, meter)?;
                match parts.id(rules, state, meter)? {
                    NONE => {}
                    SINGLE => single = !single,
                    part => sum.push(part),
                }
            }
        }
        sum.extend(single.then_some(SINGLE));
        sum.sort_unstable();
        Ok(sum)
    }
}

/// The states that a component is the sum of: each heap where heaps are independent, or else itself.
fn pieces(component: &Component) -> impl Iterator<Item = &[u64]> {
    let state = component.state();
    state.chunks(if component.logic().valuation().is_some() { 1 } else { state.len().max(1) })
}

/// `sum` with `remains` in place of one `part`.
#[inline]
fn replace(sum: &Sum, part: PartId, remains: Remains) -> Sum {
    let mut next = Sum::from_slice(sum);
    match next.iter().position(|&other| other == part) {
        Some(place) => drop(next.remove(place)),
        // Only a cancelled pair is missing, and a move in it leaves one of the two.
        None => next.insert(0, SINGLE),
    }
    for new in remains {
        match new {
            NONE => break,
            SINGLE if next.first() == Some(&SINGLE) => drop(next.remove(0)),
            _ => next.insert(next.partition_point(|&other| other < new), new),
        }
    }
    next
}

struct Part {
    rules: usize,
    state: State,
    options: Option<Rc<[Remains]>>,
}

/// Numbers the parts that search has met, from 1.
#[derive(Default)]
struct Parts {
    /// Each set of rules, and whether its heaps are independent.
    rules: Vec<(Rules, bool)>,
    ids: FxHashMap<(usize, State), PartId>,
    parts: Vec<Part>,
}

impl Parts {
    fn rules_id(&mut self, rules: &Rules) -> usize {
        self.rules.iter().position(|(known, _)| known == rules).unwrap_or_else(|| {
            self.rules.push((rules.clone(), rules.logic().valuation().is_some()));
            self.rules.len() - 1
        })
    }

    fn id(&mut self, rules: usize, state: &[u64], meter: &Meter) -> Result<PartId, Error> {
        let logic = self.rules[rules].0.logic();
        let mut key = (rules, State::from_slice(state));
        logic.simplify(&mut key.1);
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let state = &key.1;
        meter.work(8)?;
        meter.memory((3 * size_of_val(&key) + 2 * size_of::<Part>() + 16 * state.len()) as u64)?;
        let id = match logic.move_count(state) {
            0 => NONE,
            1 if !logic.has_move(&after(logic, state, &logic.moves(state).next().expect("one"), meter)?) => {
                SINGLE
            }
            _ => {
                self.parts.push(Part { rules, state: state.clone(), options: None });
                PartId::try_from(self.parts.len()).expect("memory runs out before numbers do")
            }
        };
        self.ids.insert(key, id);
        Ok(id)
    }

    fn remains(&mut self, rules: usize, state: &[u64], mv: &Move, meter: &Meter) -> Result<Remains, Error> {
        let (game, independent) = &self.rules[rules];
        let next = after(game.logic(), state, mv, meter)?;
        let [a, b] = match next[..] {
            [left, right] if *independent => {
                [self.id(rules, &[left], meter)?, self.id(rules, &[right], meter)?]
            }
            _ => [self.id(rules, &next, meter)?, NONE],
        };
        Ok([a.min(b), a.max(b)])
    }

    fn options(&mut self, id: PartId, meter: &Meter) -> Result<Rc<[Remains]>, Error> {
        let Some(index) = (id as usize).checked_sub(1) else { return Ok(Rc::new([[NONE; 2]])) };
        if let Some(options) = &self.parts[index].options {
            return Ok(options.clone());
        }
        let (rules, state) = (self.parts[index].rules, self.parts[index].state.clone());
        let mut options = Vec::new();
        for mv in self.rules[rules].0.logic().moves(&state) {
            meter.memory(2 * size_of::<Remains>() as u64)?;
            options.push(self.remains(rules, &state, &mv, meter)?);
        }
        Ok(self.parts[index].options.insert(options.into()).clone())
    }
}

struct Sums<'a> {
    parts: &'a RefCell<Parts>,
    meter: &'a Meter<'a>,
}

impl ImpartialGame for Sums<'_> {
    type State = Sum;
    type Error = Error;

    /// In a search long enough to matter, each option misses the cache.
    const STEPS_PER_OPTION: u64 = 6;

    fn options(&self, sum: Sum) -> impl Iterator<Item = Result<Sum, Error>> {
        let (mut place, mut part) = (0, NONE);
        let (mut options, mut left): (Option<Rc<[Remains]>>, usize) = (None, 0);
        std::iter::from_fn(move || {
            while left == 0 {
                place += sum[place..].iter().take_while(|&&same| same == part).count();
                part = *sum.get(place)?;
                match self.parts.borrow_mut().options(part, self.meter) {
                    Ok(found) => left = options.insert(found).len(),
                    Err(error) => return Some(Err(error)),
                }
            }
            // From the end, where the largest takes are: they settle a state soonest.
            left -= 1;
            let remains = options.as_ref()?[left];
            Some(self.meter.work(sum.len() as u64 / 8).map(|()| replace(&sum, part, remains)))
        })
    }

    fn owned_bytes(&self, sum: &Sum) -> usize {
        if sum.spilled() { 2 * size_of_val(&sum[..]) } else { 0 }
    }
}
