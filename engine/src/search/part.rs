//! The Grundy value of a component whose ruleset has no shortcut to it.

use super::walk::{Memo, Question};
use super::{ImpartialGame, own_error};
use crate::budget::Meter;
use crate::rules::{Logic, State};
use crate::{Error, Move, Rules};

#[derive(Default)]
pub(crate) struct PartSearch {
    memos: Vec<(Rules, Memo<State>)>,
}

impl PartSearch {
    pub fn grundy(&mut self, rules: &Rules, state: &[u64], meter: &Meter) -> Result<u64, Error> {
        let logic = rules.logic();
        afford_moves(logic, state, meter)?;
        let index = self.memos.iter().position(|(known, _)| known == rules).unwrap_or_else(|| {
            self.memos.push((rules.clone(), Memo::default()));
            self.memos.len() - 1
        });
        let mut state = State::from_slice(state);
        logic.simplify(&mut state);
        self.memos[index].1.solve(&Part { logic, meter }, state, Question::Grundy, meter).map_err(own_error)
    }
}

/// Refuses at once a state that has more moves than there are steps left.
pub(super) fn afford_moves(logic: &dyn Logic, state: &[u64], meter: &Meter) -> Result<(), Error> {
    meter.afford(logic.move_count(state).try_into().unwrap_or(u64::MAX))
}

/// The state after `mv`, charged by its length.
pub(super) fn after(logic: &dyn Logic, state: &[u64], mv: &Move, meter: &Meter) -> Result<State, Error> {
    meter.work(3 + (state.len() / 4 + mv.size()) as u64)?;
    let mut next = State::from_slice(state);
    logic.apply(&mut next, mv);
    logic.simplify(&mut next);
    Ok(next)
}

struct Part<'a> {
    logic: &'a dyn Logic,
    meter: &'a Meter<'a>,
}

impl ImpartialGame for Part<'_> {
    type State = State;
    type Error = Error;

    fn options(&self, state: State) -> impl Iterator<Item = Result<State, Error>> {
        self.logic.moves(&state).map(move |mv| after(self.logic, &state, &mv, self.meter))
    }

    fn owned_bytes(&self, state: &State) -> usize {
        // The list of moves keeps a copy too.
        if state.spilled() { 16 * state.len() } else { 0 }
    }
}
