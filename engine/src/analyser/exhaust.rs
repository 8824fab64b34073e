//! Solving all that a game can come to, to learn whether bots could play it within a budget.

use super::{Purpose, Query};
use crate::plan::{Plan, QuotientPlan};
use crate::{Ending, Error, Position};

impl Query<'_> {
    /// Does all the tabulating and searching that any later position of the game could need.
    pub fn exhaust(&mut self, position: &Position) -> Result<(), Error> {
        let plan = position.plan();
        if matches!(plan, Plan::Over | Plan::Formula { .. }) {
            return Ok(());
        }
        let misere = position.ending() == Ending::Misere;
        for (index, component) in position.live() {
            let abilities = component.abilities();
            if abilities.values.is_some() && (abilities.tame || !misere) {
                self.push_nim_heaps(index, component, &mut Vec::new())?;
            } else if !misere && !self.exhaust_packed(component, Ending::Normal)? {
                self.search_value(component)?;
            }
        }
        match plan {
            Plan::Quotient(plan) => self.exhaust_by_either(position, plan),
            Plan::TameOrSearch { .. } => {
                let by_values =
                    |query: &mut Self, steps| Ok(query.proved_nim_heaps(position, steps)?.map(drop));
                self.either(position, by_values, |query| query.exhaust_misere(position))
            }
            Plan::Search { .. } if misere => self.exhaust_misere(position),
            _ => Ok(()),
        }
    }

    fn exhaust_misere(&mut self, position: &Position) -> Result<(), Error> {
        if let Some((_, only)) = position.only_live()
            && self.exhaust_packed(only, Ending::Misere)?
        {
            return Ok(());
        }
        let (search, sum) = self.hold_misere(position, Purpose::Exhaust)?;
        self.search(search, |search, game| Ok(search.exhaust_misere(game, sum, game.meter)?))
    }

    /// Play may shrink the Nim heaps, and fewer of them have a quotient of their own.
    fn exhaust_by_either(&mut self, position: &Position, plan: QuotientPlan) -> Result<(), Error> {
        let by_quotient = |query: &mut Self, steps| {
            for nim in QuotientPlan::nim_sizes().take_while(|&nim| nim <= plan.nim) {
                if query.quotient(position, QuotientPlan { nim, ..plan }, steps)?.is_none() {
                    return Ok(None);
                }
            }
            Ok(Some(()))
        };
        self.either(position, by_quotient, |query| query.exhaust_misere(position))
    }
}
