//! The compiled half of the `nimatron` package: a thin layer over the engine.

mod batch;
mod board;
mod bot;
mod budget;
mod constructors;
mod counting;
mod custom;
mod display;
mod errors;
mod extract;
mod game;
mod game_record;
mod genus;
mod grundy_table;
mod kept;
mod legal_moves;
mod matches;
mod moves;
mod nimber;
mod position;
mod puzzle;
mod quotient;
mod record;
mod results;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod sandbox;
mod scene_json;
mod selection;
mod sequence;
mod solver;

use pyo3::prelude::*;

/// The Nimatron engine. Import these names from `nimatron`.
#[pymodule]
mod _core {
    use pyo3::prelude::*;
    use pyo3::types::IntoPyDict;

    #[pymodule_export]
    use crate::{
        batch::best_moves,
        board::{
            _arcs, _bounds, _has_notation, _heap_count, _holds, _move_count, _move_form, _move_spaces,
            _read_or_example, _shorthand, _simplified, _states, _weight, _why_no_move_to, _within,
        },
        bot::Bot,
        budget::Budget,
        counting::count_lost,
        custom::states::{_own_options, _own_states},
        custom::{CustomGame, coin_game, heap_game, state_game},
        game::Game,
        game_record::GameRecord,
        genus::Genus,
        grundy_table::_grundy_table,
        legal_moves::LegalMoves,
        matches::play_match,
        moves::{Move, Take, heap_label},
        nimber::Nimber,
        position::Position,
        puzzle::{Puzzle, puzzle},
        quotient::{Quotient, quotient},
        results::{
            Analysis, BinaryTable, Component, Explanation, Hint, Judgement, MatchResult, Review, Row,
            Ruleset, rulesets,
        },
        sequence::{Sequence, Values, sequence},
        solver::Solver,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let py = module.py();
        let bots = nimatron::Bot::ALL.iter().map(|bot| (bot.name(), bot.summary()));
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("PRESETS", nimatron::PRESETS.into_py_dict(py)?)?;
        module.add("BOTS", bots.into_py_dict(py)?)?;
        crate::errors::register(module)?;
        crate::display::register(module)?;
        #[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
        crate::sandbox::register(module)?;
        crate::constructors::register(module)
    }
}

/// Gives IPython the start of `value`'s repr, since a notebook saves that beside every picture.
fn print_briefly<T>(value: &Bound<'_, T>, printer: &Bound<'_, PyAny>) -> PyResult<()> {
    let mut text = value.as_any().repr()?.to_string();
    if let Some((cut, _)) = text.char_indices().nth(2000) {
        text.replace_range(cut.., "...");
    }
    printer.call_method1("text", (text,)).map(drop)
}

/// `value` if `other` is the integer `identity`, from which `sum` or `math.prod` starts, and otherwise `NotImplemented`.
fn if_identity<'py, T>(value: Bound<'py, T>, other: &Bound<'py, PyAny>, identity: u8) -> Bound<'py, PyAny> {
    match other.cast_exact::<pyo3::types::PyInt>() {
        Ok(number) if *number == identity => value.into_any(),
        _ => other.py().NotImplemented().into_bound(other.py()),
    }
}
