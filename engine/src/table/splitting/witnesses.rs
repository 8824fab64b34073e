//! Quick proofs that rare values are options of common heaps.
//!
//! A witness is a common part of fixed size. With the common heap that makes up the rest it gives
//! some rare value, so a few hundred witnesses, each tried on a whole block at once, give nearly
//! all of them. A search supplies the others and each find becomes a witness, so the values that
//! are hardest to supply gather the most. Old witnesses retire at the pace that balances the two
//! costs.

use crate::table::simd::{Isa, LANES, Tap, Taps};

/// Trying witnesses should take this many times as long as searching.
const BALANCE: u64 = 4;
/// How many witnesses retire together.
const RETIRING: usize = 8;

/// The witnesses for one word of 64 codes.
#[derive(Default)]
pub struct Witnesses {
    /// The oldest first.
    taps: Taps,
    /// A running mean of the ticks that a search takes.
    search_ticks: u64,
    /// The ticks spent on trying witnesses since some last retired.
    trial_ticks: u64,
}

impl Witnesses {
    /// For each heap of the block, those of the codes in `needed` that no witness supplies.
    pub fn unproved(
        &mut self,
        isa: Isa,
        codes: &[u8],
        start: usize,
        word: usize,
        needed: [u64; LANES],
        ticks: &mut u64,
    ) -> [u64; LANES] {
        if self.trial_ticks > BALANCE * RETIRING as u64 * self.search_ticks {
            self.taps.remove_first(RETIRING);
            self.trial_ticks = 0;
        }
        let width = 64 - needed.iter().fold(0, |any, set| any | set).leading_zeros() as usize;
        let before = *ticks;
        let supplied = isa.spread(codes, start, &self.taps, word, width, ticks);
        self.trial_ticks += *ticks - before;
        std::array::from_fn(|lane| needed[lane] & !supplied[lane])
    }

    /// Keeps a witness that took this many ticks to find.
    pub fn learn(&mut self, witness: Tap, ticks: u64) {
        self.taps.push(witness);
        self.search_ticks = (15 * self.search_ticks + ticks) / 16;
    }
}
