//! The paragraphs of an explanation.

use super::table::{moved_heap, row};
use super::{BinaryTable, Explanation};
use crate::analyser::{Basis, NimHeap, Query, large_heaps, nim_sum};
use crate::error::{clip, listed};
use crate::rules::Strategy;
use crate::rules::Valuation;
use crate::rules::coin_game::heads;
use crate::{BoardKind, Ending, Error, Move, Outcome, Period, Position, Rules};

pub(super) fn reasons(
    position: &Position,
    basis: &Basis,
    explanation: &Explanation,
    query: &mut Query,
) -> Result<Vec<String>, Error> {
    let winning = explanation.analysis.winning_moves.first();
    let mut reasons = Vec::new();
    match basis {
        Basis::Over => reasons.push(format!("No move is left, and {}.", position.goal())),
        Basis::Quotient(quotient) => reasons = super::quotient::reasons(position, quotient, winning),
        Basis::Search { .. } if let Some(quotient) = query.explaining_quotient(position)? => {
            reasons = super::quotient::reasons(position, &quotient, winning);
        }
        Basis::Search { .. } if let Some((strategy, state)) = lone_strategy(position) => {
            reasons.push(strategy.theory(state));
            reasons.extend(match strategy.is_win(state) {
                None => Some("So the verdict comes from searching the positions that can follow.".into()),
                Some(true) if strategy.winning_move(state).is_none() => Some("Search finds the move.".into()),
                Some(_) => None,
            });
            reasons.push(winning.map_or_else(every_move_loses, |mv| leaves_lost(position, mv)));
        }
        &Basis::Search { only } => {
            let why = match position.ending() {
                Ending::Normal => "No formula is known for this game",
                Ending::Misere => "Grundy values do not in general decide misère play",
            };
            let parts =
                only.and_then(|only| position.components()[only].abilities().parts.as_ref()?.theory());
            reasons.extend(parts.map(String::from));
            reasons
                .push(format!("{why}, so the verdict comes from searching the positions that can follow."));
            reasons.push(winning.map_or_else(every_move_loses, |mv| leaves_lost(position, mv)));
        }
        &Basis::Formula { component, alone } => {
            let (decisive, ending) = (&position.components()[component], position.ending());
            if !alone {
                reasons.push(format!("The other parts have nim-sum 0, so part {} decides.", component + 1));
            }
            reasons.extend(
                decisive.abilities().formula(ending).map(|formula| formula.theory(decisive.state(), ending)),
            );
            reasons
                .extend(decisive.abilities().strategy.as_ref().map(|known| known.theory(decisive.state())));
            reasons.extend(explanation.table.as_ref().map(columns));
            reasons.push(winning.map_or_else(every_move_loses, |mv| leaves_lost(position, mv)));
        }
        Basis::NimHeaps(nim_heaps) => {
            reasons.extend(values(position, explanation, query)?);
            reasons.extend(tabled_values(position, query)?);
            let table = explanation.table.as_ref().expect("Nim heaps are always tabled");
            let endgame = position.ending() == Ending::Misere && large_heaps(nim_heaps) <= 1;
            if endgame {
                reasons.push(misere_endgame(position, nim_heaps, explanation.analysis.outcome));
            } else {
                reasons.push(bouton(table));
            }
            if let Some(mv) = winning {
                reasons.push(why_it_works(position, nim_heaps, mv, query)?);
            }
            if position.ending() == Ending::Misere && !endgame {
                let reason = "Misère play follows normal play while two or more Nim heaps exceed 1. When \
                              only one does, reduce it so as to leave an odd number of heaps of 1.";
                reasons.push(reason.into());
            }
        }
    }
    Ok(reasons)
}

/// The strategy of the one game that has a move in normal play, and that game's state.
fn lone_strategy(position: &Position) -> Option<(&dyn Strategy, &[u64])> {
    let (_, only) = position.only_live().filter(|_| position.ending() == Ending::Normal)?;
    Some((only.abilities().strategy.as_deref()?, only.state()))
}

/// How the position comes to equal one of Nim. Nim itself needs no such words.
fn values(position: &Position, explanation: &Explanation, query: &Query) -> Result<Option<String>, Error> {
    let nim = Rules::nim();
    let mut sentences: Vec<String> = Vec::new();
    for (_, component) in position.live().filter(|(_, component)| *component.rules() != nim) {
        let theory = match &component.abilities().values {
            Some(values) => values.theory().into(),
            None => {
                format!("A {} position is worth one Nim heap: its Grundy value.", component.rules().name())
            }
        };
        if !sentences.contains(&theory) {
            sentences.push(theory);
        }
    }
    if sentences.is_empty() {
        return Ok(None);
    }
    if let Some((_, only)) = position.only_live()
        && let Some(values) = &only.abilities().values
    {
        sentences.extend(values.worked(only.state(), &query.tables)?);
    }
    match &explanation.component_values {
        Some(values) if (2..=8).contains(&values.len()) => {
            let components = position.components().iter().zip(values);
            let worths = components.map(|(component, value)| format!("{} is worth {value}", clip(component)));
            sentences.push(format!("Here {}.", listed(worths, "and")));
        }
        Some(_) => {}
        None => sentences.push("In this game those values decide misère play too.".into()),
    }
    sentences.extend(explanation.equivalent.as_ref().map(|nim| format!("So it plays like {}.", clip(nim))));
    Ok(Some(sentences.join(" ")))
}

/// The start of a lone game's table, its period, and for a lone heap the sizes to aim for.
fn tabled_values(position: &Position, query: &Query) -> Result<Option<String>, Error> {
    const SHOWN: u64 = 12;
    let [only] = position.components() else { return Ok(None) };
    let valuation = match &only.abilities().sequence {
        None | Some(Valuation::Formula(_)) => return Ok(None),
        Some(valuation) => valuation,
    };
    if only.rules().board_kind() == BoardKind::Coins {
        let Some(head) = heads(only.state()).next_back() else { return Ok(None) };
        let (table, last) = (query.tables.lookup(valuation, head as u64)?, (head as u64).min(SHOWN - 1));
        let worths = listed((0..=last).map(|head| table.value(head)), "and");
        return Ok(Some(match last {
            0 => format!("A head at place 1 is worth {worths}."),
            _ => format!("Heads at places 1 to {} are worth {worths}.", last + 1),
        }));
    }
    let Some(&largest) = only.heaps().iter().max() else { return Ok(None) };
    let table = query.tables.lookup(valuation, largest)?;
    let last = largest.min(SHOWN - 1);
    let mut text =
        format!("Heaps 0 to {last} are worth {}.", listed((0..=last).map(|heap| table.value(heap)), "and"));
    if let Some(Period { period, preperiod }) = table.period() {
        text += &format!(" The values are proved to repeat with period {period} from heap {preperiod}.");
    }
    let lost_at = u64::from(position.ending() == Ending::Misere);
    let lost = (0..largest).rev().take(1000).filter(|&heap| table.value(heap) == lost_at);
    let lost: Vec<u64> = lost.take(SHOWN as usize / 2).collect();
    if only.heaps().len() == 1 && !lost.is_empty() {
        text += &format!(
            " The nearest single heaps that are lost for the player to move: {}.",
            listed(lost, "and")
        );
    }
    Ok(Some(text))
}

fn name_columns(table: &BinaryTable) -> String {
    match table.unbalanced().collect::<Vec<_>>()[..] {
        [only] => format!("column {only} is"),
        ref places if places.len() <= 6 => format!("columns {} are", listed(places, "and")),
        ref places => format!("{} columns are", places.len()),
    }
}

fn columns(table: &BinaryTable) -> String {
    match table.unbalanced().next() {
        Some(_) => format!("Here {} not a multiple of {}.", name_columns(table), table.modulus),
        None => format!("Here every column is a multiple of {}.", table.modulus),
    }
}

fn bouton(table: &BinaryTable) -> String {
    match table.nim_sum {
        Some(sum @ 1..) => format!(
            "The nim-sum is {sum}: {} odd. Whoever leaves every column even wins, since any reply \
             makes a column odd, and that can always be mended.",
            name_columns(table)
        ),
        _ => "The nim-sum is 0: every column is even. Any move makes a column odd, and the opponent \
              can always make them all even again."
            .into(),
    }
}

fn misere_endgame(position: &Position, nim_heaps: &[NimHeap], outcome: Outcome) -> String {
    let ones = nim_heaps.iter().filter(|nim_heap| nim_heap.value == 1).count();
    match nim_heaps.iter().find(|nim_heap| nim_heap.value > 1) {
        Some(large) => format!(
            "This is the misère endgame: only {} is worth more than 1. Do not make the nim-sum 0 now. \
             Leave an odd number of Nim heaps of 1, so that the opponent must take the last.",
            row(position, large).label
        ),
        None => format!(
            "This is the misère endgame: no Nim heap exceeds 1, so all that counts is the number of \
             heaps of 1. It is {ones}, which is {}.",
            match outcome {
                Outcome::Win => "even, so the opponent can be left the last move",
                Outcome::Loss => "odd, so the player to move is left the last move",
            }
        ),
    }
}

fn why_it_works(
    position: &Position,
    nim_heaps: &[NimHeap],
    mv: &Move,
    query: &mut Query,
) -> Result<String, Error> {
    let next = position.after(mv);
    let sum = match position.ending() {
        Ending::Normal => 0,
        Ending::Misere => nim_sum(&query.nim_heaps(&next)?),
    };
    let nim_heap = &nim_heaps[moved_heap(position, nim_heaps, mv).expect("a move changes a Nim heap")];
    let (from, to) = (nim_heap.value, nim_heap.value ^ nim_sum(nim_heaps) ^ sum);
    Ok(format!(
        "\"{}\" {} the value of {} from {from} to {to}, and leaves {} with {}.",
        position.describe(mv),
        if to > from { "raises" } else { "lowers" },
        row(position, nim_heap).label,
        clip(&next),
        if sum == 0 { "nim-sum 0" } else { "an odd number of Nim heaps of 1" },
    ))
}

fn leaves_lost(position: &Position, mv: &Move) -> String {
    format!("\"{}\" leaves {}, which is lost.", position.describe(mv), clip(position.after(mv)))
}

fn every_move_loses() -> String {
    "Every move leaves a position that the opponent wins.".into()
}
