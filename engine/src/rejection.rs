//! Why text, a state or a move was turned down, as fields that a program can act on.

use crate::Error;

/// Text that cannot be read, a state that cannot be, or a move that cannot be played. It prints as a whole message.
///
/// It converts to the [`Error`] that the plainer calls return, which holds the message alone.
///
/// ```
/// use nimatron::{Move, Position, Reason};
///
/// let rejection = Position::read("nim 3 5")?.legality(&Move::take(2, 1)).unwrap_err();
/// assert_eq!(rejection.reason, Reason::NoSuchPlace { index: 2, count: 2 });
/// assert_eq!(Position::read("nim 3 x").unwrap_err().reason, Reason::Unreadable { column: 7 });
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{context}{detail}")]
#[non_exhaustive]
pub struct Rejection {
    /// The kind of fault, with its figures.
    pub reason: Reason,
    /// The fault in words, without the text or the position that it was found in.
    pub detail: String,
    pub(crate) context: String,
    pub(crate) subject: Subject,
}

/// What was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Position,
    Move,
}

/// The kind of a [`Rejection`]. Indices count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The text is not notation.
    Unreadable {
        /// Where the fault is, in characters from 1.
        column: usize,
    },
    /// The text names a game that is not known.
    UnknownRuleset {
        /// Where the name is, in characters from 1.
        column: usize,
    },
    /// The text has a number above [`MAX_HEAP`](crate::MAX_HEAP).
    TooLarge {
        /// Where the number is, in characters from 1.
        column: usize,
    },
    /// The game is played on another number of heaps.
    HeapCount {
        /// How many were given.
        count: usize,
        /// How many it is played on.
        expected: usize,
    },
    /// The board or the rules have no such state.
    InvalidState,
    /// No move is left.
    GameOver,
    /// The move names a component that the sum lacks.
    NoSuchComponent {
        /// The component named.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// The move names a heap or coin that the component lacks.
    NoSuchPlace {
        /// The heap or coin named.
        index: usize,
        /// How many there are.
        count: usize,
    },
    /// The move names a vertex or edge that the graph lacks.
    NotInGraph,
    /// The move names a heap or coin twice.
    RepeatedPlace {
        /// The heap or coin named.
        index: usize,
    },
    /// The move is of another board kind, such as a flip among heaps.
    WrongBoard,
    /// The move does nothing.
    Pass,
    /// A state has, or a split would leave, more heaps than a component can have.
    TooManyHeaps {
        /// The most that it can have.
        limit: usize,
    },
    /// The move is well formed, and the ruleset does not allow it.
    AgainstRules,
    /// The player has made no move to take back.
    NothingToUndo,
    /// The move cannot be taken back, since another person has answered it.
    Answered,
}

impl Reason {
    /// Its name for programs, such as "no-such-place". Unlike a message, it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unreadable { .. } => "unreadable",
            Self::UnknownRuleset { .. } => "unknown-ruleset",
            Self::TooLarge { .. } => "too-large",
            Self::HeapCount { .. } => "heap-count",
            Self::InvalidState => "invalid-state",
            Self::GameOver => "game-over",
            Self::NoSuchComponent { .. } => "no-such-component",
            Self::NoSuchPlace { .. } => "no-such-place",
            Self::NotInGraph => "not-in-graph",
            Self::RepeatedPlace { .. } => "repeated-place",
            Self::WrongBoard => "wrong-board",
            Self::Pass => "pass",
            Self::TooManyHeaps { .. } => "too-many-heaps",
            Self::AgainstRules => "against-rules",
            Self::NothingToUndo => "nothing-to-undo",
            Self::Answered => "answered",
        }
    }

    /// Its fields by name, for a caller that passes them on whatever they are.
    #[doc(hidden)]
    pub fn figures(self) -> Vec<(&'static str, usize)> {
        match self {
            Self::Unreadable { column } | Self::UnknownRuleset { column } | Self::TooLarge { column } => {
                vec![("column", column)]
            }
            Self::HeapCount { count, expected } => vec![("count", count), ("expected", expected)],
            Self::NoSuchComponent { index, count } | Self::NoSuchPlace { index, count } => {
                vec![("index", index), ("count", count)]
            }
            Self::RepeatedPlace { index } => vec![("index", index)],
            Self::TooManyHeaps { limit } => vec![("limit", limit)],
            _ => Vec::new(),
        }
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        match rejection.subject {
            Subject::Position => Self::InvalidPosition(rejection.to_string()),
            Subject::Move => Self::IllegalMove(rejection.to_string()),
        }
    }
}
