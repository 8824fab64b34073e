//! How many positions of several heaps are lost, from how many single heaps have each Grundy value.
//!
//! For a mask of bits, give a heap the sign -1 if its value has an odd number of them, and else +1. The signs of
//! a position's heaps multiply to +1 under every mask if its nim-sum is 0, and otherwise under exactly half. So
//! the count is the mean, over all masks, of those products summed over all positions. That sum depends only on
//! the total of the heaps' signs, which the Walsh-Hadamard transform finds for every mask at once.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};

use crate::budget::Meter;
use crate::sequence::allocate;
use crate::{Budget, Error};

/// The sizes that a heap may have, in the form from which positions of value 0 are counted.
///
/// ```
/// use nimatron::{Budget, Spectrum, sequence};
///
/// let budget = Budget::default();
/// let squares = sequence(&"squares".parse()?, 29, &budget)?;
/// let spectrum = Spectrum::new(squares.iter().map(|value| (value, 1)), &budget)?;
/// assert_eq!(spectrum.lost_multisets(3, None, &budget)?, 1160u32.into());
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Spectrum {
    sizes: i64,
    /// There are 2^bits masks.
    bits: u32,
    /// Each total of signs, with how many masks have it.
    totals: BTreeMap<i64, u64>,
}

impl Spectrum {
    /// From Grundy values, each with how many sizes of heap have it. A value may be listed again.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if there are 2^63 sizes or more, or the budget's errors. It holds eight
    /// bytes for each value up to the power of two above the largest.
    pub fn new(counts: impl IntoIterator<Item = (u64, u64)>, budget: &Budget) -> Result<Self, Error> {
        let (meter, mut sizes, mut table) = (Meter::new(budget), 0i64, vec![0i64]);
        for (value, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            meter.tick(1)?;
            sizes = sizes.checked_add_unsigned(count).ok_or_else(|| {
                Error::InvalidArgument(format!("a heap may have at most {} sizes", i64::MAX))
            })?;
            if value >= table.len() as u64 {
                let length = value.saturating_add(1).checked_next_power_of_two().unwrap_or(u64::MAX);
                meter.memory((length - table.len() as u64).saturating_mul(8))?;
                let mut longer = allocate(length)?;
                longer.append(&mut table);
                longer.resize(length as usize, 0);
                table = longer;
            }
            table[value as usize] += count.cast_signed();
        }
        let bits = table.len().ilog2();
        for half in (0..bits).map(|bit| 1 << bit) {
            meter.work(table.len() as u64 / 32)?;
            for (without, with) in table.chunks_mut(2 * half).map(|block| block.split_at_mut(half)) {
                without.iter_mut().zip(with).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let mut totals = BTreeMap::new();
        for total in table {
            meter.work(1)?;
            let masks = totals.entry(total).or_insert(0);
            *masks += 1;
            meter.memory(if *masks == 1 { 32 } else { 0 })?;
        }
        Ok(Self { sizes, bits, totals })
    }

    /// How many lists of this many heaps have value 0, or the remainder of that by `modulus`.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the modulus is 0, or the budget's errors.
    pub fn lost_lists(
        &self,
        heaps: u64,
        modulus: Option<&BigUint>,
        budget: &Budget,
    ) -> Result<BigUint, Error> {
        let meter = Meter::new(budget);
        // The mean divides by the number of masks, which a remainder by this multiple still allows.
        let wider = nonzero(modulus)?.map(|modulus| BigInt::from(modulus << self.bits));
        let (words, products) = match &wider {
            Some(wider) => (1 + wider.bits() / 64, 64),
            None => (self.words(heaps), 1),
        };
        self.afford(words, words.saturating_mul(words.isqrt()).saturating_mul(products), &meter)?;
        self.mean(modulus, |total| {
            meter.work(words * words.isqrt() * products)?;
            Ok(match &wider {
                Some(wider) => total.modpow(&heaps.into(), wider),
                None => (0..u64::BITS - heaps.leading_zeros()).rev().fold(BigInt::from(1), |power, bit| {
                    if heaps >> bit & 1 == 1 { &power * &power * &total } else { &power * &power }
                }),
            })
        })
    }

    /// As [`lost_lists`](Self::lost_lists), where the order of the heaps does not matter.
    ///
    /// # Errors
    /// The same. A modulus saves no work here.
    pub fn lost_multisets(
        &self,
        heaps: u64,
        modulus: Option<&BigUint>,
        budget: &Budget,
    ) -> Result<BigUint, Error> {
        let (meter, words) = (Meter::new(budget), self.words(heaps));
        self.afford(words, heaps.saturating_mul(4 + words / 4), &meter)?;
        self.mean(nonzero(modulus)?, |total| {
            // With p signs of +1 and q of -1, the sums for 0, 1, 2… heaps are the coefficients of
            // (1 - x)^-p (1 + x)^-q. Its derivative gives each from the two before it.
            let (mut before, mut sum) = (BigInt::ZERO, BigInt::from(1));
            for count in 1..=heaps {
                meter.work(4 + words / 4)?;
                let next =
                    (&total * &sum + before * (i128::from(self.sizes) + i128::from(count) - 2)) / count;
                before = std::mem::replace(&mut sum, next);
            }
            Ok(sum)
        })
    }

    /// The length of the number of all lists of heaps.
    fn words(&self, heaps: u64) -> u64 {
        1 + heaps.saturating_mul((i64::BITS - (self.sizes - 1).max(0).leading_zeros()).into()) / 64
    }

    fn afford(&self, words: u64, steps_each: u64, meter: &Meter) -> Result<(), Error> {
        meter.afford(steps_each.saturating_mul(self.totals.len() as u64))?;
        meter.memory(words.saturating_mul(64))
    }

    fn mean(
        &self,
        modulus: Option<&BigUint>,
        sum_for: impl Fn(BigInt) -> Result<BigInt, Error>,
    ) -> Result<BigUint, Error> {
        let terms = self.totals.iter().map(|(&total, &masks)| Ok(sum_for(total.into())? * masks));
        let (_, mean) = (terms.sum::<Result<BigInt, Error>>()? >> self.bits).into_parts();
        Ok(match modulus {
            Some(modulus) => mean % modulus,
            None => mean,
        })
    }
}

fn nonzero(modulus: Option<&BigUint>) -> Result<Option<&BigUint>, Error> {
    match modulus {
        Some(modulus) if modulus.bits() == 0 => Err(Error::InvalidArgument("a modulus is at least 1".into())),
        _ => Ok(modulus),
    }
}
