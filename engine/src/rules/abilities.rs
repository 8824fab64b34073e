//! The theorems that a ruleset may declare, each of which spares the engine some search.

use std::sync::Arc;

use super::coin_game::CoinValues;
use super::{MoveRules, State, Tables, Valuation};
use crate::budget::Meter;
use crate::search::compact::Compact;
use crate::{Ending, Error, Move};

/// Receives moves one at a time, and ends the listing by returning a [`Stop`].
pub(crate) type Sink<'a, T = Move> = &'a mut dyn FnMut(T) -> Flow;
pub(crate) type Flow = Result<(), Stop>;

/// Why a listing of moves ended early.
pub(crate) enum Stop {
    Enough,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A state is a sum of independent parts, under either ending: a move in one changes no other.
pub(crate) trait Parts: Send + Sync {
    /// The parts, each a state of the same game. Together they have the moves of `state`.
    fn parts(&self, state: &[u64]) -> Vec<State>;

    /// The same one at a time, for a game whose states can have millions.
    fn each_part<'a>(&self, state: &'a [u64]) -> Box<dyn Iterator<Item = State> + 'a> {
        Box::new(self.parts(state).into_iter())
    }

    /// The move of `state` that is `mv` in the part with this index.
    fn in_whole(&self, state: &[u64], part: usize, mv: Move) -> Move;

    /// How a state falls apart, in words, where no Grundy values say so.
    fn theory(&self) -> Option<&'static str> {
        None
    }
}

/// In normal play a state equals a list of Nim heaps, each standing for one heap or coin.
pub(crate) trait GrundyValues: Send + Sync {
    /// Gives `each` the place and the size of those Nim heaps.
    fn nim_heaps(
        &self,
        state: &[u64],
        tables: &Tables,
        each: &mut dyn FnMut(usize, u64),
    ) -> Result<(), Error>;

    /// Every move that changes the Nim heap at `place` to `target`, which may be higher than it was.
    fn moves_to(&self, state: &[u64], place: usize, target: u64, tables: &Tables, sink: Sink) -> Flow;

    /// What the heaps or coins are worth, in words.
    fn theory(&self) -> &'static str;

    /// That theory worked on this state, where the binary table does not show all of the working.
    fn worked(&self, _state: &[u64], _tables: &Tables) -> Result<Option<String>, Error> {
        Ok(None)
    }
}

/// A table has the Grundy value of a whole state, and of all that play can reach from it.
pub(crate) trait TabledValue: Send + Sync {
    /// It costs less than a search of all those states would.
    fn value(&self, state: &[u64], tables: &Tables) -> Result<u64, Error>;
}

/// A formula says who wins this game alone. It gives no Grundy value, so it does not decide a sum.
pub(crate) trait OutcomeFormula: Send + Sync {
    fn is_win(&self, state: &[u64], ending: Ending) -> bool;

    /// Every winning move. Work beyond building the moves is reported to [`Meter::formula`].
    fn winning_moves(&self, state: &[u64], ending: Ending, meter: &Meter, sink: Sink) -> Flow;

    /// The formula in words, applied to this state.
    fn theory(&self, state: &[u64], ending: Ending) -> String;

    /// Where the formula sums the heaps' binary columns, what each sum must be a multiple of.
    fn column_modulus(&self) -> Option<u64> {
        None
    }
}

/// A strategy decides normal play from some states. Search decides the others, and finds any further moves.
pub(crate) trait Strategy: Send + Sync {
    /// Whether the player to move wins, if the strategy tells.
    fn is_win(&self, state: &[u64]) -> Option<bool>;

    /// A winning move, if it names one. It may prove a win and name none.
    fn winning_move(&self, state: &[u64]) -> Option<Move>;

    /// The strategy in words, and whether it applies to this state.
    fn theory(&self, state: &[u64]) -> String;
}

/// A formula says how this game alone goes when the winner hurries and the loser delays.
pub(crate) trait GameLength: Send + Sync {
    /// The quickest win or the longest resistance, unless the game is over.
    fn best_move(&self, state: &[u64], ending: Ending) -> Option<Move>;

    fn moves_to_end(&self, state: &[u64], ending: Ending) -> u128;
}

/// A heap game whose moves are those of a take-and-break code that ends. A period of its misère quotient can be proved.
pub(crate) trait FiniteCode: Send + Sync {
    /// Each amount that a move may take, ascending, with its digit: bit k is set if k heaps may be left. Legal moves
    /// are in the order of their amounts, then of how many heaps they leave, and then of those from the smallest.
    fn digits(&self) -> Vec<(u64, u8)>;
}

/// The same for digit t at index t.
impl FiniteCode for Arc<[u8]> {
    fn digits(&self) -> Vec<(u64, u8)> {
        (0..).zip(self.iter().copied()).filter(|&(_, digit)| digit != 0).collect()
    }
}

/// What a ruleset has declared. The default is nothing, which leaves the game to search.
#[derive(Default)]
pub(crate) struct Abilities {
    pub parts: Option<Arc<dyn Parts>>,
    pub values: Option<Arc<dyn GrundyValues>>,
    pub tabled_value: Option<Arc<dyn TabledValue>>,
    /// The values of single heaps, where every heap is a part, or of lone heads in a row of coins.
    pub sequence: Option<Valuation>,
    /// The moves and values of a lone head, where a row of coins is the sum of its heads.
    pub heads: Option<Arc<dyn CoinValues>>,
    pub code: Option<Arc<dyn FiniteCode>>,
    /// The misère rule of Nim holds on `values`, in any sum of such games.
    pub tame: bool,
    normal_formula: Option<Arc<dyn OutcomeFormula>>,
    misere_formula: Option<Arc<dyn OutcomeFormula>>,
    pub strategy: Option<Arc<dyn Strategy>>,
    pub compact: Option<Arc<dyn Compact>>,
    pub length: Option<Arc<dyn GameLength>>,
    /// Its values and formulas need no budget, and take microseconds on a small board of any heap sizes.
    pub instant: bool,
}

impl Abilities {
    pub fn formula(&self, ending: Ending) -> Option<&dyn OutcomeFormula> {
        match ending {
            Ending::Normal => self.normal_formula.as_deref(),
            Ending::Misere => self.misere_formula.as_deref(),
        }
    }
}

/// A game as the engine uses it: its rules, and its abilities.
pub(crate) struct Definition {
    pub moves: Arc<dyn MoveRules>,
    pub abilities: Abilities,
}

/// Starts a definition. Each ability is then named: `define(Staircase).values().tame().instant().into()`.
pub(crate) fn define<G: MoveRules>(game: G) -> Declared<G> {
    Declared { game: Arc::new(game), abilities: Abilities::default() }
}

/// A game and the abilities declared so far. Each method needs the trait that does the work.
pub(crate) struct Declared<G> {
    pub(super) game: Arc<G>,
    pub(super) abilities: Abilities,
}

impl<G: MoveRules> Declared<G> {
    pub fn parts(mut self) -> Self
    where
        G: Parts,
    {
        self.abilities.parts = Some(self.game.clone());
        self
    }

    pub fn values(mut self) -> Self
    where
        G: GrundyValues,
    {
        self.abilities.values = Some(self.game.clone());
        self
    }

    /// Declares the values of single heaps, for a game that has `values` of its own.
    pub fn sequence(mut self, valuation: Valuation) -> Self {
        self.abilities.sequence = Some(valuation);
        self
    }

    pub fn tabled_value(mut self) -> Self
    where
        G: TabledValue,
    {
        self.abilities.tabled_value = Some(self.game.clone());
        self
    }

    pub fn tame(mut self) -> Self {
        assert!(self.abilities.values.is_some(), "a tame game declares its values first");
        self.abilities.tame = true;
        self
    }

    pub fn code(mut self, code: impl FiniteCode + 'static) -> Self {
        self.abilities.code = Some(Arc::new(code));
        self
    }

    pub fn formula(mut self, ending: Ending) -> Self
    where
        G: OutcomeFormula,
    {
        match ending {
            Ending::Normal => self.abilities.normal_formula = Some(self.game.clone()),
            Ending::Misere => self.abilities.misere_formula = Some(self.game.clone()),
        }
        self
    }

    pub fn strategy(mut self) -> Self
    where
        G: Strategy,
    {
        self.abilities.strategy = Some(self.game.clone());
        self
    }

    pub fn compact(mut self) -> Self
    where
        G: Compact,
    {
        self.abilities.compact = Some(self.game.clone());
        self
    }

    pub fn length(mut self) -> Self
    where
        G: GameLength,
    {
        self.abilities.length = Some(self.game.clone());
        self
    }

    pub fn instant(mut self) -> Self {
        self.abilities.instant = true;
        self
    }
}

impl<G: MoveRules> From<Declared<G>> for Definition {
    fn from(Declared { game, abilities }: Declared<G>) -> Self {
        Self { moves: game, abilities }
    }
}
