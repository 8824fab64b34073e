//! Sets of values as arrays of flags, for the kernels that work one heap at a time.

use std::array::from_fn;
use std::ops::Range;

/// A flag for every `u16`, which spares the bounds checks.
pub struct Flags(Box<[bool; 1 << 16]>);

impl Default for Flags {
    fn default() -> Self {
        Self(vec![false; 1 << 16].try_into().expect("the lengths agree"))
    }
}

impl Flags {
    /// The flags of the values below `bound`.
    pub fn below(&mut self, bound: usize) -> &mut [bool] {
        &mut self.0[..bound]
    }

    /// Sets the flag of each item's value.
    #[inline(never)] // The loop needs every register.
    pub fn mark<T: Copy>(&mut self, items: &[T], value: impl Fn(T) -> u16) {
        let (flags, (groups, rest)) = (&mut *self.0, items.as_chunks::<4>());
        for group in groups {
            // Loading a group before storing any of it keeps the loads from waiting on the stores.
            set(flags, from_fn::<_, 4, _>(|i| value(group[i])));
        }
        set(flags, rest.iter().map(|&item| value(item)));
    }

    /// Sets the flag of each `left[i] ^ right[i]`.
    pub fn mark_pairs(&mut self, left: &[u16], right: &[u16]) {
        let flags = &mut *self.0;
        let ((lefts, left_rest), (rights, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
        for (left, right) in lefts.iter().zip(rights) {
            let options = [0, 4].map(|at| word(&left[at..]) ^ word(&right[at..]));
            for options in options {
                set(flags, [0, 16, 32, 48].map(|shift| (options >> shift) as u16));
            }
        }
        set(flags, left_rest.iter().zip(right_rest).map(|(left, right)| left ^ right));
    }
}

#[inline(always)]
fn set(flags: &mut [bool; 1 << 16], values: impl IntoIterator<Item = u16>) {
    for value in values {
        flags[usize::from(value)] = true;
    }
}

/// The first four values as one integer.
#[inline(always)]
pub fn word(values: &[u16]) -> u64 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|i| u64::from(values[i]));
    a | (b << 16) | (c << 32) | (d << 48)
}

/// The least value in `range` whose flag is not set.
#[inline]
pub fn first_missing(seen: &[bool], range: Range<usize>) -> Option<usize> {
    let (words, _) = seen[range.clone()].as_chunks::<8>();
    for (index, word) in words.iter().enumerate() {
        let missing = u64::from_le_bytes(word.map(u8::from)) ^ u64::from_le_bytes([1; 8]);
        if missing != 0 {
            return Some(range.start + 8 * index + missing.trailing_zeros() as usize / 8);
        }
    }
    (range.start + 8 * words.len()..range.end).find(|&value| !seen[value])
}
