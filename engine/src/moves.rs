//! Moves as plain data. Whether one is legal is for a position to say.

use std::fmt;

use smallvec::{SmallVec, smallvec};

/// What a move does to one heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Take {
    /// The heap, counted from 0 within its component.
    pub heap: usize,
    /// How many objects leave it. Only a split may take none.
    pub count: u64,
    /// The two heaps that the rest becomes, if it is split.
    pub into: Option<[u64; 2]>,
}

impl Take {
    /// A take that leaves the rest of the heap whole.
    pub fn new(heap: usize, count: u64) -> Self {
        Self { heap, count, into: None }
    }

    /// A take whose `into` comes as a list, as on the wire: empty, or the two parts.
    ///
    /// # Errors
    /// [`IllegalMove`](crate::Error::IllegalMove) for a list of any other length.
    pub fn with_parts(heap: usize, count: u64, into: &[u64]) -> Result<Self, crate::Error> {
        match *into {
            [] => Ok(Self::new(heap, count)),
            [left, right] => Ok(Self { heap, count, into: Some([left, right]) }),
            _ => Err(crate::Error::IllegalMove(format!(
                "a split leaves two parts, not {}; give none where the heap is not split",
                into.len()
            ))),
        }
    }
}

/// A cell of a board with rows and columns, each counted from 0 at the top left. It prints as in a spreadsheet.
///
/// ```
/// assert_eq!(nimatron::Cell { row: 2, column: 1 }.to_string(), "B3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub column: u32,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", heap_label(self.column as usize), u64::from(self.row) + 1)
    }
}

/// An edge of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    /// Its two vertices. In a move the lower is first.
    pub ends: [u64; 2],
    /// Which it is of several edges between them, counted from 0.
    pub copy: usize,
}

impl Edge {
    /// The edge at `index` of a sorted list.
    pub(crate) fn at(edges: &[[u64; 2]], index: usize) -> Self {
        let first = Self { ends: edges[index], copy: 0 };
        Self { copy: index - first.index_in(edges), ..first }
    }

    pub(crate) fn index_in(self, edges: &[[u64; 2]]) -> usize {
        edges.partition_point(|ends| *ends < self.ends) + self.copy
    }
}

/// A token's move along an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slide {
    /// The token, counted from 0 within its component.
    pub token: usize,
    /// The vertex that it goes to.
    pub to: u64,
}

/// A move in one component: takes in a heap game, flips in a coin game, or cells, a vertex, an edge or a slide.
///
/// Takes, flips and cells are kept sorted, so the order in which they are given does not matter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move {
    component: usize,
    takes: SmallVec<[Take; 1]>,
    rest: Rest,
}

/// What a move says besides its takes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Rest {
    Nothing,
    /// The three or more heaps that its one take leaves, which a `Take` has no room for.
    Heaps(Box<[u64]>),
    Flips(SmallVec<[usize; 2]>),
    Cells(SmallVec<[Cell; 2]>),
    Vertex(u64),
    Edge(Edge),
    Slide(Slide),
    /// A place in a state game, and the index of an option there.
    Option(usize, usize),
}

/// What a move is made on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MoveKind {
    Heaps,
    Coins,
    Cells,
    Vertex,
    Edge,
    Slide,
    Option,
}

impl MoveKind {
    /// As in "this game has heaps, not coins to turn".
    pub fn noun(self) -> &'static str {
        match self {
            Self::Heaps => "heaps",
            Self::Coins => "coins to turn",
            Self::Cells => "cells",
            Self::Vertex => "vertices to remove",
            Self::Edge => "edges to cut",
            Self::Slide => "tokens to slide",
            Self::Option => "options to choose from",
        }
    }
}

impl Move {
    /// Any move on heaps or coins. `flips` are the coins turned over, counted from 0.
    pub fn new(
        component: usize,
        takes: impl IntoIterator<Item = Take>,
        flips: impl IntoIterator<Item = usize>,
    ) -> Self {
        let (mut takes, mut flips) = (SmallVec::from_iter(takes), SmallVec::from_iter(flips));
        takes.sort_unstable();
        flips.sort_unstable();
        Self { component, takes, rest: if flips.is_empty() { Rest::Nothing } else { Rest::Flips(flips) } }
    }

    fn of(rest: Rest) -> Self {
        Self { component: 0, takes: SmallVec::new(), rest }
    }

    /// Takes `count` objects from `heap` of the first component.
    pub fn take(heap: usize, count: u64) -> Self {
        Take::new(heap, count).into()
    }

    /// Turns over `coins` of the first component.
    pub fn flip(coins: impl IntoIterator<Item = usize>) -> Self {
        Self::new(0, [], coins)
    }

    /// Takes `count` objects from `heap` of the first component, and splits the rest `into` any number of heaps.
    /// With fewer than two, the rest stays whole.
    ///
    /// ```
    /// let mv = nimatron::Move::split(0, 2, &[1, 1, 4]);
    /// assert_eq!(mv.to_string(), "take 2 from A leaving 1, 1 and 4");
    /// ```
    pub fn split(heap: usize, count: u64, into: &[u64]) -> Self {
        match *into {
            [left, right] => Take { heap, count, into: Some([left, right]) }.into(),
            [_, _, _, ..] => Self { rest: Rest::Heaps(into.into()), ..Self::take(heap, count) },
            _ => Self::take(heap, count),
        }
    }

    /// A move on `cells` of the first component.
    pub fn on_cells(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = SmallVec::from_iter(cells);
        cells.sort_unstable();
        Self::of(if cells.is_empty() { Rest::Nothing } else { Rest::Cells(cells) })
    }

    /// A move at a vertex of the first component.
    pub fn at_vertex(vertex: u64) -> Self {
        Self::of(Rest::Vertex(vertex))
    }

    /// In a [state game](crate::custom::StateGame), the move from the state at `place` of the first component to
    /// its option with this `index`. Both count from 0.
    pub fn to_option(place: usize, index: usize) -> Self {
        Self::of(Rest::Option(place, index))
    }

    /// The same move in another component of a sum.
    #[must_use]
    pub fn in_component(mut self, component: usize) -> Self {
        self.component = component;
        self
    }

    /// The component moved in, counted from 0.
    pub fn component(&self) -> usize {
        self.component
    }

    /// The takes, by heap. Empty in a coin game.
    pub fn takes(&self) -> &[Take] {
        &self.takes
    }

    /// The coins turned over, from the left. Empty in a heap game.
    pub fn flips(&self) -> &[usize] {
        if let Rest::Flips(flips) = &self.rest { flips } else { &[] }
    }

    /// The heaps that the move splits a heap into, or none. Only here can there be more than two, since
    /// [`Take::into`] is then `None`.
    pub fn split_into(&self) -> &[u64] {
        match (&self.rest, &self.takes[..]) {
            (Rest::Heaps(heaps), _) => heaps,
            (_, [Take { into: Some(two), .. }]) => two,
            _ => &[],
        }
    }

    /// The cells that it is made on, row by row. Empty on any other board.
    pub fn cells(&self) -> &[Cell] {
        if let Rest::Cells(cells) = &self.rest { cells } else { &[] }
    }

    /// The vertex that it is made at.
    pub fn vertex(&self) -> Option<u64> {
        if let Rest::Vertex(vertex) = self.rest { Some(vertex) } else { None }
    }

    /// The edge that it cuts.
    pub fn edge(&self) -> Option<Edge> {
        if let Rest::Edge(edge) = self.rest { Some(edge) } else { None }
    }

    /// The token that it slides, and where to.
    pub fn slide(&self) -> Option<Slide> {
        if let Rest::Slide(slide) = self.rest { Some(slide) } else { None }
    }

    /// In a state game, the place of the state that it changes, and the index of the option that it chooses.
    pub fn option(&self) -> Option<(usize, usize)> {
        if let Rest::Option(place, index) = self.rest { Some((place, index)) } else { None }
    }

    /// What it is made on. A pass is made on nothing, and a move with both takes and flips on both.
    pub(crate) fn kinds(&self) -> impl Iterator<Item = MoveKind> {
        let rest = match self.rest {
            Rest::Nothing | Rest::Heaps(_) => None,
            Rest::Flips(_) => Some(MoveKind::Coins),
            Rest::Cells(_) => Some(MoveKind::Cells),
            Rest::Vertex(_) => Some(MoveKind::Vertex),
            Rest::Edge(_) => Some(MoveKind::Edge),
            Rest::Slide(_) => Some(MoveKind::Slide),
            Rest::Option(..) => Some(MoveKind::Option),
        };
        (!self.takes.is_empty()).then_some(MoveKind::Heaps).into_iter().chain(rest)
    }

    /// How many heaps, coins and cells the move names.
    pub(crate) fn size(&self) -> usize {
        self.takes.len() + self.flips().len() + self.cells().len()
    }

    /// The memory that the move holds.
    pub(crate) fn bytes(&self) -> u64 {
        let takes = if self.takes.spilled() { self.takes.capacity() * size_of::<Take>() } else { 0 };
        let rest = match &self.rest {
            Rest::Heaps(heaps) => size_of_val(&**heaps),
            Rest::Flips(flips) if flips.spilled() => flips.capacity() * size_of::<usize>(),
            Rest::Cells(cells) if cells.spilled() => cells.capacity() * size_of::<Cell>(),
            _ => 0,
        };
        (size_of::<Self>() + takes + rest) as u64
    }
}

impl From<Edge> for Move {
    fn from(mut edge: Edge) -> Self {
        edge.ends.sort_unstable();
        Self::of(Rest::Edge(edge))
    }
}

impl From<Slide> for Move {
    fn from(slide: Slide) -> Self {
        Self::of(Rest::Slide(slide))
    }
}

impl From<Take> for Move {
    #[inline]
    fn from(take: Take) -> Self {
        Self { component: 0, takes: smallvec![take], rest: Rest::Nothing }
    }
}

/// The name that people see for a heap: A to Z, then AA, AB and so on.
///
/// ```
/// assert_eq!([0, 25, 26].map(nimatron::heap_label), ["A", "Z", "AA"]);
/// ```
pub fn heap_label(mut index: usize) -> String {
    let mut letters = Vec::new();
    loop {
        letters.push(char::from(b'A' + (index % 26) as u8));
        match (index / 26).checked_sub(1) {
            Some(rest) => index = rest,
            None => return letters.iter().rev().collect(),
        }
    }
}

/// The inverse of [`heap_label`], for lower-case letters.
pub(crate) fn heap_index(label: &str) -> Option<usize> {
    let place = label.bytes().try_fold(0usize, |place, letter| {
        let digit = letter.is_ascii_lowercase().then(|| usize::from(letter - b'a') + 1)?;
        place.checked_mul(26)?.checked_add(digit)
    })?;
    place.checked_sub(1)
}
