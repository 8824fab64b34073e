//! Misère questions that a quotient or search may answer, whichever promises to be cheaper.
//!
//! The quotient is first given about as many steps as search would take, which is judged from the position alone.
//! If that is too few, search has the whole budget, and after it the quotient has. So neither takes anything from
//! the other, and which of them answers does not depend on what is kept.

use super::{Basis, NimHeap, Query, Verdict};
use crate::misere::{Goal, values_decide};
use crate::plan::{Plan, QuotientPlan};
use crate::rules::{Flow, Sink, Stop};
use crate::{Ending, Error, Method, Position, Quotient};

/// A search that is judged to take less than this ends in a few milliseconds, and is begun at once.
const LEAST_TRIAL: u64 = 1 << 16;
/// What a quotient may cost that is only to explain a verdict: some tens of milliseconds.
const EXPLAINING: u64 = 1 << 20;
/// The most that is spent on proving a game tame. That is not kept, and nearly always ends within a few heaps.
const TAMING: u64 = 1 << 16;

impl Query<'_> {
    /// The quotient that covers `position`, and Nim heaps up to `nim` too, if `steps` and the budget allow it.
    pub(super) fn quotient(
        &mut self,
        position: &Position,
        plan: QuotientPlan,
        steps: u64,
    ) -> Result<Option<Quotient>, Error> {
        let (rules, budget) = (position.components()[plan.game].rules(), self.meter().budget());
        let own = position.live().filter(|(_, component)| !component.rules().is_nim());
        let upto = own.flat_map(|(_, component)| component.heaps()).copied().max();
        let allowed = budget.clone().with_work(steps.min(budget.work()));
        let (goal, meter) = (Goal { rules, nim: plan.nim, upto }, self.tables.meter.aside(&allowed));
        match self.analyser.quotients.reach(goal, &meter, &mut self.unkept, false) {
            (quotient, Ok(())) => Ok(quotient),
            (_, Err(Error::BudgetExceeded { .. })) => Ok(None),
            (_, Err(error)) => Err(error),
        }
    }

    /// Answers `by_quotient`, which is given the steps that one may cost, or else `by_search`.
    pub(super) fn either<T>(
        &mut self,
        position: &Position,
        mut by_quotient: impl FnMut(&mut Self, u64) -> Result<Option<T>, Error>,
        by_search: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.meter().formula(8 + position.size() as u64 / 4)?;
        let (trial, whole) = (trial_steps(position), self.meter().budget().work());
        if trial >= LEAST_TRIAL
            && let Some(answer) = by_quotient(self, trial)?
        {
            return Ok(answer);
        }
        let before = self.spending();
        match by_search(self) {
            Err(error @ Error::BudgetExceeded { .. }) if trial < whole.max(LEAST_TRIAL) => {
                self.abandon_searches(before);
                by_quotient(self, whole)?.ok_or(error)
            }
            answer => answer,
        }
    }

    pub(super) fn quotient_verdict(
        &mut self,
        position: &Position,
        plan: QuotientPlan,
    ) -> Result<Verdict, Error> {
        let only = position.only_live().map(|(index, _)| index);
        let by_quotient = |query: &mut Self, steps| {
            Ok(query.quotient(position, plan, steps)?.map(|quotient| {
                query.tables.used(Method::Quotient);
                let is_win = !quotient.is_lost(quotient.element_of(position).into());
                Verdict { is_win, basis: Basis::Quotient(quotient) }
            }))
        };
        self.either(position, by_quotient, |query| query.search_verdict(position, only))
    }

    /// The verdict on a sum of different games: by the rule of Nim if they prove tame, or else by search.
    pub(super) fn tame_verdict(
        &mut self,
        position: &Position,
        only: Option<usize>,
    ) -> Result<Verdict, Error> {
        let by_values = |query: &mut Self, steps| {
            Ok(query.proved_nim_heaps(position, steps)?.map(|heaps| Verdict::of_nim(heaps, Ending::Misere)))
        };
        self.either(position, by_values, |query| query.search_verdict(position, only))
    }

    /// The Nim heaps that a misère position plays as, if `steps` prove that it does.
    pub(super) fn proved_nim_heaps(
        &mut self,
        position: &Position,
        steps: u64,
    ) -> Result<Option<Vec<NimHeap>>, Error> {
        let (budget, before) = (self.meter().budget(), self.spending());
        let allowed = budget.clone().with_work(steps.min(budget.work()).min(TAMING));
        let meter = self.meter().aside(&allowed);
        let mut unproved = position.live().filter(|(_, component)| !component.abilities().tame);
        let proved = unproved.try_fold(true, |all, (_, it)| {
            Ok(all && values_decide(it.rules(), it.heaps().iter().copied().max().unwrap_or(0), &meter)?)
        });
        match proved.and_then(|proved| proved.then(|| self.nim_heaps(position)).transpose()) {
            Err(Error::BudgetExceeded { .. }) => {
                self.meter().refund_to(before.0, before.1);
                Ok(None)
            }
            heaps => heaps,
        }
    }

    /// The winning moves by search, and from where that runs out by a quotient, which lists them in the same order.
    pub(super) fn misere_moves_by_either(&mut self, position: &Position, sink: Sink) -> Flow {
        let (before, mut given) = (self.spending(), 0i64);
        let searched = self.misere_moves(position, &mut |mv| {
            given += 1;
            sink(mv)
        });
        let (Err(Stop::Failed(Error::BudgetExceeded { .. })), Plan::Quotient(plan)) =
            (&searched, position.plan())
        else {
            return searched;
        };
        self.abandon_searches(before);
        let Some(quotient) = self.quotient(position, plan, u64::MAX)? else { return searched };
        quotient.winning_moves(position, self.meter(), &mut |mv| {
            given -= 1;
            if given < 0 { sink(mv) } else { Ok(()) }
        })
    }

    /// A quotient by which to explain a verdict that search has given, if one is cheap.
    pub fn explaining_quotient(&mut self, position: &Position) -> Result<Option<Quotient>, Error> {
        let Plan::Quotient(plan) = position.plan() else { return Ok(None) };
        self.quotient(position, plan, EXPLAINING)
    }
}

/// The steps to give a quotient before search is tried: a few for each sum that search could meet. They come in
/// powers of 4, so that a failure that is kept also answers for positions nearby.
pub(super) fn trial_steps(position: &Position) -> u64 {
    /// With more objects than this, the count of sums no longer matters.
    const MOST_OBJECTS: u64 = 256;
    let heaps =
        || position.live().flat_map(|(_, it)| it.heaps().iter().enumerate().map(move |heap| (it, heap)));
    let splits = heaps().take(64).any(|(component, (heap, _))| component.heap_moves(heap).breaks());
    let (mut product, mut objects, mut largest) = (1u64, 0u64, 0);
    for (_, (_, &size)) in heaps() {
        (product, objects, largest) =
            (product.saturating_mul(size + 1), objects.saturating_add(size), size.max(largest));
    }
    let mut sums = if splits { u64::MAX } else { product };
    if objects <= MOST_OBJECTS {
        // The partitions of each number of objects. Heaps of 1 add little, since they cancel or are dead.
        let mut partitions = [0u64; MOST_OBJECTS as usize + 1];
        partitions[0] = 1;
        for part in 2..=largest.min(48) as usize {
            (part..=objects as usize).for_each(|total| partitions[total] += partitions[total - part]);
        }
        sums = sums.min(partitions[..=objects as usize].iter().sum());
    }
    if sums >= 1 << 60 { u64::MAX } else { 4 << (sums.ilog2() / 2 * 2) }
}
