//! Games whose moves only take from a heap: subtraction games and `squares`.
//!
//! While values fit a byte, each amount is a [`FixedMove`] of a [`BlockMex`]. After that each heap's
//! options are marked one by one. An amount costs nothing until the heaps reach it.

use std::iter::Peekable;

use super::block_mex::BlockMex;
use super::mex::{Flags, first_missing};
use super::simd::{BLANK, FixedMove, Isa, LANES};
use super::{CHUNK_TICKS, Full};

/// The most heaps in a chunk, however cheap they look at its start.
const CHUNK_HEAPS: usize = 4096;

/// Extends the values of one game.
pub struct Taking {
    isa: Isa,
    /// The amounts that the heaps have not reached, ascending.
    waiting: Peekable<Box<dyn Iterator<Item = u64> + Send>>,
    amounts: Vec<usize>,
    block_mex: BlockMex,
    /// A block of blanks, then the values as bytes.
    codes: Vec<u8>,
    flags: Option<Flags>,
    largest: u16,
}

impl Taking {
    /// Starts after heap 0.
    pub fn new(isa: Isa, amounts: impl Iterator<Item = u64> + Send + 'static) -> Self {
        let waiting = (Box::new(amounts) as Box<dyn Iterator<Item = u64> + Send>).peekable();
        let codes = [BLANK; LANES].into_iter().chain([0]).collect();
        Self { isa, waiting, amounts: vec![], block_mex: BlockMex::default(), codes, flags: None, largest: 0 }
    }

    /// Moves a new kernel past `values`, of which `largest` is the largest.
    pub fn skip(&mut self, values: &[u16], largest: u16) {
        self.largest = largest;
        self.admit(values.len());
        if self.fits_bytes() {
            self.codes.extend(values[1..].iter().map(|&value| value as u8));
        }
    }

    /// Appends values, to no more than `goal` in all, and returns the ticks to charge.
    ///
    /// The chunk's length and charge depend only on the heaps before it. So a set of amounts costs
    /// exactly what a longer set does, until the heaps reach the first amount that it lacks.
    pub fn grow(&mut self, values: &mut Vec<u16>, goal: usize) -> Result<u64, Full> {
        let start = values.len();
        let reached = self.amounts.partition_point(|&amount| amount < start);
        let largest = usize::from(self.largest);
        let each =
            if self.fits_bytes() { 50 + reached * (32 + largest) / 150 } else { 2 * reached + largest / 8 };
        let end = goal.min(start + (CHUNK_TICKS as usize / each).clamp(LANES, CHUNK_HEAPS));
        while values.len() < end {
            self.admit(values.len() + LANES);
            if self.fits_bytes() {
                self.push_block(values, end);
            } else {
                self.push_one(values)?;
            }
        }
        Ok(((end - start) * each) as u64)
    }

    /// Whether the next value, which is at most one above the largest, is sure to fit a byte.
    fn fits_bytes(&self) -> bool {
        self.largest < u16::from(BLANK) - 1
    }

    fn admit(&mut self, below: usize) {
        while let Some(amount) = self.waiting.next_if(|&amount| amount < below as u64) {
            self.amounts.push(amount as usize);
            self.block_mex.add(FixedMove { amount: amount as u32, code: 0 });
        }
    }

    fn push_block(&mut self, values: &mut Vec<u16>, end: usize) {
        let start = LANES + values.len();
        self.codes.resize(start + LANES, BLANK);
        let limit = (self.largest + 2).next_multiple_of(16).min(BLANK.into()) as u8;
        let filled = self.block_mex.fill(self.isa, &mut self.codes, start, limit, &mut 0);
        let block = &self.codes[start..start + filled.min(end - values.len())];
        self.largest = block.iter().fold(self.largest, |largest, &code| largest.max(code.into()));
        values.extend(block.iter().map(|&code| u16::from(code)));
    }

    fn push_one(&mut self, values: &mut Vec<u16>) -> Result<(), Full> {
        let heap = values.len();
        let bound = usize::from(self.largest) + 1;
        let flags = self.flags.get_or_insert_default();
        flags.below(bound).fill(false);
        let (earlier, fitting) = (&values[..], self.amounts.partition_point(|&amount| amount <= heap));
        flags.mark(&self.amounts[..fitting], move |amount| earlier[heap - amount]);
        let value = first_missing(flags.below(bound), 0..bound).unwrap_or(bound);
        let value = value.try_into().map_err(|_| Full)?;
        self.largest = self.largest.max(value);
        values.push(value);
        Ok(())
    }
}
