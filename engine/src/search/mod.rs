//! Exact search: one walk over any impartial game, used for users' games and for positions alike.

mod misere;
mod part;
mod walk;

use std::hash::Hash;

pub(crate) use misere::MisereSearch;
pub(crate) use part::PartSearch;
use walk::{Memo, Question};

use crate::budget::Meter;
use crate::{Budget, Ending, Error};

/// A game of your own, in which both players have the same moves and play must end.
///
/// ```
/// use std::convert::Infallible;
/// use nimatron::{Budget, Ending, ImpartialGame, Solver};
///
/// /// Bite a square and all above and right of it. Whoever is left the poisoned corner loses.
/// struct Chomp;
///
/// impl ImpartialGame for Chomp {
///     type State = [u8; 3]; // the length of each row
///     type Error = Infallible;
///
///     fn options(&self, rows: [u8; 3]) -> impl Iterator<Item = Result<[u8; 3], Infallible>> {
///         let squares = (0..3).flat_map(move |row| (0..rows[row]).map(move |column| (row, column)));
///         squares.skip(1).map(move |(row, column)| {
///             Ok(std::array::from_fn(|r| if r < row { rows[r] } else { rows[r].min(column) }))
///         })
///     }
/// }
///
/// let mut solver = Solver::new(Chomp, Ending::Normal);
/// assert_eq!(solver.winning_moves([5, 5, 5], &Budget::default()).unwrap(), [[5, 5, 3]]);
/// ```
pub trait ImpartialGame {
    /// A position. Equal states are solved once, so a canonical form makes search faster.
    type State: Clone + Eq + Hash;
    /// What [`options`](Self::options) and [`split`](Self::split) may fail with.
    type Error;

    /// How many steps of the work budget one option costs.
    const STEPS_PER_OPTION: u64 = 1;

    /// The states one move away.
    fn options(&self, state: Self::State) -> impl Iterator<Item = Result<Self::State, Self::Error>>;

    /// The independent parts whose sum `state` is, or `None` if it does not split.
    ///
    /// Normal play then solves each part alone. Misère play cannot, and never asks.
    ///
    /// # Errors
    /// Whatever the game fails with. The solver passes it on.
    fn split(&self, _state: &Self::State) -> Result<Option<Vec<Self::State>>, Self::Error> {
        Ok(None)
    }

    /// The bytes that `state` owns beyond its own size, for the memory budget.
    fn owned_bytes(&self, _state: &Self::State) -> usize {
        0
    }
}

/// Why a [`Solver`] gave no answer.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError<S, E> {
    /// Play can go round these states for ever. The last is the first again.
    #[error("play never ends: {0:?}")]
    Cycle(Vec<S>),
    /// The game's own error.
    #[error(transparent)]
    Game(E),
    /// The budget ran out, the work was cancelled, or the question has no answer.
    #[error(transparent)]
    Engine(#[from] Error),
}

pub(crate) type Solved<T, G> =
    Result<T, SolveError<<G as ImpartialGame>::State, <G as ImpartialGame>::Error>>;

/// Solves an [`ImpartialGame`] and remembers what it has solved.
///
/// The walk keeps its own stack, so a game may be millions of moves deep. Each call has the whole work
/// budget, and the memory budget covers all that is remembered. After an error the solver is still sound.
pub struct Solver<G: ImpartialGame> {
    game: G,
    ending: Ending,
    memo: Memo<G::State>,
    bytes: u64,
}

impl<G: ImpartialGame> Solver<G> {
    /// A solver that knows nothing yet.
    pub fn new(game: G, ending: Ending) -> Self {
        Self { game, ending, memo: Memo::default(), bytes: 0 }
    }

    /// Whether the player to move can force a win.
    ///
    /// # Errors
    /// See [`SolveError`].
    pub fn is_win(&mut self, state: G::State, budget: &Budget) -> Solved<bool, G> {
        let question = Question::IsWin(self.ending);
        self.metered(budget, |game, memo, meter| Ok(memo.solve(game, state, question, meter)? != 0))
    }

    /// The size of the Nim heap that `state` equals.
    ///
    /// # Errors
    /// See [`SolveError`]. Misère play has no Grundy values.
    pub fn grundy(&mut self, state: G::State, budget: &Budget) -> Solved<u64, G> {
        crate::analysis::require_normal(self.ending)?;
        self.metered(budget, |game, memo, meter| memo.solve(game, state, Question::Grundy, meter))
    }

    /// The distinct options of `state` that leave the opponent lost, in the game's own order.
    ///
    /// # Errors
    /// See [`SolveError`].
    pub fn winning_moves(&mut self, state: G::State, budget: &Budget) -> Solved<Vec<G::State>, G> {
        let question = Question::IsWin(self.ending);
        self.metered(budget, |game, memo, meter| {
            let (mut winning, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
            for option in game.options(state) {
                meter.work(G::STEPS_PER_OPTION)?;
                let option = option.map_err(SolveError::Game)?;
                if memo.solve(game, option.clone(), question, meter)? == 0 && seen.insert(option.clone()) {
                    winning.push(option);
                }
            }
            Ok(winning)
        })
    }

    fn metered<T>(
        &mut self,
        budget: &Budget,
        work: impl FnOnce(&G, &mut Memo<G::State>, &Meter) -> Solved<T, G>,
    ) -> Solved<T, G> {
        let meter = Meter::new(budget);
        meter.memory(self.bytes)?;
        let result = work(&self.game, &mut self.memo, &meter);
        self.bytes = meter.memory_held();
        result
    }
}

/// Unwraps the error of a search over the engine's own games, which have no cycles.
fn own_error<S>(error: SolveError<S, Error>) -> Error {
    match error {
        SolveError::Game(error) | SolveError::Engine(error) => error,
        SolveError::Cycle(_) => unreachable!("every ruleset ends"),
    }
}
