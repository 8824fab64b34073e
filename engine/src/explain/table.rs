//! The binary table that shows why a position is won or lost.

use std::fmt;

use crate::oracle::Term;
use crate::{Layout, Move, Position, heap_label};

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
    pub(super) fn new(position: &Position, terms: &[Term], modulus: u64, best: Option<&Move>) -> Self {
        let mut shown = terms[..terms.len().min(MAX_ROWS)].to_vec();
        if let Some(moved) = best.and_then(|mv| moved_term(terms, mv)).filter(|&index| index >= MAX_ROWS) {
            shown[MAX_ROWS - 1] = terms[moved];
        }
        let columns = terms.iter().fold(1, |all, term| all | term.value).ilog2() + 1;
        let column_sum = |column: u32| terms.iter().map(|term| term.value >> column & 1).sum();
        Self {
            rows: shown.iter().map(|term| row(position, term)).collect(),
            omitted_rows: terms.len() - shown.len(),
            column_sums: (0..columns).rev().map(column_sum).collect(),
            modulus,
            nim_sum: (modulus == 2).then(|| crate::oracle::nim_sum(terms)),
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

/// The index of the term that `mv` changes.
pub(super) fn moved_term(terms: &[Term], mv: &Move) -> Option<usize> {
    let cell = mv.takes().first().map(|take| take.heap).or(mv.flips().last().copied())?;
    // On a staircase the heap moved from may have no term, and then it feeds the one before.
    terms.iter().rposition(|term| term.component == mv.component() && term.cell.is_none_or(|own| own <= cell))
}

pub(super) fn row(position: &Position, term: &Term) -> Row {
    let component = &position.components()[term.component];
    let part = format!("part {}", term.component + 1);
    let (label, size) = match term.cell {
        None => return Row { label: part, size: None, value: term.value },
        Some(coin) if component.layout() == Layout::Coins => (format!("coin {}", coin + 1), None),
        Some(heap) => (heap_label(heap), Some(component.state()[heap])),
    };
    let label = if position.components().len() > 1 { format!("{label} in {part}") } else { label };
    Row { label, size, value: term.value }
}

impl fmt::Display for BinaryTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let valued = self.rows.iter().any(|row| row.size != Some(row.value));
        let sized = valued && self.rows.iter().any(|row| row.size.is_some());
        let text = |number: Option<u64>| number.map(|n| n.to_string()).unwrap_or_default();
        let line = |label: &str, size: String, value: String, digits: &dyn Fn(u64, u64) -> String| {
            let numbers = sized.then_some(size).into_iter().chain([value, "|".into()]);
            let digits = self.columns().map(|(place, sum)| digits(place, sum));
            [label.into()].into_iter().chain(numbers).chain(digits).collect::<Vec<String>>()
        };
        // Place values would make a tall number's table too wide to read.
        let heading = |place: u64, _| text(Some(place).filter(|_| self.column_sums.len() <= 10));
        let mut lines = vec![line("", "size".into(), if valued { "value" } else { "size" }.into(), &heading)];
        for row in &self.rows {
            let digit = |place, _| u8::from(row.value & place != 0).to_string();
            lines.push(line(&row.label, text(row.size), row.value.to_string(), &digit));
        }
        if self.omitted_rows > 0 {
            let label = format!("{} more", self.omitted_rows);
            lines.push(line(&label, String::new(), String::new(), &|_, _| ":".into()));
        }
        if self.nim_sum.is_none() {
            lines.push(line("sum", String::new(), String::new(), &|_, sum| sum.to_string()));
        }
        let label = if self.nim_sum.is_some() { "nim-sum".into() } else { format!("mod {}", self.modulus) };
        lines.push(line(&label, String::new(), text(self.nim_sum), &|_, sum| {
            (sum % self.modulus).to_string()
        }));

        let width = |column: usize| lines.iter().map(|cells| cells[column].len()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
        let aligned = lines.iter().map(|cells| {
            let rest = cells.iter().zip(&widths).skip(1).map(|(cell, &width)| format!(" {cell:>width$}"));
            format!("{:1$}{2}", cells[0], widths[0], rest.collect::<String>()).trim_end().to_owned()
        });
        f.write_str(&aligned.collect::<Vec<_>>().join("\n"))
    }
}
