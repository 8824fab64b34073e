//! The `Position` class.

use nimatron::{Ending, Outcome};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::board::{only, read_numbers, read_state};
use crate::budget::{Budget, ask, at_length};
use crate::custom::{self, Handle};
use crate::errors::{Kind, Result};
use crate::extract::{self, Number};
use crate::legal_moves::LegalMoves;
use crate::moves::{Move, read_legal_move, read_move};
use crate::results::{Analysis, Component, Explanation, Hint, Judgement, coin_text};

pub fn ending(misere: bool) -> Ending {
    if misere { Ending::Misere } else { Ending::Normal }
}

/// An immutable position of any game, read from one line of notation.
///
/// `Position("misere nim 3 5 7")`, `Position("kayles 12 + nim 3 4")` and `Position("classic")` are
/// three. `str()` gives the notation back. Every verdict is for the player to move, and is exact or
/// raises `BudgetExceeded`.
#[pyclass(module = "nimatron", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Position(pub nimatron::Position);

impl Position {
    pub fn alone(component: nimatron::Component, ending: Ending) -> Result<Self> {
        Ok(Self(nimatron::Position::new([component], ending)?))
    }
}

/// Reads a `Position` or its notation.
pub fn read_position(value: &Bound<'_, PyAny>) -> Result<nimatron::Position> {
    if let Ok(position) = value.cast::<Position>() {
        return Ok(position.get().0.clone());
    }
    if value.is_instance_of::<custom::CustomGame>() {
        let why = format!(
            "{} is a game, not a position: call it with its heaps, coins or state",
            extract::shown(value)
        );
        return Err(Kind::InvalidPosition.error(why).into());
    }
    let expected = "notation such as \"nim 3 5 7\" (nim([3, 5, 7]) takes a list)";
    Ok(nimatron::Position::read(&extract::text(value, expected, Kind::InvalidPosition)?)?)
}

/// A `max_moves=` argument.
struct MaxMoves(usize);

impl FromPyObject<'_, '_> for MaxMoves {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Number::argument("max_moves").read_index(&value).map(Self)
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(notation: &Bound<'_, PyAny>) -> Result<Self> {
        read_position(notation).map(Self)
    }

    /// Whether the player who moves last loses.
    #[getter]
    fn misere(&self) -> bool {
        self.0.ending() == Ending::Misere
    }

    /// The ending in words, such as "taking the last object loses".
    #[getter]
    fn goal(&self) -> &'static str {
        self.0.goal()
    }

    /// The games that are summed. There is at least one.
    #[getter]
    fn components<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let components = self.0.components().iter().map(|component| Component::of(py, component));
        PyTuple::new(py, components.collect::<PyResult<Vec<_>>>()?)
    }

    /// The heaps of all components, in order. An emptied heap stays as 0.
    #[getter]
    fn heaps<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        match self.0.components() {
            [only] => PyTuple::new(py, only.heaps()),
            parts => PyTuple::new(py, parts.iter().flat_map(|part| part.heaps()).collect::<Vec<_>>()),
        }
    }

    /// The coins of all components, such as "HTH". Empty in a heap game.
    #[getter]
    fn coins(&self) -> String {
        self.0.components().iter().map(coin_text).collect()
    }

    /// Whether no move is left.
    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// A lazy view of the legal moves. It lists a split once, and accepts its parts in either order.
    fn legal_moves(this: Py<Self>) -> LegalMoves {
        LegalMoves(this)
    }

    /// The position after `move`: a Move, a pair (heap, count), or text such as "take 3 from B".
    fn play(&self, r#move: &Bound<'_, PyAny>) -> Result<Self> {
        Ok(Self(self.0.play(&read_legal_move(&self.0, r#move)?)?))
    }

    /// Reads a legal move as people type it: "B 3", "take 1 from A leaving 2 and 3", "turn coins 2 and 5".
    fn parse_move(&self, text: &Bound<'_, PyAny>) -> Result<Move> {
        Ok(Move(self.0.read_move(&extract::text(text, "text", Kind::IllegalMove)?)?))
    }

    /// A move in the words that suit this position.
    fn describe(&self, r#move: &Bound<'_, PyAny>) -> Result<String> {
        Ok(self.0.describe(&read_move(&self.0, r#move)?))
    }

    /// The same components under the given ending.
    #[pyo3(signature = (*, misere))]
    fn with_ending(&self, misere: bool) -> Self {
        Self(self.0.clone().with_ending(ending(misere)))
    }

    /// The same game and ending on other heaps. The position must not be a sum.
    fn with_heaps(&self, heaps: &Bound<'_, PyAny>) -> Result<Self> {
        let rules = only(&self.0, "with_heaps")?.rules().clone();
        if let Some(game) = Handle::of(&rules).filter(|_| rules.board_kind() == nimatron::BoardKind::Heaps) {
            return Self::alone(game.component(heaps, None)?, self.0.ending());
        }
        Self::alone(nimatron::Component::with_heaps(rules, &extract::heaps(heaps)?)?, self.0.ending())
    }

    /// The same game and ending in another state, on any board. The position must not be a sum.
    ///
    /// `state` is its notation, such as "3 5 7" or "HTH", or its numbers: the heaps, 1 for a head and 0 for a
    /// tail, a heap and then its limit, the two ends of each edge, or the vertex of each token.
    /// In a `state_game` it is one of the game's own states.
    fn with_state(&self, state: &Bound<'_, PyAny>) -> Result<Self> {
        Self::alone(read_state(only(&self.0, "with_state")?, state)?, self.0.ending())
    }

    /// A legal move that leaves the state `after`, written as for `with_state`, or None if none does.
    ///
    /// Where their order does not matter, heaps may come in any order and without the empty ones. In
    /// Fibonacci Nim a number is the heap alone, and only text names a limit. The position must not be a sum.
    fn move_to(&self, after: &Bound<'_, PyAny>) -> Result<Option<Move>> {
        let component = only(&self.0, "move_to")?;
        if let Some(Handle::States(game)) = Handle::of(component.rules()) {
            return Ok(custom::states::move_to(&game, component, after)?.map(Move));
        }
        let numbers = read_numbers(component.rules(), after)?;
        if component.limit().is_none() || !after.is_instance_of::<PyString>() {
            return Ok(component.move_to(&numbers).map(Move));
        }
        // The engine finds a move by its heap alone, so the limit that it leaves is compared here.
        let wanted = nimatron::Component::new(component.rules().clone(), &numbers)?;
        let leaves_it = |mv: &_| self.0.play(mv).is_ok_and(|next| next.components()[0] == wanted);
        Ok(component.move_to(wanted.heaps()).filter(leaves_it).map(Move))
    }

    /// The same position written as `tokens`, whose notation a server can play, for a game that is small enough.
    #[pyo3(signature = (*, budget=None))]
    fn to_tokens(&self, py: Python<'_>, budget: Option<Budget>) -> Result<Self> {
        at_length(py, budget, |budget| self.0.to_tokens(budget)).map(Self)
    }

    /// Whether the player to move can force a win.
    #[pyo3(signature = (*, budget=None))]
    fn is_win(&self, py: Python<'_>, budget: Option<Budget>) -> Result<bool> {
        Ok(ask(py, &self.0, budget, |budget| self.0.outcome(budget))? == Outcome::Win)
    }

    /// A winning move if there is one, and otherwise a legal one. None only when the game is over.
    ///
    /// In Nim it is the quickest win, or the longest resistance.
    #[pyo3(signature = (*, budget=None))]
    fn best_move(&self, py: Python<'_>, budget: Option<Budget>) -> Result<Option<Move>> {
        Ok(ask(py, &self.0, budget, |budget| self.0.best_move(budget))?.map(Move))
    }

    /// Every winning move, the best first. A lost position has none.
    #[pyo3(signature = (*, budget=None))]
    fn winning_moves(&self, py: Python<'_>, budget: Option<Budget>) -> Result<Vec<Move>> {
        Ok(at_length(py, budget, |budget| self.0.winning_moves(budget))?.into_iter().map(Move).collect())
    }

    /// The size of the Nim heap that this position equals. Normal play only.
    #[pyo3(signature = (*, budget=None))]
    fn grundy(&self, py: Python<'_>, budget: Option<Budget>) -> Result<u64> {
        at_length(py, budget, |budget| self.0.grundy(budget))
    }

    /// The genus, which is the same under either ending.
    #[pyo3(signature = (*, budget=None))]
    fn genus(&self, py: Python<'_>, budget: Option<Budget>) -> Result<crate::genus::Genus> {
        at_length(py, budget, |budget| self.0.genus(budget)).map(crate::genus::Genus)
    }

    /// The Grundy value with a finished game counted as 1. It is 0 just if misère play is lost.
    #[pyo3(signature = (*, budget=None))]
    fn misere_value(&self, py: Python<'_>, budget: Option<Budget>) -> Result<u64> {
        at_length(py, budget, |budget| self.0.misere_value(budget))
    }

    /// Whether it and every position that play can reach have the genus of a Nim position.
    #[pyo3(signature = (*, budget=None))]
    fn is_tame(&self, py: Python<'_>, budget: Option<Budget>) -> Result<bool> {
        at_length(py, budget, |budget| self.0.is_tame(budget))
    }

    /// The verdict, the best move and up to `max_moves` winning moves.
    #[pyo3(signature = (max_moves=MaxMoves(100), *, budget=None), text_signature = "($self, max_moves=100, *, budget=None)")]
    fn analyse(this: &Bound<'_, Self>, max_moves: MaxMoves, budget: Option<Budget>) -> Result<Analysis> {
        let (py, position) = (this.py(), &this.get().0);
        let analyse = |budget: &_| position.analyse(max_moves.0, budget);
        let analysis = if max_moves.0 <= 10_000 {
            ask(py, position, budget, analyse)
        } else {
            at_length(py, budget, analyse)
        };
        Ok(Analysis::of(this, analysis?)?)
    }

    /// The same as `analyse`.
    #[pyo3(signature = (max_moves=MaxMoves(100), *, budget=None), text_signature = "($self, max_moves=100, *, budget=None)")]
    fn analyze(this: &Bound<'_, Self>, max_moves: MaxMoves, budget: Option<Budget>) -> Result<Analysis> {
        Self::analyse(this, max_moves, budget)
    }

    /// Who wins and why, as data. `print()` it for the words.
    #[pyo3(signature = (*, budget=None))]
    fn explain(this: &Bound<'_, Self>, budget: Option<Budget>) -> Result<Explanation> {
        let position = &this.get().0;
        Ok(Explanation::of(this, ask(this.py(), position, budget, |budget| position.explain(budget))?)?)
    }

    /// What to do next in plain words: a winning move, after a plain rule where the game has one.
    #[pyo3(signature = (*, budget=None))]
    fn hint(&self, py: Python<'_>, budget: Option<Budget>) -> Result<Hint> {
        Ok(Hint::of(py, at_length(py, budget, |budget| self.0.hint(budget))?)?)
    }

    /// Whether `move` keeps the win, throws it away or was played in a lost position, and its refutation.
    #[pyo3(signature = (r#move, *, budget=None))]
    fn judge(&self, r#move: &Bound<'_, PyAny>, budget: Option<Budget>) -> Result<Judgement> {
        let (py, mv) = (r#move.py(), read_legal_move(&self.0, r#move)?);
        Ok(Judgement::of(py, ask(py, &self.0, budget, |budget| self.0.judge(&mv, budget))?)?)
    }

    fn __add__(&self, other: &Self) -> Result<Self> {
        if self.0.ending() != other.0.ending() {
            let why = "a sum has one ending: make both positions misère or neither, with with_ending()";
            return Err(Kind::InvalidPosition.error(why).into());
        }
        let components = self.0.components().iter().chain(other.0.components()).cloned();
        Ok(Self(nimatron::Position::new(components, self.0.ending())?))
    }

    /// `sum` starts from the integer 0.
    fn __radd__<'py>(this: Bound<'py, Self>, other: &Bound<'py, PyAny>) -> Bound<'py, PyAny> {
        crate::if_identity(this, other, 0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> Result<String> {
        if custom::is_in(&self.0) { custom::repr(py, &self.0) } else { Ok(format!("Position('{}')", self.0)) }
    }

    fn __reduce_ex__<'py>(this: &Bound<'py, Self>, protocol: u32) -> Result<Bound<'py, PyAny>> {
        let (py, position) = (this.py(), &this.get().0);
        if custom::is_in(position) {
            return custom::reduce(py, position);
        }
        Ok(py.get_type::<PyAny>().call_method1("__reduce_ex__", (this, protocol))?)
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }

    fn _repr_pretty_(this: &Bound<'_, Self>, printer: &Bound<'_, PyAny>, _cycle: bool) -> PyResult<()> {
        crate::print_briefly(this, printer)
    }

    fn _repr_svg_(&self) -> String {
        crate::display::position_svg(&self.0)
    }
}
