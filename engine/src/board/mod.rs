//! What games are played on. A board kind knows how a state and a move are written, and nothing of any rules.

mod bar;
pub(crate) mod cells;
pub(crate) mod coin_grid;
mod coins;
pub(crate) mod graph;
mod grid;
mod heaps;
mod limited_heap;
mod rectangle;
mod states;
mod tokens;

use std::fmt;

pub(crate) use grid::Grid;

use crate::error::{clip, listed};
use crate::moves::MoveKind;
use crate::notation::{Fault, Scanner};
use crate::rules::{Rng, State};
use crate::{Edge, Move, Reason, Rules, Slide, heap_label};

/// What a ruleset is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BoardKind {
    /// A list of heaps. Its state is their sizes.
    Heaps,
    /// A row of coins. Its state has 1 for a head and 0 for a tail.
    Coins,
    /// Rows of coins. Its state is the number of columns, and then the coins row by row, 1 for a head.
    CoinGrid,
    /// One heap, and a limit on the next take. Its state is those two numbers.
    LimitedHeap,
    /// A graph, played at its vertices. Its state is the two ends of each edge, and each lone vertex twice.
    Graph,
    /// A graph that stands on the ground, vertex 0, played on its edges. Its state is the two ends of each.
    GroundedGraph,
    /// Tokens on the vertices of a directed graph. Its state is the vertex of each.
    Tokens,
    /// A grid of cells, each free or covered. Its state is the number of columns, and then the cells row by
    /// row, 1 for a free one.
    Grid,
    /// A bar of squares with a poisoned corner. Its state is the length of each row, from the top.
    Bar,
    /// The states of a [game of your own](crate::custom::StateGame). Only that game knows what the numbers mean.
    States,
}

impl BoardKind {
    /// Its name for programs: "heaps", "coins", "limited-heap" and so on.
    pub fn name(self) -> &'static str {
        match self {
            Self::Heaps => "heaps",
            Self::Coins => "coins",
            Self::CoinGrid => "coin-grid",
            Self::LimitedHeap => "limited-heap",
            Self::Graph => "graph",
            Self::GroundedGraph => "grounded-graph",
            Self::Tokens => "tokens",
            Self::Grid => "grid",
            Self::Bar => "bar",
            Self::States => "states",
        }
    }

    pub(crate) fn board(self) -> &'static dyn Board {
        match self {
            Self::Heaps => &heaps::Heaps,
            Self::Coins => &coins::Coins,
            Self::CoinGrid => &coin_grid::CoinGrid,
            Self::LimitedHeap => &limited_heap::LimitedHeap,
            Self::Graph => &graph::Graph,
            Self::GroundedGraph => &graph::GroundedGraph,
            Self::Tokens => &tokens::Tokens,
            Self::Grid => &grid::Grids,
            Self::Bar => &bar::Bar,
            Self::States => &states::States,
        }
    }
}

/// One board kind at work. A state is a list of numbers, and a *place* is a heap, coin, cell,
/// vertex, edge or token that a move can name.
pub(crate) trait Board {
    /// What it is, to finish "this game is played on".
    fn description(&self) -> &'static str;

    /// The state that these numbers stand for, or why they stand for none.
    fn state(&self, numbers: &[u64], rules: &Rules) -> Result<State, String>;

    /// Reads the numbers of a state from notation.
    fn read(&self, scanner: &mut Scanner) -> Result<Vec<u64>, Fault>;

    /// Prints a state that has a place.
    fn print(&self, state: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// What stands at each place.
    fn places<'a>(&self, state: &'a [u64]) -> &'a [u64] {
        state
    }

    /// A place's name for people: "B", or "coin 3".
    fn label(&self, state: &[u64], place: usize) -> String;

    /// How much there is to play with at a place, by which places and whole states are called large or small.
    fn weight(&self, state: &[u64], place: usize) -> u64;

    /// The same of a whole state.
    fn total_weight(&self, state: &[u64]) -> u128 {
        (0..self.places(state).len()).map(|place| u128::from(self.weight(state, place))).sum()
    }

    /// The place that a move is chiefly made at, unless it names none.
    fn place_of(&self, state: &[u64], mv: &Move) -> Option<usize>;

    /// What its moves are made on.
    fn move_kind(&self) -> MoveKind;

    /// Reads a move as people type it. It may still be illegal.
    fn read_move(&self, state: &[u64], scanner: &mut Scanner) -> Result<Move, Fault>;

    /// The shortest that people may type for a move, where that is shorter than its words.
    fn shorthand(&self, _mv: &Move) -> Option<String> {
        None
    }

    /// What sets a move apart from the plainest on this board, to finish "won by": "a split".
    fn form(&self, _mv: &Move) -> Option<&'static str> {
        None
    }

    /// The most that each number passed to [`within`](Self::within) may be, for a state no larger than this.
    fn bounds(&self, largest: &[u64]) -> State {
        State::from_slice(self.places(largest))
    }

    /// The numbers of the state that is chosen by one number for each of some [`bounds`](Self::bounds).
    fn within(&self, chosen: &[u64]) -> State {
        State::from_slice(chosen)
    }

    /// Checks what holds in every game on this board: that a move of its kind names distinct places which exist.
    fn check_move(&self, state: &[u64], mv: &Move, rules: &Rules) -> Result<(), (Reason, String)>;

    /// The moves that could plainly turn `state` into one whose places hold `after`. They may be illegal.
    fn moves_between(&self, state: &[u64], after: &[u64]) -> Vec<Move>;

    /// The numbers of a random state with the places of `largest` and no more at any of them. A heap holds
    /// at least `least`, where it can.
    fn random(&self, largest: &[u64], least: u64, rng: &mut Rng) -> State;
}

/// A move in the words of the boards that have its kind.
pub(crate) fn words(mv: &Move) -> String {
    match mv.kinds().next() {
        None => "pass".into(),
        Some(MoveKind::Heaps) => heaps::words(mv),
        Some(MoveKind::Option) => states::words(mv),
        Some(MoveKind::Coins) => coins::words(mv.flips()),
        Some(MoveKind::Cells) => cells::words("play", mv.cells()),
        Some(MoveKind::Vertex | MoveKind::Edge | MoveKind::Slide) => graph_words(mv),
    }
}

fn graph_words(mv: &Move) -> String {
    match (mv.vertex(), mv.edge(), mv.slide()) {
        (Some(vertex), ..) => format!("remove vertex {vertex}"),
        (_, Some(Edge { ends: [a, b], copy: 0 }), _) => format!("cut {a}-{b}"),
        (_, Some(Edge { ends: [a, b], copy }), _) => format!("cut {a}-{b} copy {}", copy as u128 + 1),
        (.., slide) => slide
            .map(|Slide { token, to }| format!("slide {} to {to}", heap_label(token)))
            .unwrap_or_default(),
    }
}

/// Checks that a move does something, and on this kind of board.
pub(crate) fn check_kind(mv: &Move, rules: &Rules) -> Result<(), (Reason, String)> {
    let own = rules.board_kind().board().move_kind();
    match (mv.kinds().next(), mv.kinds().find(|&kind| kind != own)) {
        (None, _) => Err((Reason::Pass, format!("there is no pass: a move {}", rules.summary()))),
        (_, Some(other)) => {
            Err((Reason::WrongBoard, format!("{} has {}, not {}", clip(rules), own.noun(), other.noun())))
        }
        _ => Ok(()),
    }
}

pub(crate) fn wrong_board(rules: &Rules) -> String {
    let (ruleset, board) = (rules.ruleset(), rules.board_kind().board().description());
    format!("{} is played on {board}, as in \"{}\"", ruleset.name, ruleset.example)
}

/// Lists the first items of a move, and counts the rest.
fn list_some<T: fmt::Display>(items: impl ExactSizeIterator<Item = T>) -> String {
    const NAMED: usize = 24;
    let more = items.len().checked_sub(NAMED).filter(|&more| more > 0).map(|more| format!("{more} more"));
    listed(items.take(NAMED).map(|item| item.to_string()).chain(more), "and")
}
