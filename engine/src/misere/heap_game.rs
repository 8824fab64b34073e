//! A heap game as misère theory needs it: what each heap may become, and when that repeats.

use std::sync::Arc;

use crate::budget::Meter;
use crate::rules::State;
use crate::table::Theorem;
use crate::{Error, Period, Rules};

#[derive(Clone)]
pub(super) struct HeapGame {
    pub rules: Rules,
    /// As [`FiniteCode::digits`](crate::rules::FiniteCode::digits), if the game has such a code.
    pub digits: Option<Arc<[(u64, u8)]>>,
}

impl HeapGame {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            digits: rules.abilities().code.as_ref().map(|code| code.digits().into()),
        }
    }

    /// The heaps that each move leaves of one heap.
    pub fn options(&self, size: u64, meter: &Meter) -> impl Iterator<Item = Result<State, Error>> {
        self.rules.moves().moves(&[size], 0).map(move |mv| {
            meter.work(2)?;
            let mut option = State::from_slice(&[size]);
            self.rules.moves().apply(&mut option, &mv);
            option.retain(|heap| *heap > 0);
            Ok(option)
        })
    }

    /// The period that these `classes` of heaps 0, 1, 2… prove. The class of a heap must follow from those of its
    /// options, and that of a sum from those of its heaps.
    ///
    /// If a move takes at most t and leaves at most k heaps, a period p from heap n₀ ≥ 1 that holds up to heap
    /// k(n₀ + p) + t holds for ever: each option of a later heap has a piece that can lose p and keep its class.
    pub fn period(&self, classes: &[u16], meter: &Meter) -> Result<Option<Period>, Error> {
        let Some(digits @ [.., (most_taken, _)]) = self.digits.as_deref() else { return Ok(None) };
        let heaps = classes.len() as u64;
        // Long lists are tried only now and then, since a try reads all of one.
        if heaps <= *most_taken || (heaps > 1024 && !heaps.is_multiple_of(128)) {
            return Ok(None);
        }
        meter.work(2 + heaps / 64)?;
        let most_heaps = digits.iter().map(|&(_, digit)| u64::from(digit.ilog2())).fold(2, u64::max);
        let found = Theorem::GuySmith { reach: *most_taken as usize }.prove(classes).map(Period::from);
        Ok(found.filter(|found| heaps >= most_heaps * (found.preperiod.max(1) + found.period) + most_taken))
    }
}

/// A heap among the first `known` that is of the same class as `heap`, if there is one.
pub(super) fn representative(heap: u64, known: usize, period: Option<Period>) -> Option<usize> {
    if heap < known as u64 { Some(heap as usize) } else { period.map(|period| period.fold(heap) as usize) }
}
