//! Positions, and the moves between them.

use smallvec::SmallVec;

use crate::error::clip;
use crate::rules::Moves;
use crate::{Component, Error, Move, Rules, Seat};

/// The most components in a sum.
pub const MAX_COMPONENTS: usize = 1000;

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ending {
    /// Whoever moves last wins.
    #[default]
    Normal,
    /// Whoever moves last loses.
    Misere,
}

impl Ending {
    /// Who has won when `stuck` has no move.
    pub(crate) fn winner(self, stuck: Seat) -> Seat {
        match self {
            Self::Normal => stuck.other(),
            Self::Misere => stuck,
        }
    }
}

/// An immutable sum of components under one ending. It is read and printed as one line of notation.
///
/// ```
/// use nimatron::{Move, Position};
///
/// let position: Position = "Misère Nim 3, 5, 7".parse()?;
/// assert_eq!(position.play(&Move::take(2, 1))?.to_string(), "misere nim 3 5 6");
/// assert!(position.play(&Move::take(0, 4)).is_err());
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    components: SmallVec<[Component; 1]>,
    ending: Ending,
}

impl Position {
    /// The sum of `components`.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] for no component, or more than [`MAX_COMPONENTS`].
    pub fn new(components: impl IntoIterator<Item = Component>, ending: Ending) -> Result<Self, Error> {
        let components = SmallVec::from_iter(components.into_iter().take(MAX_COMPONENTS + 1));
        if !(1..=MAX_COMPONENTS).contains(&components.len()) {
            return Err(Error::InvalidPosition(format!(
                "a position is a sum of 1 to {MAX_COMPONENTS} games"
            )));
        }
        Ok(Self { components, ending })
    }

    /// A position of Nim.
    ///
    /// # Errors
    /// As [`Component::with_heaps`].
    pub fn nim(heaps: &[u64], ending: Ending) -> Result<Self, Error> {
        let component = Component::with_heaps(Rules::nim(), heaps)?;
        Ok(Self { components: SmallVec::from_buf([component]), ending })
    }

    /// The games that are summed. There is at least one.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// Who wins when no move is left.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// The same components under `ending`.
    #[must_use]
    pub fn with_ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// The ending in words, since rule sheets disagree on its name: "taking the last object loses".
    pub fn goal(&self) -> &'static str {
        let objects = self.components.iter().all(|component| component.logic().ends_empty());
        match (objects, self.ending) {
            (true, Ending::Normal) => "taking the last object wins",
            (true, Ending::Misere) => "taking the last object loses",
            (false, Ending::Normal) => "making the last move wins",
            (false, Ending::Misere) => "making the last move loses",
        }
    }

    /// Whether no move is left.
    pub fn is_over(&self) -> bool {
        !self.components.iter().any(Component::has_move)
    }

    /// Who has won if `to_move` is to move here, or `None` while the game goes on.
    pub fn winner(&self, to_move: Seat) -> Option<Seat> {
        self.is_over().then(|| self.ending.winner(to_move))
    }

    /// Every legal move, lazily and always in the same order.
    ///
    /// A split is listed once, with its smaller part first, and may be played either way round.
    pub fn legal_moves(&self) -> LegalMoves {
        let components = self.components.clone().into_iter().enumerate();
        LegalMoves(Box::new(components.flat_map(|(index, component)| {
            component.logic().moves(component.state()).map(move |mv| mv.in_component(index))
        })))
    }

    /// How many moves [`legal_moves`](Self::legal_moves) lists, or `None` from 2^128 - 1 on.
    pub fn move_count(&self) -> Option<u128> {
        let counts = self.components.iter().map(|part| part.logic().move_count(part.state()));
        Some(counts.fold(0, u128::saturating_add)).filter(|&count| count < u128::MAX)
    }

    /// Checks a move without listing any.
    ///
    /// # Errors
    /// [`Error::IllegalMove`], saying what is wrong and what would be legal.
    pub fn check(&self, mv: &Move) -> Result<(), Error> {
        let checked = match self.components.get(mv.component()) {
            Some(component) => component.check(mv),
            None => Err(format!(
                "there is no part {} (component {}): the position has {}",
                mv.component() as u128 + 1,
                mv.component(),
                self.components.len()
            )),
        };
        checked.map_err(|why| {
            let why = if self.is_over() { "the game is over" } else { &why };
            Error::IllegalMove(format!("illegal move in \"{}\": {why}", clip(self)))
        })
    }

    /// The position after `mv`.
    ///
    /// # Errors
    /// As [`check`](Self::check).
    pub fn play(&self, mv: &Move) -> Result<Self, Error> {
        self.check(mv)?;
        Ok(self.after(mv))
    }

    /// The position after a move that is known to be legal.
    pub(crate) fn after(&self, mv: &Move) -> Self {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    pub(crate) fn apply(&mut self, mv: &Move) {
        self.components[mv.component()].apply(mv);
    }

    pub(crate) fn components_mut(&mut self) -> &mut [Component] {
        &mut self.components
    }

    /// Goes back to the `start` of this same game, without allocating.
    pub(crate) fn restart(&mut self, start: &Self) {
        self.components.iter_mut().zip(&start.components).for_each(|(part, start)| part.restart(start));
    }

    /// The number of heaps and coins, which is what a pass over the position costs.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.components.iter().map(|component| component.state().len()).sum()
    }
}

/// The lazy iterator of [`Position::legal_moves`]. It does not borrow the position.
pub struct LegalMoves(Moves);

impl Iterator for LegalMoves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        self.0.next()
    }
}
