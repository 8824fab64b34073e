//! The engine's pictures, tables and pages, for notebooks and for the package's own modules.
//!
//! The functions that Python sees begin with an underscore, and may change in any release.

use nimatron::scene::{Detail, Scene, faces};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::Result;
use crate::game::Game;
use crate::kept;
use crate::position::Position;
use crate::selection::Selection;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    // Unlike `add_function`, this keeps the names out of `__all__`.
    macro_rules! add {
        ($($function:ident),*) => {
            $(module.setattr(concat!("_", stringify!($function)), wrap_pyfunction!($function, module)?)?;)*
        };
    }
    add!(board_text, rule_lines, verdict_text, analysis_text, explanation_text, wrap);
    add!(binary_table_html, review_html, review_text, match_caption, table_html);
    add!(player_names, status, history, title);
    module.setattr("_BOARD_SCRIPT", faces::BOARD_SCRIPT)?;
    module.setattr("_BOARD_STYLE", faces::BOARD_STYLE)?;
    module.setattr("_Selection", module.py().get_type::<Selection>())
}

pub fn position_svg(position: &nimatron::Position) -> String {
    Scene::of_position(position, Detail::Picture).to_svg()
}

pub fn analysis_svg(analysis: kept::Analysis) -> Result<String> {
    let faces::KeptAnalysis { position, outcome, best_move, .. } = analysis.restore();
    Ok(Scene::of_verdict(position, outcome, best_move.as_ref(), Detail::Picture)?.to_svg())
}

pub fn game_svg(game: &Game) -> String {
    Scene::of_game(&game.snapshot(), game.bots, Detail::Picture).to_svg()
}

pub fn explanation_html(explanation: kept::Explanation) -> String {
    let table = explanation.table.map(kept::BinaryTable::restore);
    faces::explanation_html(&explanation.summary, table.as_ref(), &explanation.reasons)
}

pub fn match_html(result: kept::MatchResult) -> String {
    faces::score_html(&result.restore(), &result.players, &result.caption())
}

/// The board as plain text.
#[pyfunction(name = "_board_text")]
fn board_text(position: &Position) -> String {
    Scene::of_position(&position.0, Detail::Terminal).to_text()
}

/// A line for each different game of a sum, saying what a move does in it.
#[pyfunction(name = "_rule_lines")]
fn rule_lines(position: &Position) -> Vec<String> {
    faces::rule_lines(&position.0)
}

/// The position and its goal, and then the answer on a line of its own.
#[pyfunction(name = "_verdict_text")]
fn verdict_text(analysis: kept::Analysis) -> String {
    analysis.restore().verdict_text()
}

/// The verdict, above the winning moves and the other facts.
#[pyfunction(name = "_analysis_text")]
fn analysis_text(analysis: kept::Analysis) -> String {
    analysis.restore().to_text()
}

/// An explanation wrapped for a terminal. With `answer_apart`, the answer has a line of its own.
#[pyfunction(name = "_explanation_text", signature = (explanation, *, answer_apart=true))]
fn explanation_text(explanation: kept::Explanation, answer_apart: bool) -> String {
    let kept::Explanation { analysis, summary, table, reasons } = explanation;
    let opening = if answer_apart { verdict_text(analysis) } else { summary };
    faces::explanation_text(&opening, table.map(kept::BinaryTable::restore).as_ref(), &reasons)
}

/// Each line of `prose` broken to fit a terminal.
#[pyfunction(name = "_wrap")]
fn wrap(prose: &str) -> String {
    faces::fill(prose)
}

/// A binary table as HTML.
#[pyfunction(name = "_binary_table_html")]
fn binary_table_html(table: kept::BinaryTable, caption: &str) -> String {
    faces::binary_table_html(&table.restore(), caption)
}

/// A review as an HTML table. Without `names`, the players are numbered.
#[pyfunction(name = "_review_html", signature = (review, names=None))]
pub fn review_html(review: kept::Review, names: Option<[String; 2]>) -> PyResult<String> {
    let names = names.unwrap_or_else(|| faces::NUMBERED_PLAYERS.map(String::from));
    Ok(faces::review_html(&review.restore()?, &names))
}

/// A review as a table of aligned text.
#[pyfunction(name = "_review_text")]
fn review_text(review: kept::Review, names: [String; 2]) -> PyResult<String> {
    Ok(faces::review_text(&review.restore()?, &names))
}

/// What was played, and the seed that repeats it.
#[pyfunction(name = "_match_caption")]
fn match_caption(result: kept::MatchResult) -> String {
    result.caption()
}

/// Any table of words as HTML. `omitted` stands for further rows: "3 more mistakes".
#[pyfunction(name = "_table_html")]
fn table_html(
    caption: &str,
    headings: Vec<String>,
    rows: Vec<Vec<Bound<'_, PyString>>>,
    omitted: Option<String>,
) -> String {
    // A cell may quote a user's error, which need not be valid Unicode.
    let cells =
        |row: &Vec<Bound<'_, PyString>>| row.iter().map(|cell| cell.to_string_lossy().into()).collect();
    faces::word_table_html(caption, headings, rows.iter().map(cells).collect(), omitted)
}

/// What to call the two seats: "You" and "The hard bot", or "Player 1" and "Player 2".
#[pyfunction(name = "_player_names")]
fn player_names(game: &Game) -> (String, String) {
    faces::player_names(game.bots).into()
}

/// Who is to move, or who has won.
#[pyfunction(name = "_status")]
fn status(game: &Game) -> String {
    faces::status(&game.snapshot(), game.bots)
}

/// A line for each move from the ply `since` on, saying who played what.
#[pyfunction(name = "_history", signature = (game, since, names=None))]
fn history(game: &Game, since: usize, names: Option<[String; 2]>) -> Vec<String> {
    faces::named_history(&game.snapshot(), &names.unwrap_or_else(|| faces::player_names(game.bots)), since)
}

/// What people call a game that starts here.
#[pyfunction(name = "_title")]
fn title(start: &Position) -> String {
    start.0.title()
}
