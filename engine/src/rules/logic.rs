//! What a ruleset must do, and the shortcuts that it may offer.

use rand::RngExt;
use smallvec::SmallVec;

use super::{Tables, Valuation};
use crate::{Ending, Error, Move, Take, heap_label};

pub(crate) type State = SmallVec<[u64; 8]>;
pub(crate) type Moves = Box<dyn Iterator<Item = Move> + Send + Sync>;
/// A named generator, since `SmallRng` may differ between platforms and releases.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Receives moves one at a time, until it has had enough.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Move) -> Flow;
pub(crate) type Flow = Result<(), Stop>;

pub(crate) enum Stop {
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// One ruleset at work on its states. Moves are made in component 0, and the caller places them.
///
/// `moves` and `check` are enough for search to solve a game. The rest is speed and explanation.
pub(crate) trait Logic: Send + Sync {
    /// Every legal move, once each.
    fn moves(&self, state: &[u64]) -> Moves;

    /// Says why a move is illegal, given that it names distinct heaps or coins that exist.
    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String>;

    fn validate(&self, _state: &[u64]) -> Result<(), String> {
        Ok(())
    }

    #[inline(always)]
    fn apply(&self, state: &mut State, mv: &Move) {
        for take in mv.takes() {
            state[take.heap] -= take.count;
            if let Some([left, right]) = take.into {
                state[take.heap] = left;
                state.insert(take.heap + 1, right);
            }
        }
        for &coin in mv.flips() {
            state[coin] ^= 1;
        }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        self.move_count(state) > 0
    }

    /// The length of `moves`, saturating.
    fn move_count(&self, state: &[u64]) -> u128 {
        self.moves(state).count() as u128
    }

    /// The move at `index` of `moves`, or for a list too long to walk, any random move.
    fn nth_move(&self, state: &[u64], index: u128, _rng: &mut Rng) -> Move {
        self.moves(state).nth(index as usize).expect("the index is below the count")
    }

    /// Plays a random move in place, if there is one. It is compiled for each ruleset, so that
    /// the move is never built.
    fn play_random(&self, state: &mut State, rng: &mut Rng) -> bool {
        let count = self.move_count(state);
        if count > 0 {
            let mv = self.nth_move(state, random_below(count, rng), rng);
            self.apply(state, &mv);
        }
        count > 0
    }

    /// The move that takes all it can from the largest heap.
    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        largest(state.iter().copied()).map(|(heap, size)| Move::take(heap, size))
    }

    /// Rewrites a state as the simplest one with the same game tree, so that search meets it once.
    fn simplify(&self, _state: &mut State) {}

    /// How heaps are valued, where each is a game by itself.
    fn valuation(&self) -> Option<Valuation> {
        None
    }

    /// The Nim heaps that the state equals, as pairs of a cell of the state and its value.
    /// Returns false, having given none, if the ruleset has no such shortcut.
    fn terms(
        &self,
        _state: &[u64],
        _tables: &Tables,
        _each: &mut dyn FnMut(usize, u64),
    ) -> Result<bool, Error> {
        Ok(false)
    }

    /// Every move that changes the term at `cell` to `target`, which may be higher than it was.
    fn moves_to(&self, _state: &[u64], _cell: usize, _target: u64, _: &Tables, _: Sink) -> Flow {
        Ok(())
    }

    /// Whether the misère Nim rule holds on the terms, in any sum of such games.
    fn is_tame(&self) -> bool {
        false
    }

    /// The verdict on this game alone, where a formula gives it and `terms` would not.
    fn is_win(&self, _state: &[u64], _ending: Ending) -> Option<bool> {
        None
    }

    /// Every winning move, where `is_win` answers.
    fn winning_moves(&self, _state: &[u64], _ending: Ending, _sink: Sink) -> Flow {
        Ok(())
    }

    /// The quickest win or longest resistance in this game alone, where that is known.
    fn best_move(&self, _state: &[u64], _ending: Ending) -> Option<Move> {
        None
    }

    /// How long this game alone lasts between such moves, where that is known.
    fn moves_to_end(&self, _state: &[u64], _ending: Ending) -> Option<u128> {
        None
    }

    /// The theorem behind `terms` or `is_win`, in words and applied to this state.
    fn theory(&self, _state: &[u64], _ending: Ending) -> Option<String> {
        None
    }

    /// Where `is_win` sums the heaps' binary columns, what each sum must be a multiple of.
    fn column_modulus(&self) -> Option<u64> {
        None
    }

    /// What a move does, where the parameters let it be said better than the ruleset says it.
    fn summary(&self) -> Option<String> {
        None
    }

    /// The move in words, where "take" would mislead.
    fn describe(&self, _mv: &Move) -> Option<String> {
        None
    }

    /// Whether play goes on until the last object is taken.
    fn ends_empty(&self) -> bool {
        true
    }
}

/// The place and size of the first largest heap, unless all are empty.
pub(super) fn largest(heaps: impl Iterator<Item = u64>) -> Option<(usize, u64)> {
    heaps.enumerate().filter(|&(_, size)| size > 0).min_by_key(|&(_, size)| std::cmp::Reverse(size))
}

/// Finds the cell that holds item `index` of a list with `counts` items a cell, and its place there.
#[inline]
pub(super) fn locate(counts: impl Iterator<Item = u128>, index: u128) -> (usize, u128) {
    // No early exit, since the branch would be mispredicted on most random moves.
    let (mut cell, mut start, mut end) = (0, 0, 0);
    for count in counts {
        end += count;
        cell += usize::from(end <= index);
        start = std::hint::select_unpredictable(end <= index, end, start);
    }
    (cell, index - start)
}

/// The take of a move that may touch one heap only.
pub(super) fn only_take(mv: &Move) -> Result<&Take, String> {
    match mv.takes() {
        [take] => Ok(take),
        takes => Err(format!("a move changes one heap, not {}", takes.len())),
    }
}

/// Checks a take of 1 to `most` from a heap of `size`, in a game without splits.
pub(super) fn check_plain_take(take: &Take, size: u64, most: u64) -> Result<(), String> {
    if take.into.is_some() {
        Err("this game never splits a heap".into())
    } else if (1..=most).contains(&take.count) {
        Ok(())
    } else {
        Err(refusal(take, size, (most > 0).then(|| take_up_to(most))))
    }
}

/// "cannot take 9 from B: it holds 5, so take 1 to 5".
pub(super) fn refusal(take: &Take, size: u64, advice: Option<String>) -> String {
    let (tried, label) = (Move::from(*take), heap_label(take.heap));
    match advice {
        Some(advice) => format!("cannot {tried}: {label} holds {size}, so {advice}"),
        None => format!("cannot {tried}: {label} holds {size} and has no move, so choose another heap"),
    }
}

pub(super) fn take_up_to(most: u64) -> String {
    if most == 1 { "take 1".into() } else { format!("take 1 to {most}") }
}

/// A uniform choice below `count`, which is not 0.
#[inline]
pub(crate) fn random_below(count: u128, rng: &mut Rng) -> u128 {
    match u64::try_from(count) {
        Ok(count) => rng.random_range(0..count).into(),
        Err(_) => rng.random_range(0..count),
    }
}
