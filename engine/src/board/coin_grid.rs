//! Rows of coins, whose cells are named as in a spreadsheet. The state is the number of columns, and then the
//! coins row by row, 1 for a head and 0 for a tail.

use std::fmt;

use super::coins::{Coins, in_runs};
use super::grid::Grids;
use super::{Board, Grid, cells};
use crate::moves::{MoveKind, heap_index};
use crate::notation::{Fault, Scanner};
use crate::rules::{Rng, State};
use crate::{Cell, MAX_HEAPS, Move, Reason, Rules, heap_label};

/// A grid whose cells are coins. A coin's place is where it stands in the state, one past its index.
impl<'a> Grid<'a> {
    pub fn row(self, row: usize) -> &'a [u64] {
        &self.cells[row * self.columns..][..self.columns]
    }

    pub fn has(self, cell: Cell) -> bool {
        (cell.row as usize) < self.rows && (cell.column as usize) < self.columns
    }

    pub fn is_head(self, cell: Cell) -> bool {
        self.has(cell) && self.cells[self.index(cell)] == 1
    }

    /// The row and the column of each head, row by row.
    pub fn heads(self) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        (0..self.rows).flat_map(move |row| {
            self.row(row)
                .iter()
                .enumerate()
                .filter(|&(_, &side)| side == 1)
                .map(move |(column, _)| (row, column))
        })
    }

    /// How many rows and columns it takes, from the top left, to hold every head.
    pub fn extent_of_heads(self) -> (usize, usize) {
        self.heads().fold((0, 0), |(_, columns), (row, column)| (row + 1, columns.max(column + 1)))
    }
}

/// The move that turns the coins where these rows cross these columns.
pub(crate) fn crossing(rows: &[usize], columns: &[usize]) -> Move {
    let cells =
        |&row: &usize| columns.iter().map(move |&column| Cell { row: row as u32, column: column as u32 });
    Move::on_cells(rows.iter().flat_map(cells))
}

/// The rows and the columns that hold these cells, each once and in order.
pub(crate) fn lines_of(cells: &[Cell]) -> (Vec<usize>, Vec<usize>) {
    let lines = |line: fn(&Cell) -> u32| {
        let mut lines: Vec<usize> = cells.iter().map(|cell| line(cell) as usize).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    };
    (lines(|cell| cell.row), lines(|cell| cell.column))
}

pub(super) struct CoinGrid;

impl Board for CoinGrid {
    fn description(&self) -> &'static str {
        "a grid of coins"
    }

    fn state(&self, numbers: &[u64], rules: &Rules) -> Result<State, String> {
        Coins.state(numbers.get(1..).unwrap_or_default(), rules)?;
        Grids.state(numbers, rules)
    }

    /// Reads `HT/TH`, or the same with a line, a word or brackets for each row.
    fn read(&self, scanner: &mut Scanner) -> Result<Vec<u64>, Fault> {
        const BREAKS: [char; 6] = ['/', '\n', '\r', ';', '|', ']'];
        let (mut at, text) = (scanner.offset(), scanner.take_while(|c| c != '+').trim_end());
        // Spaces and commas set rows apart only where nothing else does, and they do not stand between all coins.
        let is_gap = |c: char| c == ',' || c.is_whitespace();
        let by_words = !text.trim_end_matches(']').contains(BREAKS)
            && text.split(is_gap).any(|word| word.matches(char::is_alphabetic).nth(1).is_some());
        let (mut numbers, mut rows) = (vec![0], 0);
        for row in text.split_inclusive(|c| BREAKS.contains(&c) || (by_words && is_gap(c))) {
            let before = numbers.len();
            for (offset, c) in row.char_indices() {
                match c {
                    'H' | 'h' | 'T' | 't' if numbers.len() > MAX_HEAPS => {
                        return Err(Fault::new(at, format!("a grid has fewer than {MAX_HEAPS} coins")));
                    }
                    'H' | 'h' => numbers.push(1),
                    'T' | 't' => numbers.push(0),
                    '[' | ',' => {}
                    _ if BREAKS.contains(&c)
                        || Scanner::new(&row[offset..][..c.len_utf8()]).peek().is_none() => {}
                    _ => return Err(Fault::new(at + offset, format!("a coin is H or T, not {c:?}"))),
                }
            }
            let length = (numbers.len() - before) as u64;
            rows += usize::from(length > 0);
            if numbers[0] == 0 {
                numbers[0] = length;
            } else if length > 0 && length != numbers[0] {
                let first = numbers[0];
                let why = format!(
                    "row {rows} has length {length}, and row 1 has {first}: fill out short rows with T"
                );
                return Err(Fault::new(at, why));
            }
            at += row.len();
        }
        if rows == 0 { Err(Fault::new(at, "expected rows of coins, as in \"HTT/THH\"")) } else { Ok(numbers) }
    }

    fn print(&self, state: &[u64], f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grid = Grid::of(state);
        (0..grid.rows).try_for_each(|row| {
            f.write_str(if row > 0 { "/" } else { "" })?;
            Coins.print(grid.row(row), f)
        })
    }

    fn label(&self, state: &[u64], place: usize) -> String {
        Grid::of(state).cell(place - 1).to_string()
    }

    /// A head has more moves the further it lies from the top left. The number of columns weighs nothing.
    fn weight(&self, state: &[u64], place: usize) -> u64 {
        if place == 0 {
            return 0;
        }
        let Cell { row, column } = Grid::of(state).cell(place - 1);
        state[place] * u64::from(row + 1) * u64::from(column + 1)
    }

    fn place_of(&self, state: &[u64], mv: &Move) -> Option<usize> {
        mv.cells().last().map(|&cell| 1 + Grid::of(state).index(cell))
    }

    fn move_kind(&self) -> MoveKind {
        MoveKind::Cells
    }

    fn read_move(&self, state: &[u64], scanner: &mut Scanner) -> Result<Move, Fault> {
        for words in [&["play", "turn", "flip"][..], &["over"], &["coin", "coins"]] {
            scanner.eat_any_word(words);
        }
        let grid = Grid::of(state);
        if scanner.clone().eat_any_word(&[ROWS, COLUMNS].concat()) {
            return read_crossing(grid, scanner);
        }
        let mut turned = Vec::new();
        // More cells than coins must repeat one, and the move's check will say so.
        while turned.is_empty() || (turned.len() <= grid.cells.len() && scanner.another_item()) {
            let (start, first) = (scanner.offset(), cells::read_cell(scanner)?);
            if !(scanner.eat('-') || scanner.eat(':') || scanner.eat_word("to")) {
                turned.push(first);
                continue;
            }
            let last = cells::read_cell(scanner)?;
            if let Some(outside) = [first, last].into_iter().find(|&corner| !grid.has(corner)) {
                let end = grid.cell(grid.cells.len() - 1);
                return Err(Fault::new(
                    start,
                    format!("there is no cell {outside}: the grid runs from A1 to {end}"),
                ));
            }
            let span = |a: u32, b: u32| Vec::from_iter(a.min(b) as usize..=a.max(b) as usize);
            turned.extend(crossing(&span(first.row, last.row), &span(first.column, last.column)).cells());
        }
        Ok(Move::on_cells(turned))
    }

    fn check_move(&self, state: &[u64], mv: &Move, rules: &Rules) -> Result<(), (Reason, String)> {
        Grids.check_move(state, mv, rules)
    }

    fn moves_between(&self, state: &[u64], after: &[u64]) -> Vec<Move> {
        if !matches!(after, [(1..), _, ..]) {
            return Vec::new();
        }
        let (grid, after) = (Grid::of(state), Grid::of(after));
        let cells = (0..grid.cells.len()).map(|index| grid.cell(index));
        vec![Move::on_cells(cells.filter(|&cell| grid.is_head(cell) != after.is_head(cell)))]
    }

    fn random(&self, largest: &[u64], least: u64, rng: &mut Rng) -> State {
        [largest[0]].into_iter().chain(Coins.random(&largest[1..], least, rng)).collect()
    }
}

const ROWS: &[&str] = &["row", "rows"];
const COLUMNS: &[&str] = &["column", "columns"];

/// Reads "rows 1 and 3 in columns A to C", or the same with the columns first.
fn read_crossing(grid: Grid, scanner: &mut Scanner) -> Result<Move, Fault> {
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    let mut of_rows = true;
    while scanner.another_item() {
        if !rows.is_empty() || !columns.is_empty() {
            // "in" and "by" are columns of a wide grid too, but no column comes just before these nouns.
            scanner.attempt(|scanner| {
                (scanner.eat_any_word(&["in", "by"])
                    && scanner.clone().eat_any_word(&[ROWS, COLUMNS].concat()))
                .then_some(())
            });
        }
        of_rows = scanner.eat_any_word(ROWS) || (of_rows && !scanner.eat_any_word(COLUMNS));
        let line = |scanner: &mut Scanner| {
            let start = scanner.offset();
            let cell = if of_rows {
                let row = scanner.number("a row")?.checked_sub(1).and_then(|row| u32::try_from(row).ok());
                row.map(|row| Cell { row, column: 0 })
            } else {
                let letters = scanner.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
                heap_index(&letters).and_then(|column| Some(Cell { row: 0, column: column.try_into().ok()? }))
            };
            let cell = cell.filter(|&cell| grid.has(cell));
            cell.map(|cell| (cell.row + cell.column) as usize).ok_or_else(|| {
                let last = heap_label(grid.columns - 1);
                Fault::new(start, format!("the rows are 1 to {}, and the columns A to {last}", grid.rows))
            })
        };
        let first = line(scanner)?;
        let last = if scanner.eat('-') || scanner.eat_word("to") { line(scanner)? } else { first };
        let (lines, count) = if of_rows { (&mut rows, grid.rows) } else { (&mut columns, grid.columns) };
        lines.extend(first.min(last)..=first.max(last));
        if lines.len() > count {
            return Err(scanner.fault("a move names each row and each column at most once"));
        }
    }
    if rows.is_empty() || columns.is_empty() {
        return Err(scanner.fault("name both rows and columns, as in \"rows 1 and 3 in columns A to C\""));
    }
    Ok(crossing(&rows, &columns))
}

/// "turn A1 and C1", or for more coins than a rectangle has corners, "turn rows 1 and 3 in columns A to C".
pub(crate) fn words(turned: &[Cell]) -> String {
    let (rows, columns) = lines_of(turned);
    if turned.len() <= 4 || rows.len() * columns.len() != turned.len() {
        return cells::words("turn", turned);
    }
    let name_all = |noun: &str, lines: &[usize], name: fn(usize) -> String| {
        format!("{noun}{} {}", if lines.len() == 1 { "" } else { "s" }, in_runs(lines, name))
    };
    let rows = name_all("row", &rows, |row| (row + 1).to_string());
    format!("turn {rows} in {}", name_all("column", &columns, heap_label))
}
