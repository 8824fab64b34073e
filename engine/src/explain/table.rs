//! The binary table that shows why a position is won or lost.

use crate::analyser::NimHeap;
use crate::{Move, Position};

/// The most rows that a table lists. Its sums still count them all.
const MAX_ROWS: usize = 32;

/// One heap, head or component, and what it is worth.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Row {
    /// Its name for people: "B", "coin 3", "B in part 2" or "part 2".
    pub label: String,
    /// The heap's size, where the row is a heap.
    pub size: Option<u64>,
    /// The number that is written in binary: a Grundy value, or in Moore's Nim the size.
    pub value: u64,
}

/// Values in binary, and the sum of each column. It prints as aligned text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct BinaryTable {
    /// The first 32 rows at most. The heap of the best move is among them.
    pub rows: Vec<Row>,
    /// How many rows are summed but not listed.
    pub omitted_rows: usize,
    /// The count of ones in each column, from the highest column down to the units.
    pub column_sums: Vec<u64>,
    /// A column is in balance when its sum is a multiple of this: 2, or k+1 in Moore's Nim.
    pub modulus: u64,
    /// The XOR of the values, where the modulus is 2.
    pub nim_sum: Option<u64>,
}

impl BinaryTable {
    pub(super) fn new(position: &Position, nim_heaps: &[NimHeap], modulus: u64, best: Option<&Move>) -> Self {
        let mut shown = nim_heaps[..nim_heaps.len().min(MAX_ROWS)].to_vec();
        if let Some(moved) =
            best.and_then(|mv| moved_heap(position, nim_heaps, mv)).filter(|&index| index >= MAX_ROWS)
        {
            shown[MAX_ROWS - 1] = nim_heaps[moved];
        }
        let columns = nim_heaps.iter().fold(1, |all, nim_heap| all | nim_heap.value).ilog2() + 1;
        let column_sum = |column: u32| nim_heaps.iter().map(|nim_heap| nim_heap.value >> column & 1).sum();
        Self {
            rows: shown.iter().map(|nim_heap| row(position, nim_heap)).collect(),
            omitted_rows: nim_heaps.len() - shown.len(),
            column_sums: (0..columns).rev().map(column_sum).collect(),
            modulus,
            nim_sum: (modulus == 2).then(|| crate::analyser::nim_sum(nim_heaps)),
        }
    }

    /// The place value of each column that is out of balance, from the highest.
    pub(super) fn unbalanced(&self) -> impl Iterator<Item = u64> + '_ {
        self.columns().filter(|&(_, sum)| sum % self.modulus != 0).map(|(place, _)| place)
    }

    fn columns(&self) -> impl Iterator<Item = (u64, u64)> + '_ {
        (0..self.column_sums.len()).rev().map(|column| 1 << column).zip(self.column_sums.iter().copied())
    }
}

/// The index of the Nim heap that `mv` changes.
pub(super) fn moved_heap(position: &Position, nim_heaps: &[NimHeap], mv: &Move) -> Option<usize> {
    let moved = &position.components()[mv.component()];
    let place = moved.board().place_of(moved.state(), mv)?;
    // On a staircase the heap moved from may have no Nim heap, and then it feeds the one before.
    nim_heaps.iter().rposition(|nim_heap| {
        nim_heap.component == mv.component() && nim_heap.place.is_none_or(|own| own <= place)
    })
}

pub(super) fn row(position: &Position, &NimHeap { component, place, value }: &NimHeap) -> Row {
    let Some(place) = place else {
        return Row { label: format!("part {}", component + 1), size: None, value };
    };
    let size = position.components()[component].heaps().get(place).copied();
    Row { label: position.label(component, place), size, value }
}
