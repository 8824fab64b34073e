//! Positions, and the moves between them.

use smallvec::SmallVec;

use crate::error::clip;
use crate::rejection::Subject;
use crate::rules::Moves;
use crate::{Component, Error, Move, Reason, Rejection, Rules, Seat};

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

    /// What people call a game that starts here: "The 21 game", or "Kayles + Nim".
    pub fn title(&self) -> String {
        let title = |component: &Component| match component.rules() {
            rules if rules.is_custom() => clip(rules),
            rules => rules.moves().title(component.state()).unwrap_or_else(|| rules.ruleset().title.into()),
        };
        match &self.components[..] {
            few @ ([_] | [_, _] | [_, _, _]) => few.iter().map(title).collect::<Vec<_>>().join(" + "),
            many => format!("A sum of {} games", many.len()),
        }
    }

    /// The ending in words, since rule sheets disagree on its name: "taking the last object loses".
    pub fn goal(&self) -> &'static str {
        let objects = self.components.iter().all(|component| component.moves().ends_empty());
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
    /// `nth` and `skip` jump to a move without making those before it.
    pub fn legal_moves(&self) -> LegalMoves {
        LegalMoves { components: self.components.clone(), started: 0, listed: 0, moves: None }
    }

    /// How many moves [`legal_moves`](Self::legal_moves) lists, or `None` from 2^128 - 1 on.
    pub fn move_count(&self) -> Option<u128> {
        let counts = self.components.iter().map(Component::move_count);
        Some(counts.fold(0, u128::saturating_add)).filter(|&count| count < u128::MAX)
    }

    /// Checks a move without listing any.
    ///
    /// # Errors
    /// [`Error::IllegalMove`], saying what is wrong and what would be legal.
    pub fn check(&self, mv: &Move) -> Result<(), Error> {
        Ok(self.legality(mv)?)
    }

    /// As [`check`](Self::check), with the fault as fields.
    ///
    /// # Errors
    /// If the move is not legal here.
    pub fn legality(&self, mv: &Move) -> Result<(), Rejection> {
        let (index, count) = (mv.component(), self.components.len());
        let checked = match self.components.get(index) {
            Some(component) => component.check(mv),
            None => Err((
                Reason::NoSuchComponent { index, count },
                format!(
                    "there is no part {} (component {index}): the position has {count}",
                    index as u128 + 1
                ),
            )),
        };
        checked.map_err(|fault| {
            let (reason, detail) =
                if self.is_over() { (Reason::GameOver, "the game is over".into()) } else { fault };
            let context = format!("illegal move in \"{}\": ", clip(self));
            Rejection { reason, detail, context, subject: Subject::Move }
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
        self.components.iter_mut().zip(&start.components).for_each(|(now, start)| now.restart(start));
    }

    /// The components that have a move, with their indices.
    pub(crate) fn live(&self) -> impl Iterator<Item = (usize, &Component)> {
        self.components.iter().enumerate().filter(|(_, component)| component.has_move())
    }

    /// The one component that has a move, if there is just one.
    pub(crate) fn only_live(&self) -> Option<(usize, &Component)> {
        let mut live = self.live();
        live.next().filter(|_| live.next().is_none())
    }

    /// Whether the parts that still have a move fall into equal pairs.
    pub(crate) fn is_paired(&self) -> bool {
        let mut unpaired = Vec::new();
        for (_, component) in self.live() {
            for mut part in component.parts().filter(|part| component.moves().has_move(part)) {
                component.moves().simplify(&mut part);
                let part = (part, component.rules());
                match unpaired.iter().position(|other| *other == part) {
                    Some(twin) => drop(unpaired.swap_remove(twin)),
                    None => unpaired.push(part),
                }
            }
        }
        unpaired.is_empty()
    }

    /// A place's name for people: "B", or in a sum "B in part 2".
    pub(crate) fn label(&self, index: usize, place: usize) -> String {
        let component = &self.components[index];
        let label = component.board().label(component.state(), place);
        if self.components.len() > 1 { format!("{label} in part {}", index + 1) } else { label }
    }

    /// The number of heaps and coins, which is what a pass over the position costs.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.components.iter().map(|component| component.state().len()).sum()
    }
}

/// The lazy iterator of [`Position::legal_moves`]. It does not borrow the position.
pub struct LegalMoves {
    components: SmallVec<[Component; 1]>,
    /// How many components' lists have been started.
    started: usize,
    /// How many moves of the last of those have been passed.
    listed: u128,
    moves: Option<Moves>,
}

impl Iterator for LegalMoves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        loop {
            if let Some(mv) = self.moves.as_mut().and_then(Iterator::next) {
                self.listed += 1;
                return Some(mv.in_component(self.started - 1));
            }
            let component = self.components.get(self.started)?;
            self.moves = Some(component.moves().moves(component.state(), 0));
            (self.started, self.listed) = (self.started + 1, 0);
        }
    }

    fn nth(&mut self, n: usize) -> Option<Move> {
        // A jump costs a pass over the position, which a short walk does not.
        if n < 16 {
            return std::iter::repeat_with(|| self.next()).nth(n).flatten();
        }
        let (mut index, mut skip) = (self.started.saturating_sub(1), self.listed + n as u128);
        while index + 1 < self.components.len()
            && let Some(rest) = skip.checked_sub(self.components[index].move_count())
        {
            (index, skip) = (index + 1, rest);
        }
        let component = &self.components[index];
        self.moves = Some(component.moves().moves(component.state(), skip));
        (self.started, self.listed) = (index + 1, skip);
        self.next()
    }
}
