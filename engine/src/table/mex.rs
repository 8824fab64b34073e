//! Sets of values as arrays of flags, for the kernels that work one heap at a time.

use std::ops::Range;

/// Sets the flag of each item's value.
#[inline(always)]
pub fn mark<T: Copy>(seen: &mut [bool], items: &[T], value: impl Fn(T) -> u16) {
    let (groups, rest) = items.as_chunks::<8>();
    for group in groups {
        // Loading a group before storing any of it keeps the loads from waiting on the stores.
        for value in group.map(&value) {
            seen[usize::from(value)] = true;
        }
    }
    for &item in rest {
        seen[usize::from(value(item))] = true;
    }
}

/// The least value in `range` whose flag is not set.
pub fn first_missing(seen: &[bool], range: Range<usize>) -> Option<usize> {
    let (words, _) = seen[range.clone()].as_chunks::<8>();
    let full = words.iter().take_while(|&&word| word == [true; 8]).count();
    (range.start + 8 * full..range.end).find(|&value| !seen[value])
}
