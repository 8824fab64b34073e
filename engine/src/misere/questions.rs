//! The misère questions that a position or a sequence answers beyond who wins.

use std::ops::Range;

use super::Genus;
use crate::analyser::Query;
use crate::error::clip;
use crate::{Budget, Ending, Error, Outcome, Position, Rules};

impl Position {
    /// The genus, which is the same under either ending.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome).
    pub fn genus(&self, budget: &Budget) -> Result<Genus, Error> {
        let misere = self.clone().with_ending(Ending::Misere);
        Query::new(budget).ask(|query| query.genus(&misere))
    }

    /// [`Genus::misere_value`], which may be found where the whole genus is beyond the budget.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome).
    pub fn misere_value(&self, budget: &Budget) -> Result<u64, Error> {
        let misere = self.clone().with_ending(Ending::Misere);
        Query::new(budget).ask(|query| query.misere_value(&misere))
    }

    /// Whether it and every position that play can reach have the genus of a Nim position. The misère rule of Nim
    /// then decides any sum of such positions.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome).
    pub fn is_tame(&self, budget: &Budget) -> Result<bool, Error> {
        Query::new(budget).ask(|query| query.is_tame(self))
    }
}

/// Who wins each of these single heaps, or lone heads, in misère play. They share the budget.
///
/// # Errors
/// As [`sequence`](crate::sequence()).
pub fn misere_outcomes(rules: &Rules, heaps: Range<u64>, budget: &Budget) -> Result<Vec<Outcome>, Error> {
    let outcome = |query: &mut Query, it: &Position| query.is_win(it).map(Outcome::of);
    require_sequence(rules)?;
    Query::new(budget).ask(|query| query.each_alone(rules, heaps.clone(), outcome))
}

/// The genus of each of these single heaps, or lone heads. They share the budget, and one that it does not reach
/// is `None`.
///
/// # Errors
/// As [`sequence`](crate::sequence()).
pub fn genera(rules: &Rules, heaps: Range<u64>, budget: &Budget) -> Result<Vec<Option<Genus>>, Error> {
    require_sequence(rules)?;
    Query::new(budget).ask(|query| query.genera(rules, heaps.clone()))
}

fn require_sequence(rules: &Rules) -> Result<(), Error> {
    let why = || {
        format!(
            "{} has no misère sequence, which needs the values of independent heaps or coins",
            clip(rules)
        )
    };
    if rules.has_sequence() { Ok(()) } else { Err(Error::InvalidArgument(why())) }
}
