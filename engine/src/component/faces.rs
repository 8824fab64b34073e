//! What Nimatron's own faces ask of a component, chiefly the grader. It may change in any release.

use rand::SeedableRng;

use super::Component;
use crate::rules::Rng;
use crate::{Error, HeapMoves, Move};

impl Component {
    /// The kinds of move that a heap allows. There are none if there is no such heap.
    #[doc(hidden)]
    pub fn heap_moves(&self, heap: usize) -> HeapMoves {
        if heap < self.heaps().len() {
            self.moves().heap_moves(&self.state, heap)
        } else {
            HeapMoves::default()
        }
    }

    /// How much there is to play with, for putting simple positions first: the objects in its heaps, or the
    /// places of its heads added up, or in a state game the most moves that play can last.
    #[doc(hidden)]
    pub fn weight(&self) -> u128 {
        match self.rules.states() {
            Some(states) => states.height(&self.state),
            None => self.board().total_weight(&self.state),
        }
    }

    /// The simplest component with the same game tree. Where the order of heaps does not matter, they are
    /// sorted, so two components that differ only in such ways simplify to the same.
    #[must_use]
    #[doc(hidden)]
    pub fn simplified(&self) -> Self {
        let mut simplest = self.clone();
        self.moves().simplify(&mut simplest.state);
        simplest
    }

    /// A random component of the same rules, with as many heaps or coins and no more in any heap. A heap
    /// holds at least `least` where it can, and a tail stays a tail.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] if the rules do not allow the state that this seed draws.
    #[doc(hidden)]
    pub fn random_within(&self, least: u64, seed: u64) -> Result<Self, Error> {
        let state = self.board().random(&self.state, least, &mut Rng::seed_from_u64(seed));
        Ok(Self::new(self.rules.clone(), &state)?)
    }

    /// Whether the heaps or coins are these already, which are read as by [`move_to`](Self::move_to).
    #[doc(hidden)]
    pub fn holds(&self, places: &[u64]) -> bool {
        self.simplest(places).is_some_and(|state| Some(state) == self.simplest(self.places()))
    }

    /// Why the rules forbid the move that would plainly leave `after`, if there is such a move and they do.
    #[doc(hidden)]
    pub fn why_no_move_to(&self, after: &[u64]) -> Option<String> {
        let does_something = |mv: &Move| {
            self.board().place_of(&self.state, mv).is_some()
                && (mv.takes().iter().all(|take| take.count > 0) || !mv.split_into().is_empty())
        };
        let plainest = self.board().moves_between(&self.state, after).into_iter().find(does_something)?;
        self.check(&plainest).err().map(|(_, why)| why)
    }

    /// The shortest that people may type for a move, such as "B 3", where that is shorter than its words.
    #[doc(hidden)]
    pub fn shorthand(&self, mv: &Move) -> Option<String> {
        self.board().shorthand(mv)
    }

    /// What sets a move apart from the plainest on this board, such as "a split".
    #[doc(hidden)]
    pub fn form_of(&self, mv: &Move) -> Option<&'static str> {
        self.board().form(mv)
    }

    /// The components no larger than this one are chosen by some independent numbers, such as the sizes of
    /// its heaps. These are the most that each may be.
    #[doc(hidden)]
    pub fn bounds(&self) -> Vec<u64> {
        self.board().bounds(&self.state).to_vec()
    }

    /// The component that is chosen by one number for each of the [`bounds`](Self::bounds).
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] if the rules do not allow that state.
    #[doc(hidden)]
    pub fn within(&self, chosen: &[u64]) -> Result<Self, Error> {
        Ok(Self::new(self.rules.clone(), &self.board().within(chosen))?)
    }
}
