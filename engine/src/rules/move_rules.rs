//! What every ruleset must say: which moves there are, and what they do.

use rand::RngExt;
use smallvec::SmallVec;

use crate::graph::Adjacency;
use crate::{Move, Take, heap_label};

/// A component's state as numbers. Its [board](crate::board::Board) says what they mean.
pub(crate) type State = SmallVec<[u64; 8]>;
pub(crate) type Moves = Box<dyn Iterator<Item = Move> + Send + Sync>;
/// A named generator, since `SmallRng` may differ between platforms and releases.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The kinds of move that one heap allows, which decide what a click on it can mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(hidden)]
pub struct HeapMoves {
    /// Some move takes objects and leaves the rest in one heap, or leaves nothing.
    pub takes: bool,
    /// Some move takes objects from the middle, and leaves two heaps or more.
    pub takes_inside: bool,
    /// Some move splits the heap and takes nothing.
    pub splits: bool,
    /// Some move leaves three heaps. A game of your own never says so, as its scene lists such moves in words.
    pub leaves_three: bool,
}

impl HeapMoves {
    /// Whether some move leaves more than one heap.
    pub(crate) fn breaks(self) -> bool {
        self.splits || self.takes_inside
    }
}

/// The rules of one game, with no strategy in them. Moves are made in component 0.
///
/// Only `moves` and `check` are required, and search can solve a game from them. The defaults below walk
/// `moves`, so a game with very many moves overrides them. Its theorems are [`Abilities`](super::Abilities).
pub(crate) trait MoveRules: Send + Sync + 'static {
    /// Every legal move once, always in the same order, without the first `skip`.
    fn moves(&self, state: &[u64], skip: u128) -> Moves;

    /// Says why a move is illegal, given that it names distinct heaps or coins that exist.
    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String>;

    /// Says why the game cannot be played from a state that its board allows.
    fn validate(&self, _state: &[u64]) -> Result<(), String> {
        Ok(())
    }

    /// Plays a legal move. By default it does only what the move says: it takes, splits and flips.
    #[inline(always)]
    fn apply(&self, state: &mut State, mv: &Move) {
        for take in mv.takes() {
            state[take.heap] -= take.count;
            if let Some([left, right]) = take.into {
                state[take.heap] = left;
                state.insert(take.heap + 1, right);
            }
        }
        if let ([take], heaps @ [_, _, _, ..]) = (mv.takes(), mv.split_into()) {
            state[take.heap] = heaps[0];
            state.insert_from_slice(take.heap + 1, &heaps[1..]);
        }
        for &coin in mv.flips() {
            state[coin] ^= 1;
        }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        self.moves(state, 0).next().is_some()
    }

    /// The length of `moves`, saturating.
    fn move_count(&self, state: &[u64]) -> u128 {
        self.moves(state, 0).count() as u128
    }

    /// What looking at every move costs search at the least. With fewer steps left, it refuses at once.
    fn least_search_steps(&self, state: &[u64]) -> u128 {
        self.move_count(state)
    }

    /// Whether play can bring a move that the start lacks, a longer state or a larger number in it.
    fn gains_moves(&self) -> bool {
        true
    }

    /// The random move that a uniform `index` below `move_count` stands for.
    fn random_move(&self, state: &[u64], index: u128, _rng: &mut Rng) -> Move {
        self.moves(state, index).next().expect("the index is below the count")
    }

    /// Plays a random move in place, if there is one. It is compiled for each ruleset, so that
    /// the move is never built.
    fn play_random(&self, state: &mut State, rng: &mut Rng) -> bool {
        let count = self.move_count(state);
        if count > 0 {
            let mv = self.random_move(state, random_below(count, rng), rng);
            self.apply(state, &mv);
        }
        count > 0
    }

    /// The move that takes the most. By default that is the last one listed.
    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        self.moves(state, self.move_count(state).checked_sub(1)?).next()
    }

    /// Rewrites a state as the simplest one with the same game tree, such as its heaps sorted.
    fn simplify(&self, _state: &mut State) {}

    /// How many heaps the game is played on, where that is fixed.
    fn heap_count(&self) -> Option<usize> {
        None
    }

    /// The most heaps that one move names.
    fn heaps_per_move(&self) -> u64 {
        1
    }

    /// The most heaps that a move may name as what it splits one into. `check` decides on any up to this.
    fn most_heaps_left(&self) -> usize {
        2
    }

    fn heap_moves(&self, state: &[u64], heap: usize) -> HeapMoves {
        HeapMoves { takes: state[heap] > 0, ..HeapMoves::default() }
    }

    /// Whether a heap of some size has a move that takes from its middle.
    fn takes_inside(&self) -> bool {
        false
    }

    /// The graph that tokens slide on.
    fn arcs(&self) -> Option<&Adjacency> {
        None
    }

    /// What playing a move costs for each number of the state, where 1 is a plain pass over them.
    fn cost_of_a_number(&self) -> u64 {
        1
    }

    /// What a move does, where the parameters let it be said better than the ruleset says it.
    fn summary(&self) -> Option<String> {
        None
    }

    /// What people call the game from this start, where that is not the ruleset's title.
    fn title(&self, _state: &[u64]) -> Option<String> {
        None
    }

    /// The move in words, where the board's own words would mislead.
    fn describe(&self, _mv: &Move) -> Option<String> {
        None
    }

    /// Whether play always goes on until the last object is taken.
    fn ends_empty(&self) -> bool {
        false
    }
}

/// Lists moves place by place, where `counts` has each place with its number of moves and `nth` builds one.
pub(crate) fn moves_by_place<P: Copy + Send + Sync + 'static>(
    counts: impl Iterator<Item = (P, u128)> + Send + Sync + 'static,
    mut skip: u128,
    nth: impl Fn(P, u128) -> Move + Clone + Send + Sync + 'static,
) -> Moves {
    Box::new(counts.flat_map(move |(place, count)| {
        let (first, nth) = (skip.min(count), nth.clone());
        skip -= first;
        (first..count).map(move |index| nth(place, index))
    }))
}

/// Finds move `index` of such a list: its place, and its index among the moves of that place.
#[inline]
pub(crate) fn locate(counts: impl Iterator<Item = u128>, index: u128) -> (usize, u128) {
    // No early exit, since the branch would be mispredicted on most random moves.
    let (mut place, mut start, mut end) = (0, 0, 0);
    for count in counts {
        end += count;
        place += usize::from(end <= index);
        start = std::hint::select_unpredictable(end <= index, end, start);
    }
    (place, index - start)
}

/// The sum of some counts of moves, saturating. Those after it saturates are not computed.
pub(crate) fn total(mut counts: impl Iterator<Item = u128>) -> u128 {
    counts.try_fold(0, u128::checked_add).unwrap_or(u128::MAX)
}

/// As [`locate`], where the counts together may pass what a number holds.
pub(crate) fn locate_among_many(counts: impl Iterator<Item = u128>, mut index: u128) -> (usize, u128) {
    let passed = counts.map_while(|count| index.checked_sub(count).map(|rest| index = rest)).count();
    (passed, index)
}

/// The last number from `least` to `most` of which `holds` is true. It is taken to be true of `least`, and
/// once false it must stay so.
pub(crate) fn last_where(mut least: u64, mut most: u64, holds: impl Fn(u64) -> bool) -> u64 {
    while least < most {
        let middle = least + (most - least).div_ceil(2);
        (least, most) = if holds(middle) { (middle, most) } else { (least, middle - 1) };
    }
    least
}

/// The index and size of the first largest heap, unless all are empty.
pub(crate) fn largest(heaps: impl Iterator<Item = u64>) -> Option<(usize, u64)> {
    heaps.enumerate().filter(|&(_, size)| size > 0).min_by_key(|&(_, size)| std::cmp::Reverse(size))
}

pub(crate) fn empty_largest_heap(heaps: &[u64]) -> Option<Move> {
    largest(heaps.iter().copied()).map(|(heap, size)| Move::take(heap, size))
}

/// Simplifies heaps whose order does not matter.
pub(crate) fn sort_and_drop_empty(heaps: &mut State) {
    heaps.retain(|size| *size > 0);
    heaps.sort_unstable();
}

/// The take of a move that may touch one heap only.
pub(crate) fn only_take(mv: &Move) -> Result<&Take, String> {
    match mv.takes() {
        [take] => Ok(take),
        takes => Err(format!("a move changes one heap, not {}", takes.len())),
    }
}

/// Checks a take of 1 to `most` from a heap of `size`, in a game without splits.
pub(crate) fn check_plain_take(take: &Take, size: u64, most: u64) -> Result<(), String> {
    if take.into.is_some() {
        Err("this game never splits a heap".into())
    } else if (1..=most).contains(&take.count) {
        Ok(())
    } else {
        Err(refusal(take, size, (most > 0).then(|| take_up_to(most))))
    }
}

/// "cannot take 9 from B: B holds 5, so take 1 to 5".
pub(crate) fn refusal(take: &Take, size: u64, advice: Option<String>) -> String {
    let (tried, label) = (Move::from(*take), heap_label(take.heap));
    match advice {
        Some(advice) => format!("cannot {tried}: {label} holds {size}, so {advice}"),
        None => format!("cannot {tried}: {label} holds {size} and has no move, so choose another heap"),
    }
}

pub(crate) fn take_up_to(most: u64) -> String {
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
