//! Many heaps of a sparse game at once: suppose that they are common, then prove it.
//!
//! If a heap is common, its value is the least common value that no split with a rare piece gives.
//! Splitting off a given rare heap is the same move from every heap, so [`BlockMex`] finds that
//! value, working on the one-byte codes of the common values (see [`Mask::code`]).
//!
//! The supposition is right when every smaller rare value is an option too. A heap's *rank* is the
//! number of those values, and [`TrialSplits`] find nearly all of them. For each that is left, a search
//! of the heap's splits either finds it or shows that the heap is rare, and then the block ends there.

use std::array::from_fn;

use super::mask::{Mask, ValueCounts};
use super::trial_splits::TrialSplits;
use super::{Heaps, Moves};
use crate::table::block_mex::BlockMex;
use crate::table::simd::{BLANK, FixedMove, Isa, LANES, ones};

pub struct Batch {
    mask: Mask,
    /// The code of each common heap, blank for the rest, and then room for a block.
    codes: Vec<u8>,
    /// The heaps that `codes` and `block_mex` account for.
    known: usize,
    block_mex: BlockMex,
    /// For even and odd heaps, each code's common value and the number of rare values below it.
    meanings: [[(u16, u8); 256]; 2],
    /// The codes below this have a rank that fits a byte.
    capacity: u8,
    /// Every heap from this one on came from this kernel.
    since: usize,
    /// The furthest that the proof of any of those heaps looked back.
    depth: usize,
    /// One for each 64 codes of rare values.
    trial_splits: [TrialSplits; 4],
}

impl Batch {
    pub fn new(mask: Mask, moves: &Moves) -> Self {
        let mut capacity = BLANK;
        let meanings = from_fn(|heap| {
            let mut rank = 0;
            from_fn(|code| {
                let value = mask.value(code as u16, heap, true);
                // A rank past a byte is never used, and a mask of the top bit has no rare value above a common one.
                while rank <= u8::MAX.into() && mask.value(rank, heap, false) < value {
                    rank += 1;
                }
                if rank > u8::MAX.into() {
                    capacity = capacity.min(code as u8);
                }
                (value, rank as u8)
            })
        });
        let mut block_mex = BlockMex::default();
        for &taken in moves.takes.iter().filter(|&&taken| mask.keeps_class(taken)) {
            block_mex.add(FixedMove { amount: taken as u32, code: 0 });
        }
        Self {
            mask,
            codes: vec![BLANK],
            known: 1,
            block_mex,
            meanings,
            capacity,
            since: 1,
            depth: moves.reach,
            trial_splits: Default::default(),
        }
    }

    /// Whether the codes of all values up to `largest` fit a byte.
    pub fn fits(&self, largest: u16) -> bool {
        self.mask.largest_code(largest) < BLANK.into()
    }

    /// The latest run of heaps whose values each follow from a bounded number before them: its
    /// length, and that number.
    pub fn run(&self, heaps: usize) -> Option<(usize, usize)> {
        (self.known == heaps).then_some((heaps - self.since, self.depth))
    }

    /// Takes in the heaps that were computed one by one.
    fn catch_up(&mut self, moves: &Moves, values: &[u16]) {
        let room = values.len() + LANES;
        if self.codes.len() < room {
            self.codes.reserve_exact(room + room / 8 - self.codes.len());
            self.codes.resize(room + room / 8, BLANK);
        }
        for (heap, &value) in values.iter().enumerate().skip(self.known) {
            let code = self.mask.code(value) as u8;
            self.since = heap + 1;
            if self.mask.is_common(heap, value) {
                self.codes[heap] = code;
            } else {
                self.codes[heap] = BLANK;
                self.depth = self.depth.max(heap + moves.reach);
                for taken in &moves.splits {
                    self.block_mex.add(FixedMove { amount: (heap + taken) as u32, code });
                }
            }
        }
        self.known = values.len();
    }

    /// Appends up to [`LANES`] supposed values, and returns their ranks. The last `moves.reach`
    /// heaps must be common, and `largest` must fit.
    pub fn suppose(
        &mut self,
        isa: Isa,
        moves: &Moves,
        values: &mut Vec<u16>,
        largest: u16,
        ticks: &mut u64,
    ) -> [u8; LANES] {
        self.catch_up(moves, values);
        let start = values.len();
        let limit = (self.mask.largest_code(largest) / 16 * 16 + 16).min(self.capacity.into()) as u8;
        let end = start + self.block_mex.fill(isa, &mut self.codes, start, limit, ticks);
        let mut ranks = [0; LANES];
        values.extend(self.codes[start..end].iter().zip(&mut ranks).zip(start..).map(
            |((&code, rank), heap)| {
                let value;
                (value, *rank) = self.meanings[heap % 2][usize::from(code)];
                value
            },
        ));
        ranks
    }

    /// The number of heaps whose values are right, counting those before the block.
    pub fn prove(
        &mut self,
        heaps: Heaps,
        counts: &ValueCounts,
        ranks: [u8; LANES],
        ticks: &mut u64,
    ) -> usize {
        let start = self.known;
        let words = usize::from(ranks.into_iter().fold(0, u8::max)).div_ceil(64);
        let mut unproved = [[0; LANES]; 4];
        for (word, trial_splits) in self.trial_splits[..words].iter_mut().enumerate() {
            let needed = ranks.map(|rank| LOWEST[usize::from(rank).saturating_sub(64 * word)]);
            unproved[word] = trial_splits.unproved(heaps.isa, &self.codes, start, word, needed, ticks);
        }
        self.known = heaps.values.len();
        if unproved[..words].iter().flatten().fold(0, |any, set| any | set) == 0 {
            return self.known;
        }
        for lane in 0..self.known - start {
            for (word, sets) in unproved[..words].iter().enumerate() {
                for code in ones(sets[lane]).map(|bit| 64 * word + bit) {
                    if !self.search(heaps, counts, start + lane, code, ticks) {
                        self.known = start + lane;
                        return self.known;
                    }
                }
            }
        }
        self.known
    }

    /// Whether the rare value with this code is an option of `heap`.
    fn search(
        &mut self,
        heaps: Heaps,
        counts: &ValueCounts,
        heap: usize,
        code: usize,
        ticks: &mut u64,
    ) -> bool {
        let Heaps { isa, moves, values, .. } = heaps;
        let wanted = self.mask.value(code as u16, heap, false);
        let before = *ticks;
        *ticks += 200;
        if moves.unsplit_options(values, heap).any(|value| value == wanted) {
            return true;
        }
        for pairs in heaps.all_pairs(heap, 1) {
            let hits = isa.find(pairs.larger, pairs.smaller, wanted);
            *ticks += 40 + (pairs.larger.len() - hits.map_or(0, |hits| hits.start)) as u64 / 8;
            let Some(hits) = hits else { continue };
            // The smaller piece becomes a trial split. It will give this value again whenever the
            // larger piece's value recurs, so the most frequent such value is best.
            let likeliest = hits.indices().max_by_key(|&index| counts.count(pairs.larger[index]));
            let piece = pairs.size - likeliest.expect("there is a hit");
            let split = FixedMove { amount: (piece + pairs.taken) as u32, code: self.codes[piece] };
            self.depth = self.depth.max(split.amount as usize);
            if split.code != BLANK {
                self.trial_splits[code / 64].learn(split, *ticks - before);
            }
            return true;
        }
        false
    }
}

/// Entry `i` has its lowest `i` bits set, or all from 64 on.
static LOWEST: [u64; 256] = {
    let mut sets = [u64::MAX; 256];
    let mut i = 0;
    while i < 64 {
        sets[i] = (1 << i) - 1;
        i += 1;
    }
    sets
};
