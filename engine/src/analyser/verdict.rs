//! Who wins, found by carrying out a position's [`Plan`].

use super::{Purpose, Query};
use crate::budget::within_budget;
use crate::plan::Plan;
use crate::search::{Question, Sum};
use crate::{Component, Ending, Error, Position, Quotient, Rules};

/// One heap of the Nim position that a position equals.
#[derive(Clone, Copy)]
pub(crate) struct NimHeap {
    pub component: usize,
    /// The heap or coin that it stands for, or `None` for a whole component.
    pub place: Option<usize>,
    /// Its size, which is the Grundy value of what it stands for.
    pub value: u64,
}

pub(crate) fn nim_sum(heaps: &[NimHeap]) -> u64 {
    heaps.iter().fold(0, |sum, heap| sum ^ heap.value)
}

/// How many exceed 1. Misère play differs from normal play only when at most one does.
pub(crate) fn large_heaps(heaps: &[NimHeap]) -> usize {
    heaps.iter().filter(|heap| heap.value > 1).count()
}

/// What a verdict rests on.
pub(crate) enum Basis {
    /// No move is left.
    Over,
    /// A formula for one component. Unless it is `alone`, the others have moves but sum to 0.
    Formula { component: usize, alone: bool },
    /// The rule of Nim, normal or misère, on these heaps.
    NimHeaps(Vec<NimHeap>),
    /// As [`Plan::Search`].
    Search { only: Option<usize> },
    /// The product of the heaps' elements in this quotient.
    Quotient(Quotient),
}

pub(crate) struct Verdict {
    pub is_win: bool,
    pub basis: Basis,
}

impl Verdict {
    #[inline]
    pub(super) fn of_nim(heaps: Vec<NimHeap>, ending: Ending) -> Self {
        let lost_at = u64::from(ending == Ending::Misere && large_heaps(&heaps) == 0);
        Self { is_win: nim_sum(&heaps) != lost_at, basis: Basis::NimHeaps(heaps) }
    }
}

impl Query<'_> {
    /// Who wins, with what is needed to say why and to find the winning moves.
    pub fn verdict(&mut self, position: &Position) -> Result<Verdict, Error> {
        let ending = position.ending();
        match position.plan() {
            Plan::Over => Ok(Verdict { is_win: ending == Ending::Misere, basis: Basis::Over }),
            Plan::Formula { component } => {
                self.meter().formula(position.size() as u64 / 8)?;
                let is_win = wins_by_formula(&position.components()[component], ending);
                let is_win = is_win.expect("the plan found a formula");
                Ok(Verdict { is_win, basis: Basis::Formula { component, alone: true } })
            }
            Plan::NimHeaps => match self.nim_heaps(position) {
                Ok(heaps) => Ok(Verdict::of_nim(heaps, ending)),
                Err(error @ Error::BudgetExceeded { .. }) => {
                    let component = self.lone_winner(position)?.ok_or(error)?;
                    Ok(Verdict { is_win: true, basis: Basis::Formula { component, alone: false } })
                }
                Err(error) => Err(error),
            },
            Plan::Search { only } => self.search_verdict(position, only),
            Plan::TameOrSearch { only } => self.tame_verdict(position, only),
            Plan::Quotient(plan) => self.quotient_verdict(position, plan),
        }
    }

    /// Who wins, and no more. Of the components that need search, the largest is only asked whether its
    /// value cancels the rest.
    pub fn is_win(&mut self, position: &Position) -> Result<bool, Error> {
        let needs_search = |(_, component): &(usize, &Component)| {
            component.abilities().values.is_none()
                && wins_by_formula(component, Ending::Normal) != Some(false)
        };
        let searched = (position.ending() == Ending::Normal && position.plan() == Plan::NimHeaps)
            .then(|| position.live().filter(needs_search).max_by_key(|(_, component)| component.weight()));
        let Some((last, largest)) = searched.flatten() else { return Ok(self.verdict(position)?.is_win) };
        let mut rest = Vec::new();
        for (index, component) in position.live().filter(|&(index, _)| index != last) {
            self.push_nim_heaps(index, component, &mut rest)?;
        }
        Ok(!self.has_value(largest, nim_sum(&rest))?)
    }

    /// The Nim heaps that the position's components equal in normal play.
    pub fn nim_heaps(&mut self, position: &Position) -> Result<Vec<NimHeap>, Error> {
        let mut heaps = Vec::with_capacity(position.size());
        position
            .live()
            .try_for_each(|(index, component)| self.push_nim_heaps(index, component, &mut heaps))?;
        Ok(heaps)
    }

    pub(super) fn push_nim_heaps(
        &mut self,
        index: usize,
        component: &Component,
        heaps: &mut Vec<NimHeap>,
    ) -> Result<(), Error> {
        self.meter().formula(component.state().len() as u64 / 8)?;
        if let Some(values) = &component.abilities().values {
            let mut push = |place, value| heaps.push(NimHeap { component: index, place: Some(place), value });
            return values.nim_heaps(component.state(), &self.tables, &mut push);
        }
        let lost = wins_by_formula(component, Ending::Normal) == Some(false);
        let value = if lost { 0 } else { self.search_value(component)? };
        heaps.push(NimHeap { component: index, place: None, value });
        Ok(())
    }

    /// The Grundy value by a table or search.
    pub(super) fn search_value(&mut self, component: &Component) -> Result<u64, Error> {
        if let Some(value) = self.tabled_value(component) {
            return value;
        }
        if let Some(search) = self.hold_packed(component, Purpose::Normal)? {
            return self.packed_answer(search, component.state(), Question::Grundy);
        }
        let search = self.hold_normal(component)?;
        self.search(search, |search, game| {
            Ok(search.grundy(game, game.start(0, component.state())?, game.meter)?)
        })
    }

    fn has_value(&mut self, component: &Component, value: u64) -> Result<bool, Error> {
        if component.abilities().strategy.is_some() {
            self.meter().formula(component.state().len() as u64)?;
        }
        if value == 0
            && let Some(is_win) = wins_by_formula(component, Ending::Normal)
        {
            return Ok(!is_win);
        }
        match self.tabled_value(component) {
            // A search for one value may stop long before a table would.
            None | Some(Err(Error::BudgetExceeded { .. })) => {}
            Some(found) => return Ok(found? == value),
        }
        if let Some(search) = self.hold_packed(component, Purpose::Normal)? {
            return self.packed_test(search, component.state(), Some(value));
        }
        let search = self.hold_normal(component)?;
        self.search(search, |search, game| {
            Ok(search.has_value(game, game.start(0, component.state())?, value, game.meter)?)
        })
    }

    pub(super) fn search_verdict(
        &mut self,
        position: &Position,
        only: Option<usize>,
    ) -> Result<Verdict, Error> {
        Ok(Verdict { is_win: self.wins_by_search(position, only)?, basis: Basis::Search { only } })
    }

    fn wins_by_search(&mut self, position: &Position, only: Option<usize>) -> Result<bool, Error> {
        if let Some(only) = only.map(|index| &position.components()[index]) {
            if position.ending() == Ending::Normal {
                return Ok(!self.has_value(only, 0)?);
            }
            if let Some(search) = self.hold_packed(only, Purpose::Misere)? {
                return Ok(!self.packed_test(search, only.state(), None)?);
            }
        }
        let (search, sum) = self.hold_misere(position, Purpose::Misere)?;
        self.search(search, |search, game| Ok(!search.is_misere_loss(game, sum, game.meter)?))
    }

    /// The one component that is won by formula, if all the others sum to 0. Its value is then not needed.
    fn lone_winner(&mut self, position: &Position) -> Result<Option<usize>, Error> {
        let (mut others, mut winner) = (Vec::new(), None);
        for (index, component) in position.live() {
            if component.abilities().values.is_some() {
                if within_budget(self.push_nim_heaps(index, component, &mut others))?.is_none() {
                    return Ok(None);
                }
                continue;
            }
            match wins_by_formula(component, Ending::Normal) {
                Some(false) => {}
                Some(true) if winner.is_none() && names_winning_move(component) => winner = Some(index),
                _ => return Ok(None),
            }
        }
        Ok(winner.filter(|_| position.ending() == Ending::Normal && nim_sum(&others) == 0))
    }

    pub(super) fn hold_normal(&mut self, component: &Component) -> Result<usize, Error> {
        self.hold(Purpose::Normal, vec![component.rules().clone()])
    }

    /// The search for the rules of `position`, and the position as a sum in it.
    pub(super) fn hold_misere(
        &mut self,
        position: &Position,
        purpose: Purpose,
    ) -> Result<(usize, Sum), Error> {
        self.meter().formula(2 * position.size() as u64)?;
        let (rules, indices) = distinct_rules(position);
        let search = self.hold(purpose, rules)?;
        let sum = self.search(search, |search, game| {
            let components = position.components().iter().zip(indices);
            let states = components
                .flat_map(|(component, rules)| component.parts().map(move |part| game.start(rules, &part)));
            // They are numbered as they come, since a list of millions would be many times the position's size.
            let mut refused = Ok(());
            let sum = search.misere_sum(
                game,
                states.map_while(|state| state.map_err(|error| refused = Err(error)).ok()),
                game.meter,
            );
            refused.and(Ok(sum?))
        })?;
        Ok((search, sum))
    }
}

/// Whether a component that is won by formula or by strategy has its move from that too.
fn names_winning_move(component: &Component) -> bool {
    let strategy = component.abilities().strategy.as_ref();
    strategy.is_none_or(|strategy| strategy.winning_move(component.state()).is_some())
}

fn wins_by_formula(component: &Component, ending: Ending) -> Option<bool> {
    let (abilities, state) = (component.abilities(), component.state());
    match abilities.formula(ending) {
        Some(formula) => Some(formula.is_win(state, ending)),
        None => abilities.strategy.as_ref().filter(|_| ending == Ending::Normal)?.is_win(state),
    }
}

/// Each of the position's rules once, and where each component's are in that list. Components without a
/// move count too, so that the list stays the same through a game.
pub(super) fn distinct_rules(position: &Position) -> (Vec<Rules>, Vec<usize>) {
    let mut rules: Vec<Rules> = Vec::new();
    let index = |component: &Component| {
        rules.iter().position(|known| known == component.rules()).unwrap_or_else(|| {
            rules.push(component.rules().clone());
            rules.len() - 1
        })
    };
    let indices = position.components().iter().map(index).collect();
    (rules, indices)
}
