//! What Nimatron's own faces need beyond the public scene. It may change in any release.
//!
//! Python keeps a result as a record of plain fields, which may have come from a pickle. So results are
//! drawn from those fields, and the `kept_` functions make the engine's types of them again.

pub use super::narrative::{NUMBERED_PLAYERS, named_history, player_names, status};
pub use super::pages::{KeptAnalysis, explanation_html, explanation_text, fill, rule_lines};
pub use super::tables::{
    binary_table_html, genera_text, quotient_html, quotient_text, review_html, review_text, score_caption,
    score_html, score_text, sequence_html, sequence_text, word_table_html,
};
use crate::{BinaryTable, Judgement, Move, Position, Quality, Review, Row, Seat};

/// The board of the server's page and of the widget, as an ES module. Its head says how it is used.
pub const BOARD_SCRIPT: &str = include_str!("web/board.js");

/// The style sheet of [`BOARD_SCRIPT`].
pub const BOARD_STYLE: &str = include_str!("web/board.css");

/// A binary table from its fields. A row is its label, size and value.
pub fn kept_binary_table(
    rows: impl Iterator<Item = (String, Option<u64>, u64)>,
    omitted_rows: usize,
    column_sums: Vec<u64>,
    modulus: u64,
    nim_sum: Option<u64>,
) -> BinaryTable {
    let rows = rows.map(|(label, size, value)| Row { label, size, value }).collect();
    BinaryTable { rows, omitted_rows, column_sums, modulus, nim_sum }
}

/// A judgement from its fields.
pub fn kept_judgement(
    position: Position,
    played: Move,
    quality: Quality,
    refutation: Option<Move>,
    better_move: Option<Move>,
) -> Judgement {
    Judgement { position, played, quality, refutation, better_move }
}

/// A review from its fields.
pub fn kept_review(first: Seat, judgements: Vec<Judgement>) -> Review {
    Review { first, judgements }
}
