//! The one place where a method is chosen for a position, from what its rulesets declare.

use crate::{Component, Ending, Position};

/// How a position is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plan {
    /// No move is left.
    Over,
    /// Only this component has a move, and its outcome formula decides.
    Formula { component: usize },
    /// The position equals a list of Nim heaps, and the rule of Nim decides. A component that declares no
    /// values has its own found by search.
    NimHeaps,
    /// Search of the position as a whole, which stops as soon as the outcome is known. `only` is the one
    /// component that has a move, if there is just one, as there always is in normal play.
    Search { only: Option<usize> },
    /// A misère sum with heap games that are not declared tame. The rule of Nim decides if a short table proves
    /// them so, and otherwise search does.
    TameOrSearch { only: Option<usize> },
    /// Misère play on the heaps of one game that is not tame. Its quotient decides, or search where that is cheaper.
    Quotient(QuotientPlan),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuotientPlan {
    /// A component of that game.
    pub game: usize,
    /// The quotient also covers Nim heaps up to this size.
    pub nim: u64,
}

impl QuotientPlan {
    /// The values of `nim`. A heap of 2k + 1 plays as one of 2k and one of 1, so it comes at no cost.
    pub fn nim_sizes() -> impl Iterator<Item = u64> {
        std::iter::once(0).chain((1..64).step_by(2))
    }
}

/// The most heaps and coins in a position that is called instant.
const INSTANT_SIZE: usize = 64;

impl Position {
    #[inline]
    pub(crate) fn plan(&self) -> Plan {
        let ending = self.ending();
        let mut live = self.live();
        let Some((index, first)) = live.next() else { return Plan::Over };
        let (abilities, alone) = (first.abilities(), live.next().is_none());
        match ending {
            _ if alone && abilities.formula(ending).is_some() => Plan::Formula { component: index },
            Ending::Normal if alone && abilities.values.is_none() => Plan::Search { only: Some(index) },
            Ending::Misere if !self.live().all(|(_, component)| component.abilities().tame) => {
                let only = alone.then_some(index);
                match self.quotient_plan() {
                    Some(plan) => Plan::Quotient(plan),
                    None if self.may_prove_tame() => Plan::TameOrSearch { only },
                    None => Plan::Search { only },
                }
            }
            _ => Plan::NimHeaps,
        }
    }

    fn quotient_plan(&self) -> Option<QuotientPlan> {
        let (game, wild) = self.live().find(|(_, component)| !component.abilities().tame)?;
        let mut largest = wild.rules().has_quotient().then_some(0)?;
        for (_, other) in self.live().filter(|(_, component)| !component.rules().plays_as(wild.rules())) {
            largest =
                other.heaps().iter().copied().fold(other.rules().is_nim().then_some(largest)?, u64::max);
        }
        Some(QuotientPlan { game, nim: QuotientPlan::nim_sizes().find(|&nim| nim >= largest)? })
    }

    /// Whether all but its tame components are heap games. The endgame of Nim is worked out for splits in two at most.
    fn may_prove_tame(&self) -> bool {
        let suits = |it: &Component| {
            it.abilities().tame || (it.rules().has_quotient() && it.moves().most_heaps_left() <= 2)
        };
        self.live().all(|(_, component)| suits(component))
    }

    /// Whether this is small and solved by formula, so that an analysis takes microseconds.
    pub fn is_instant(&self) -> bool {
        self.size() <= INSTANT_SIZE
            && match self.plan() {
                Plan::Over => true,
                Plan::Formula { component } => {
                    let component = &self.components()[component];
                    component.abilities().instant && !self.searches_for_value(component)
                }
                Plan::NimHeaps => {
                    let mut all = self.live().map(|(_, component)| component.abilities());
                    all.all(|abilities| abilities.instant && abilities.values.is_some())
                }
                Plan::Search { .. } | Plan::TameOrSearch { .. } | Plan::Quotient(_) => false,
            }
    }

    /// Whether an analysis by formula also searches for the component's Grundy value, which it does where
    /// that takes a few milliseconds at most.
    pub(crate) fn searches_for_value(&self, component: &Component) -> bool {
        let times_states = |cost: u128, &size: &u64| cost.saturating_mul(u128::from(size) + 1);
        self.ending() == Ending::Normal
            && component.state().iter().fold(component.move_count(), times_states) <= 100_000
    }
}
