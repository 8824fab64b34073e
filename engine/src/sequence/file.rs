//! A sequence as the bytes of a file, and as the lines of an OEIS b-file. `docs/sequences.md` has the format.

use std::fmt::Write;
use std::ops::Range;

use super::{Sequence, SequenceRun, allocate, sequence};
use crate::error::clip;
use crate::rules::Valuation;
use crate::{Budget, Error, Rules};

const MAGIC: &str = "nimatron sequence ";
const FORMAT: u64 = 1;
/// How many of the first values, and of the last, a reader computes again.
const CHECKED: (u64, u64) = (256, 8);
const STEPS_OF_SHORT_CHECK: u64 = 1 << 22;

impl Sequence {
    /// The contents of a file that [`from_bytes`](Self::from_bytes) reads, in this release and later ones.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the rules have no notation, or the machine has no room for the bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let rules = self.rules.to_string();
        if rules.parse().as_ref() != Ok(&self.rules) {
            let why = format!(
                "{} has no notation that a file could name it by, so it cannot be saved",
                clip(rules)
            );
            return Err(Error::InvalidArgument(why));
        }
        let width = match self.largest {
            0..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        };
        let heading = format!("{MAGIC}{FORMAT}\n{rules}\n{} {width}\n", self.heaps);
        let mut bytes = allocate((heading.len() + 4) as u64 + self.heaps as u64 * width as u64)?;
        bytes.extend(heading.bytes());
        self.iter().for_each(|value| bytes.extend(value.to_le_bytes().into_iter().take(width)));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. The period is proved again from the values, which stay
    /// in this sequence: no other answer uses them.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the bytes are something else, are damaged, or have a later format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let refuse = |why: &str| Error::InvalidArgument(why.into());
        let damaged = || refuse("the saved sequence is damaged or cut short");
        let mut rest =
            bytes.strip_prefix(MAGIC.as_bytes()).ok_or_else(|| refuse("this is not a saved sequence"))?;
        let format: u64 = line(&mut rest).and_then(|line| line.parse().ok()).ok_or_else(damaged)?;
        if format != FORMAT {
            let why =
                format!("the saved sequence has format {format}, and this release reads format {FORMAT}");
            return Err(refuse(&why));
        }
        let (mut rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
            return Err(damaged());
        }
        let rules: Rules = line(&mut rest).ok_or_else(damaged)?.parse().map_err(|why| {
            refuse(&format!("the saved sequence is of rules that this release cannot read: {why}"))
        })?;
        let (heaps, width) = line(&mut rest).and_then(|line| line.split_once(' ')).ok_or_else(damaged)?;
        let (Ok(heaps), Ok(width @ (1 | 2 | 4))) = (heaps.parse::<usize>(), width.parse::<usize>()) else {
            return Err(damaged());
        };
        if heaps.checked_mul(width) != Some(rest.len()) {
            return Err(damaged());
        }
        let value = |bytes: &[u8]| bytes.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte));
        let saved = Self::from_values(&rules, rest.chunks_exact(width).map(value))?;
        match saved.follows_its_rules() {
            Ok(true) | Err(Error::BudgetExceeded { .. }) => Ok(saved),
            _ => Err(refuse(&format!("the saved values are not those of {}", clip(rules)))),
        }
    }

    /// Whether the first values are right, and the last follow from those before them.
    fn follows_its_rules(&self) -> Result<bool, Error> {
        let budget = Budget::default().with_memory(Budget::default().memory() + 16 * self.heaps as u64);
        // Such a game must work through most of its earlier heaps to go on, so its check is kept short.
        let is_own = matches!(self.rules.abilities().sequence, Some(Valuation::Own(_)));
        let budget = if is_own { budget.with_work(STEPS_OF_SHORT_CHECK) } else { budget };
        let first = sequence(&self.rules, if is_own { 0 } else { self.upto().min(CHECKED.0) }, &budget)?;
        if !first.iter().eq(self.iter().take(first.heaps)) {
            return Ok(false);
        }
        let trusted = if is_own { 0 } else { self.upto().saturating_sub(CHECKED.1) };
        let mut run = SequenceRun::after(self, trusted, self.upto(), &budget)?;
        while !run.is_done() {
            match run.advance() {
                Err(Error::BudgetExceeded { .. }) => break,
                advanced => advanced?,
            }
        }
        Ok(run.so_far()?.iter().zip(self.iter()).all(|(computed, saved)| computed == saved))
    }

    /// The lines of an OEIS b-file for those of `heaps` that it has: the heap, a space, and its value.
    ///
    /// ```
    /// let kayles = nimatron::sequence(&"kayles".parse()?, 4, &Default::default())?;
    /// assert_eq!(kayles.b_file(3..u64::MAX), "3 3\n4 1\n");
    /// # Ok::<(), nimatron::Error>(())
    /// ```
    pub fn b_file(&self, heaps: Range<u64>) -> String {
        let mut lines = String::new();
        for (heap, value) in heaps.map_while(|heap| Some((heap, self.get(heap)?))) {
            writeln!(lines, "{heap} {value}").expect("a string takes any text");
        }
        lines
    }
}

/// Takes a line of text off the front of `bytes`.
fn line<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let (line, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
    *bytes = &rest[1..];
    str::from_utf8(line).ok()
}
