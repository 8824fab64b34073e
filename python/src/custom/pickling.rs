//! Pickles and reprs of positions that notation cannot name.
//!
//! A pickle holds the game's functions, and its token. While the game with that token lives, loading gives that
//! very game again, so a position equals its copy. Otherwise the functions are asked afresh.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use nimatron::custom::{PlaceGame, StateGame};
use nimatron::{BoardKind, Component, Ending, Position, Rules};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use super::functions::Functions;
use super::places::PythonRule;
use super::states::PythonStates;
use super::{CustomGame, Handle, Value, places, read_rules, rules_object, rules_repr, states};
use crate::board::only;
use crate::budget::{lock, watched};
use crate::constructors::boards::crossed;
use crate::errors::{Kind, Result};
use crate::position::ending;
use crate::results::coin_text;

/// The games that were pickled or loaded, by token. It is locked only with the GIL held.
static PICKLED: Mutex<BTreeMap<u128, Pickled>> = Mutex::new(BTreeMap::new());

enum Pickled {
    Places(Weak<PlaceGame<PythonRule>>),
    States(Weak<StateGame<PythonStates>>),
}

fn remember(game: &Handle) {
    let mut pickled = lock(&PICKLED);
    pickled.retain(|_, game| match game {
        Pickled::Places(game) => game.strong_count() > 0,
        Pickled::States(game) => game.strong_count() > 0,
    });
    let weak = match game {
        Handle::Places(game) => Pickled::Places(Arc::downgrade(game)),
        Handle::States(game) => Pickled::States(Arc::downgrade(game)),
    };
    pickled.insert(game.functions().token, weak);
}

fn recall(token: u128) -> Option<Handle> {
    match lock(&PICKLED).get(&token)? {
        Pickled::Places(game) => game.upgrade().map(Handle::Places),
        Pickled::States(game) => game.upgrade().map(Handle::States),
    }
}

pub fn reduce_game<'py>(py: Python<'py>, game: &Handle) -> PyResult<Bound<'py, PyTuple>> {
    remember(game);
    let Functions { token, board, name, options, split, .. } = game.functions();
    let restore = py.get_type::<CustomGame>().getattr("_restore")?;
    (restore, (token, board.name(), name, options, split)).into_pyobject(py)
}

pub fn restore_game(
    token: u128,
    board: &str,
    name: Value,
    options: Value,
    split: Option<Value>,
) -> Result<Handle> {
    if let Some(game) = recall(token) {
        return Ok(game);
    }
    let known =
        nimatron::custom::RULESETS.iter().map(|ruleset| ruleset.layout).find(|kind| kind.name() == board);
    let board = known.ok_or_else(|| Kind::InvalidArgument.error("the pickled game is damaged"))?;
    let mut functions = Functions::new(board, name, options, split)?;
    functions.token = token;
    Handle::new(name.py(), functions).inspect(remember)
}

/// Whether any game of `position` is the user's own.
pub fn is_in(position: &Position) -> bool {
    position.components().iter().any(|component| component.rules().is_custom())
}

/// Each component is its notation, a game with its parts, or the two games of a tartan with its state.
pub fn reduce<'py>(py: Python<'py>, position: &Position) -> Result<Bound<'py, PyAny>> {
    let component = |component: &Component| -> Result<_> {
        Ok(match Handle::of(component.rules()) {
            Some(game) => (CustomGame(game.clone()), game.parts(py, component)?).into_bound_py_any(py)?,
            None => match component.rules().custom_factors() {
                Some([rows, columns]) => {
                    (rules_object(py, &rows)?, rules_object(py, &columns)?, component.state())
                        .into_bound_py_any(py)?
                }
                None => component.to_string().into_bound_py_any(py)?,
            },
        })
    };
    let components = position.components().iter().map(component).collect::<Result<Vec<_>>>()?;
    let restore = py.get_type::<CustomGame>().getattr("_restore_position")?;
    Ok((restore, (position.ending() == Ending::Misere, components)).into_bound_py_any(py)?)
}

pub fn restore_position(misere: bool, components: &[Bound<'_, PyAny>]) -> Result<Position> {
    // The position has been made before, under a budget that the pickle does not hold.
    let unlimited = nimatron::Budget::default().with_work(u64::MAX).with_memory(u64::MAX);
    let component = |saved: &Bound<'_, PyAny>| {
        if let Ok(text) = saved.cast::<PyString>() {
            return Ok(only(&Position::read(&text.to_string_lossy())?, "a pickled component")?.clone());
        }
        if let Ok((rows, columns, state)) = saved.extract::<(Bound<'_, PyAny>, Bound<'_, PyAny>, Vec<u64>)>()
        {
            let rules = Rules::tartan(&read_rules(&rows)?, &read_rules(&columns)?)?;
            return crossed(saved.py(), rules, &state, unlimited.clone());
        }
        let (game, parts): (Bound<'_, CustomGame>, Bound<'_, PyTuple>) = saved.extract()?;
        watched(saved.py(), unlimited.clone(), Default::default(), |budget| match &game.get().0 {
            Handle::Places(game) => places::component(game, &parts, budget),
            Handle::States(game) => states::component(game, &parts, budget),
        })
    };
    Ok(Position::new(components.iter().map(component).collect::<Result<Vec<_>>>()?, ending(misere))?)
}

/// The calls that make the position, if each game is held in a variable of its own name.
pub fn repr(py: Python<'_>, position: &Position) -> Result<String> {
    let misere = position.ending() == Ending::Misere;
    let mut terms = Vec::new();
    for component in position.components() {
        let ending = if misere { ", misere=True" } else { "" };
        if let Some(factors) = component.rules().custom_factors() {
            let [rows, columns] = factors.each_ref().map(rules_repr);
            let text = component.to_string();
            terms.push(format!(
                "tartan({rows}, {columns}, '{}'{ending})",
                text.rsplit(' ').next().unwrap_or_default()
            ));
            continue;
        }
        let Some(game) = Handle::of(component.rules()) else {
            terms.push(format!("Position('{}{component}')", if misere { "misere " } else { "" }));
            continue;
        };
        let states = match component.board_kind() {
            BoardKind::Heaps => vec![format!("{:?}", component.heaps())],
            BoardKind::Coins => vec![format!("'{}'", coin_text(component))],
            _ => game
                .parts(py, component)?
                .iter()
                .map(|part| Ok(part.repr()?.to_string()))
                .collect::<PyResult<_>>()?,
        };
        terms.push(match &states[..] {
            [state] => format!("{}({state}{ending})", component.rules()),
            // The state that these parts came from may never have existed.
            _ => format!("<{}{component}>", if misere { "misere " } else { "" }),
        });
    }
    Ok(terms.join(" + "))
}
