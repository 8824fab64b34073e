//! The engine's answers.

use nimatron::{Analysis, BinaryTable, Explanation, Hint, Judgement, Method, Outcome, Position, Quality};
use nimatron_proto::v1 as pb;

use super::{write_move, write_position};

/// A number as an int64 where it fits, and otherwise in decimal.
fn exact(number: Option<u128>) -> (Option<i64>, String) {
    match number.map(|number| i64::try_from(number).map_err(|_| number)) {
        Some(Err(big)) => (None, big.to_string()),
        small => (small.and_then(Result::ok), String::new()),
    }
}

pub fn write_outcome(outcome: Outcome) -> pb::Outcome {
    match outcome {
        Outcome::Win => pb::Outcome::Win,
        Outcome::Loss => pb::Outcome::Loss,
    }
}

pub fn write_analysis(position: &Position, analysis: &Analysis) -> pb::Analysis {
    let method = match analysis.method {
        Method::Formula => pb::Method::Formula,
        Method::Period => pb::Method::Period,
        Method::Table => pb::Method::Table,
        Method::Search => pb::Method::Search,
        Method::Quotient => pb::Method::Quotient,
        _ => pb::Method::Unspecified,
    };
    let (grundy, big_grundy) = exact(analysis.grundy.map(u128::from));
    let (moves_to_end, big_moves_to_end) = exact(analysis.moves_to_end);
    pb::Analysis {
        outcome: write_outcome(analysis.outcome).into(),
        grundy,
        big_grundy,
        best_move: analysis.best_move.as_ref().map(write_move),
        winning_moves: analysis.winning_moves.iter().map(write_move).collect(),
        more_moves: analysis.more_moves,
        moves_to_end,
        big_moves_to_end,
        method: method.into(),
        notation: position.to_string(),
        position: Some(write_position(position)),
    }
}

pub fn write_explanation(explanation: &Explanation) -> pb::Explanation {
    pb::Explanation {
        summary: explanation.summary.clone(),
        reasons: explanation.reasons.clone(),
        table: explanation.table.as_ref().map(write_table),
        component_values: explanation.component_values.iter().flatten().map(u64::to_string).collect(),
        equivalent: explanation.equivalent.as_ref().map(Position::to_string).unwrap_or_default(),
        text: explanation.to_string(),
    }
}

pub fn write_hint(Hint { rule, winning_move, summary, .. }: Hint) -> pb::Hint {
    pb::Hint { rule: rule.unwrap_or_default(), winning_move: winning_move.as_ref().map(write_move), summary }
}

fn write_table(table: &BinaryTable) -> pb::BinaryTable {
    let rows = table.rows.iter().map(|row| pb::binary_table::Row {
        label: row.label.clone(),
        size: row.size.map(|size| size as i64),
        value: row.value.to_string(),
    });
    pb::BinaryTable {
        rows: rows.collect(),
        omitted_rows: table.omitted_rows as i64,
        column_sums: table.column_sums.iter().map(|&sum| sum as i64).collect(),
        modulus: table.modulus.to_string(),
        nim_sum: table.nim_sum.map(|sum| sum.to_string()).unwrap_or_default(),
    }
}

pub fn write_judgement(judgement: &Judgement) -> pb::Judgement {
    let quality = match judgement.quality {
        Quality::KeepsWin => pb::Quality::KeepsWin,
        Quality::Blunder => pb::Quality::Blunder,
        Quality::AlreadyLost => pb::Quality::AlreadyLost,
    };
    let Judgement { position, played, refutation, better_move, .. } = judgement;
    let answer = refutation.as_ref().and_then(|reply| Some(position.play(played).ok()?.describe(reply)));
    pb::Judgement {
        r#move: Some(write_move(played)),
        description: position.describe(played),
        quality: quality.into(),
        refutation: refutation.as_ref().map(write_move),
        better_move: better_move.as_ref().map(write_move),
        refutation_description: answer.unwrap_or_default(),
        better_move_description: better_move.as_ref().map(|mv| position.describe(mv)).unwrap_or_default(),
    }
}
