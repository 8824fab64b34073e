//! The functions of the rulesets on grids and graphs.

use nimatron::{Component, Parameters, Rules};
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::{Value, alone};
use crate::board::read_numbers;
use crate::budget::{Budget, limits, watched};
use crate::custom::{Handle, places, read_rules};
use crate::errors::{Kind, Result};
use crate::extract::{self, Number, Numbers, shown};
use crate::position::Position;

fn plain(name: &str) -> Result<Rules> {
    Ok(Rules::new(name, Parameters::None)?)
}

/// Reads a state that is text, or else the text that `write` makes of it, in which a column would mean nothing.
fn read(rules: &Rules, state: Value, write: impl FnOnce() -> PyResult<String>) -> Result<Vec<u64>> {
    match state.cast::<PyString>() {
        Ok(text) => Ok(rules.read_state(&text.to_string_lossy())?),
        Err(_) => read_written(rules, &write()?),
    }
}

fn read_written(rules: &Rules, text: &str) -> Result<Vec<u64>> {
    Ok(rules.read_state(text).map_err(|rejection| Kind::InvalidPosition.error(rejection.detail))?)
}

/// Writes a list of rows, each text or a bool for each cell. `signs` are those for False and for True.
fn write_rows(rows: Value, signs: [char; 2], meaning: &str) -> PyResult<String> {
    let mut lines = Vec::new();
    extract::each(rows, Kind::InvalidPosition, |row| {
        match row.cast::<PyString>() {
            Ok(row) => lines.push(row.to_string_lossy().into_owned()),
            Err(_) if row.try_iter().is_ok() => {
                lines.push(places::sides(row, meaning)?.iter().map(|&side| signs[side as usize]).collect());
            }
            Err(_) => {
                let example = String::from_iter([signs[1], signs[0], signs[1]]);
                let why =
                    format!("a row is text such as \"{example}\" or a list of bools, not {}", shown(row));
                return Err(Kind::InvalidPosition.error(why));
            }
        }
        Ok(())
    })?;
    // The notation passes over an empty row, which in a list is more likely a mistake.
    match lines.iter().position(String::is_empty) {
        Some(index) => Err(Kind::InvalidPosition.error(format!("row {} is empty", index + 1))),
        None => Ok(lines.join("/")),
    }
}

fn rectangle(rules: &Rules, rows: Value, columns: Value) -> Result<Vec<u64>> {
    const SIDE: Number = Number::new("a side of a board", Kind::InvalidPosition);
    read_written(rules, &format!("{}x{}", SIDE.read(rows)?, SIDE.read(columns)?))
}

/// A tartan game: turn the coins where a move of one game, among the `rows`, crosses a move of another, among the
/// `columns`. Each game is rules such as "turtles" or "turning(2)", or a `coin_game`.
///
/// `coins` is text such as "HTT/THH", or a list of rows. `budget` limits the calls to a `coin_game`.
#[pyfunction]
#[pyo3(signature = (rows, columns, coins, *, misere=false, budget=None))]
pub fn tartan(
    rows: Value,
    columns: Value,
    coins: Value,
    misere: bool,
    budget: Option<Budget>,
) -> Result<Position> {
    let rules = Rules::tartan(&read_rules(rows)?, &read_rules(columns)?)?;
    let state = read(&rules, coins, || write_rows(coins, ['T', 'H'], places::COIN))?;
    alone(crossed(coins.py(), rules, &state, limits(budget))?, misere)
}

/// A component, once any games of the user's own that its rules cross have been asked about its rows and columns.
pub fn crossed(py: Python<'_>, rules: Rules, state: &[u64], limits: nimatron::Budget) -> Result<Component> {
    if let (Some(factors), &[columns @ (1..), ref coins @ ..]) = (rules.custom_factors(), state) {
        let lines = [coins.len() as u64 / columns, columns.min(coins.len() as u64)];
        for (factor, lines) in factors.iter().zip(lines) {
            if let (Some(Handle::Places(game)), Some(last)) = (Handle::of(factor), lines.checked_sub(1)) {
                watched(py, limits.clone(), Default::default(), |budget| {
                    places::sequence(py, &game, last, budget)
                })?;
            }
        }
    }
    Ok(Component::new(rules, state)?)
}

/// Cram: cover two free cells side by side. `cram(4, 5)` is an empty board of 4 rows.
///
/// Without `columns`, `rows` is text such as "..X/...", where X is covered, or a list of rows, with True for a free cell.
#[pyfunction]
#[pyo3(signature = (rows, columns=None, *, misere=false))]
pub fn cram(rows: Value, columns: Option<Value>, misere: bool) -> Result<Position> {
    let rules = plain("cram")?;
    let state = match columns {
        Some(columns) => rectangle(&rules, rows, columns)?,
        None => read(&rules, rows, || {
            write_rows(rows, ['X', '.'], "a cell is True or 1 if free, and False or 0 if covered")
        })?,
    };
    alone(Component::new(rules, &state)?, misere)
}

/// Chomp: eat a square and all below and right of it, but never the poisoned top left one.
///
/// `chomp(4, 7)` is a whole bar of 4 rows, and `chomp([5, 5, 3])` has rows of those lengths, from the top.
#[pyfunction]
#[pyo3(signature = (rows, columns=None, *, misere=false))]
pub fn chomp(rows: Value, columns: Option<Value>, misere: bool) -> Result<Position> {
    let rules = plain("chomp")?;
    let state = match columns {
        Some(columns) => rectangle(&rules, rows, columns)?,
        None => read_numbers(&rules, rows)?.into_vec(),
    };
    alone(Component::new(rules, &state)?, misere)
}

const VERTEX: Number = Number::new("a vertex", Kind::InvalidPosition);

/// Writes pairs of vertices with `link` between them, and single vertices as they are.
fn write_pairs(pairs: Value, link: char) -> PyResult<String> {
    let mut items = Vec::new();
    extract::each(pairs, Kind::InvalidPosition, |pair| {
        let ends: Numbers = VERTEX.read_all(pair)?;
        items.push(match ends[..] {
            [lone] => lone.to_string(),
            [a, b] => format!("{a}{link}{b}"),
            _ => return Err(Kind::InvalidPosition.error(format!("expected two vertices, not {}", shown(pair)))),
        });
        Ok(())
    })?;
    Ok(items.join(","))
}

/// The module that numbers the nodes of `graph`, if that is a networkx graph.
fn numbering<'py>(graph: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyModule>>> {
    graph.hasattr("is_directed")?.then(|| graph.py().import("nimatron._shared.numbering")).transpose()
}

fn on_graph(name: &str, graph: Value, misere: bool) -> Result<Position> {
    let rules = plain(name)?;
    let state = read(&rules, graph, || Ok(format!("[{}]", write_pairs(graph, '-')?)))?;
    alone(Component::new(rules, &state)?, misere)
}

/// Node Kayles: remove a vertex and its neighbours.
///
/// `graph` is a list of edges and lone vertices such as `[(0, 1), (1, 2), 3]`, or a networkx graph. Nodes that
/// are not all whole numbers are numbered from 0 in the graph's own order.
#[pyfunction]
#[pyo3(signature = (graph, *, misere=false))]
pub fn node_kayles(graph: Value, misere: bool) -> Result<Position> {
    let listed = numbering(graph)?.map(|module| module.call_method1("edges_and_vertices", (graph,)));
    on_graph("node-kayles", listed.transpose()?.as_ref().unwrap_or(graph), misere)
}

/// Green Hackenbush: cut an edge, and what no longer reaches the ground, vertex 0, falls.
///
/// `graph` is a list of edges such as `[(0, 1), (1, 2), (2, 2)]`, or a networkx graph or multigraph, numbered as
/// in `node_kayles`. In that, `ground` may name another node, which swaps its number with whichever has 0.
#[pyfunction]
#[pyo3(signature = (graph, *, ground=None, misere=false))]
pub fn hackenbush(graph: Value, ground: Option<Value>, misere: bool) -> Result<Position> {
    match (numbering(graph)?, ground) {
        (Some(module), _) => {
            on_graph("hackenbush", &module.call_method1("grounded_edges", (graph, ground))?, misere)
        }
        (None, None) => on_graph("hackenbush", graph, misere),
        (None, Some(_)) => {
            let why = "ground names a node of a networkx graph: in a list of edges, the ground is vertex 0";
            Err(Kind::InvalidPosition.error(why).into())
        }
    }
}

/// Slide one token along one arc. There is a token on each of `vertices`.
///
/// `graph` is a list of arcs such as `[(3, 2), (3, 1), (2, 0)]`, or a directed networkx graph, numbered as in
/// `node_kayles`.
#[pyfunction]
#[pyo3(signature = (graph, vertices, *, misere=false))]
pub fn tokens<'py>(graph: Bound<'py, PyAny>, vertices: Bound<'py, PyAny>, misere: bool) -> Result<Position> {
    let (graph, vertices) = match numbering(&graph)? {
        Some(module) => module.call_method1("arcs_and_tokens", (graph, vertices))?.extract()?,
        None => (graph, vertices),
    };
    let arcs = match graph.cast::<PyString>() {
        Ok(text) => text.to_string_lossy().into_owned(),
        Err(_) => write_pairs(&graph, '>')?,
    };
    alone(
        Component::new(Rules::new("tokens", Parameters::Text(arcs))?, &VERTEX.read_all(&vertices)?)?,
        misere,
    )
}
