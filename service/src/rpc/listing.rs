//! Pages of the engine's long lists: legal moves, Grundy sequences and quotients.

use nimatron::{Budget, Move, Position, Rules};
use nimatron_proto::v1::{self as pb, list_legal_moves_response};
use prost::Message;

use super::page::{MAX_MOVES, Page, Room, listed_size, wrong_token};
use crate::{
    convert::{
        natural, read_rules, write_finish, write_genus, write_move, write_outcome, write_position,
        write_quotient, write_rules,
    },
    error::{Reason, Result, within_limit},
};

const MAX_VALUES: usize = 100_000;

pub fn legal_moves(
    position: &Position,
    page_size: i32,
    page_token: &str,
    describe: bool,
    max_bytes: usize,
) -> Result<pb::ListLegalMovesResponse> {
    let notation = position.to_string();
    let page = Page::<usize>::read(page_size, MAX_MOVES, page_token, &notation)?;
    let skip = page.place.unwrap_or(0);
    let (mut moves, mut results, mut room) = (Vec::new(), Vec::new(), Room::new(max_bytes));
    let mut next = None;
    for mv in position.legal_moves().skip(skip) {
        let typed = write_move(&mv);
        let result = describe.then(|| result_of(position, &mv)).transpose()?;
        let bytes = listed_size(&typed) + result.as_ref().map_or(0, listed_size);
        if moves.len() == page.size || !room.admit_bytes(bytes) {
            next = Some(skip.saturating_add(moves.len()));
            break;
        }
        moves.push(typed);
        results.extend(result);
    }
    Ok(pb::ListLegalMovesResponse {
        moves,
        results,
        next_page_token: page.token(next.as_ref()),
        notation,
        position: Some(write_position(position)),
    })
}

fn result_of(position: &Position, mv: &Move) -> Result<list_legal_moves_response::Result> {
    let after = position.play(mv)?;
    Ok(list_legal_moves_response::Result {
        description: position.describe(mv),
        notation: after.to_string(),
        finish: write_finish(&after).into(),
    })
}

pub fn sequence(
    request: &pb::GetSequenceRequest,
    max_bytes: usize,
    budget: &Budget,
) -> Result<pb::GetSequenceResponse> {
    let rules = named_rules(&request.notation, request.rules.as_ref(), str::parse)?;
    let upto: u64 = natural(request.upto, "upto", Reason::InvalidArgument)?;
    // A value and a lost heap take at most nine bytes each, an outcome one, and a genus of huge values some 150.
    let most = (max_bytes / (18 + usize::from(request.misere_outcomes) + 160 * usize::from(request.genera)))
        .clamp(1, MAX_VALUES);
    let page = Page::<u64>::read(request.page_size, most, &request.page_token, &format!("{rules} {upto}"))?;
    let start = Some(page.place.unwrap_or(0)).filter(|&start| start <= upto).ok_or_else(wrong_token)?;
    let end = (start + page.size as u64).min(upto + 1);

    let found = nimatron::sequence_page(&rules, upto, start..end, budget)?;
    // No value exceeds the largest, so all fit if that does.
    let largest = i64::try_from(found.largest).map_err(|_| {
        Reason::InvalidArgument
            .because("the last heap's value does not fit int64: lower upto by one, or use Analyse")
    })?;
    let outcomes =
        request.misere_outcomes.then(|| nimatron::misere_outcomes(&rules, start..end, budget)).transpose()?;
    let genera = request.genera.then(|| nimatron::genera(&rules, start..end, budget)).transpose()?;
    let lost = (start..).zip(&found.values).filter(|(_, value)| **value == 0);
    Ok(pb::GetSequenceResponse {
        notation: rules.to_string(),
        rules: Some(write_rules(&rules)),
        start: start as i64,
        values: found.values.iter().map(|&value| value as i64).collect(),
        lost_heaps: lost.map(|(heap, _)| heap as i64).collect(),
        period: found.period.map(|proved| proved.period as i64),
        preperiod: found.period.map(|proved| proved.preperiod as i64),
        largest,
        misere_outcomes: outcomes
            .into_iter()
            .flatten()
            .map(|outcome| write_outcome(outcome).into())
            .collect(),
        genera: genera.iter().flatten().map(|it| it.as_ref().map(write_genus).unwrap_or_default()).collect(),
        next_page_token: page.token((end <= upto).then_some(&end)),
    })
}

pub fn quotient(
    request: &pb::GetQuotientRequest,
    max_bytes: usize,
    budget: &Budget,
) -> Result<pb::GetQuotientResponse> {
    let rules = named_rules(&request.notation, request.rules.as_ref(), Rules::of_misere_play)?;
    let upto = request.upto.map(|upto| natural(upto, "upto", Reason::InvalidArgument)).transpose()?;
    let quotient = Some(write_quotient(&nimatron::quotient(&rules, upto, budget)?));
    let response =
        pb::GetQuotientResponse { notation: rules.to_string(), rules: Some(write_rules(&rules)), quotient };
    within_limit(response.encoded_len(), "bytes of quotient", max_bytes, "--max-message-bytes")?;
    Ok(response)
}

fn named_rules(
    notation: &str,
    typed: Option<&pb::Rules>,
    read: fn(&str) -> std::result::Result<Rules, nimatron::Error>,
) -> Result<Rules> {
    match (notation, typed) {
        ("", None) => {
            Err(Reason::InvalidPosition.because(r#"give notation, such as "kayles", or typed rules"#))
        }
        (notation, None) => Ok(read(notation)?),
        ("", typed) => read_rules(typed),
        _ => Err(Reason::InvalidArgument.because("give notation or rules, not both")),
    }
}
