//! `AnalysisService`.

use std::sync::Arc;

use nimatron::{Budget, Position};
use nimatron_proto::v1::{
    self as pb,
    analysis_service_server::AnalysisService,
    batch_analyse_response::{self as batch, result::Kind},
    list_rulesets_response::{Preset, Ruleset},
    review_game_response::Entry,
};
use prost::Message;
use tonic::{Request, Response};

use super::{
    Reply,
    history::history,
    listing, open,
    page::{DEFAULT_SIZE, MAX_MOVES, fitting},
};
use crate::{
    config::Access,
    convert::{natural, read_move, write_analysis, write_explanation, write_judgement, write_position},
    error::{Reason, Result, within_limit},
    games::{Games, position_of},
    store::{State, damaged},
    workers::{Allowance, Lane, SMALL_INPUT_BYTES},
};

pub struct AnalysisRpc {
    games: Arc<Games>,
    max_bytes: usize,
    disabled: bool,
}

impl AnalysisRpc {
    pub fn new(games: Arc<Games>, access: &Access) -> Self {
        Self { max_bytes: games.limits.max_message_bytes, games, disabled: access.no_analysis }
    }

    fn lane(&self) -> &Lane {
        &self.games.workers.analysis
    }

    fn check_enabled(&self) -> Result<()> {
        if self.disabled {
            return Err(
                Reason::AnalysisDisabled.because("this server gives no analysis: it runs with --no-analysis")
            );
        }
        Ok(())
    }

    async fn answer(&self, request: pb::AnalyseRequest) -> Result<pb::AnalyseResponse> {
        let small = request.encoded_len() <= SMALL_INPUT_BYTES;
        let pb::AnalyseRequest { notation, position, max_moves, explain, r#move, require_grundy } = request;
        let max_moves = match max_moves {
            Some(count) => natural::<usize>(count, "max_moves", Reason::InvalidArgument)?.min(MAX_MOVES),
            None => DEFAULT_SIZE,
        };
        let position = self.games.workers.read_position(small, notation, position).await?;
        let instant = small && max_moves <= DEFAULT_SIZE && !require_grundy && position.is_instant();
        let max_bytes = self.max_bytes;
        let job = move |Allowance { budget, .. }: &Allowance| {
            let judgement = r#move.map(|mv| judge(&position, &mv, budget)).transpose()?.map(Box::new);
            let mut analysis = position.analyse(max_moves, budget)?;
            if require_grundy && analysis.grundy.is_none() {
                analysis.grundy = Some(position.grundy(budget)?);
            }
            let mut analysis = write_analysis(&position, &analysis);
            let found = analysis.winning_moves.len();
            analysis.winning_moves = fitting(analysis.winning_moves, max_bytes);
            analysis.more_moves |= analysis.winning_moves.len() < found;
            let explanation = explain.then(|| position.explain(budget)).transpose()?;
            let explanation = explanation.as_ref().map(write_explanation).map(Box::new);
            Ok(pb::AnalyseResponse { analysis: Some(analysis), explanation, judgement })
        };
        self.lane().run(instant, job).await
    }
}

fn judge(position: &Position, mv: &pb::Move, budget: &Budget) -> Result<pb::Judgement> {
    Ok(write_judgement(&position.judge(&read_move(mv)?, budget)?))
}

fn review_entry(before: State, after: &State, budget: &Budget) -> Result<Entry> {
    let position = position_of(&before)?;
    let Some(pb::PlayedMove { seat, r#move: Some(mv), .. }) = &after.last_move else {
        return Err(damaged(&"a move is missing"));
    };
    Ok(Entry {
        ply: Some(before.ply),
        seat: *seat,
        judgement: Some(judge(&position, mv, budget)?),
        position: Some(write_position(&position)),
        notation: before.notation,
    })
}

#[tonic::async_trait]
impl AnalysisService for AnalysisRpc {
    async fn analyse(&self, request: Request<pb::AnalyseRequest>) -> Reply<pb::AnalyseResponse> {
        self.check_enabled()?;
        Ok(Response::new(self.answer(request.into_inner()).await?))
    }

    async fn batch_analyse(
        &self,
        request: Request<pb::BatchAnalyseRequest>,
    ) -> Reply<pb::BatchAnalyseResponse> {
        self.check_enabled()?;
        let requests = request.into_inner().requests;
        within_limit(requests.len(), "positions", self.games.limits.max_batch_size, "--max-batch-size")?;
        let (mut results, mut bytes) = (Vec::with_capacity(requests.len()), 0);
        // One at a time, so that a batch takes its turns among other calls.
        for request in requests {
            tokio::task::yield_now().await;
            let answer = match within_limit(bytes, "bytes of answers", self.max_bytes, "--max-message-bytes")
            {
                Ok(()) => self.answer(request).await,
                Err(full) => Err(full),
            };
            let kind = match answer {
                Ok(response) => {
                    bytes += response.encoded_len();
                    Kind::Response(response)
                }
                Err(error) => Kind::Failure(batch::Failure {
                    code: error.reason.code().into(),
                    reason: error.reason.name().into(),
                    message: error.message,
                }),
            };
            results.push(batch::Result { kind: Some(kind) });
        }
        Ok(Response::new(pb::BatchAnalyseResponse { results }))
    }

    async fn list_legal_moves(
        &self,
        request: Request<pb::ListLegalMovesRequest>,
    ) -> Reply<pb::ListLegalMovesResponse> {
        let small = request.get_ref().encoded_len() <= SMALL_INPUT_BYTES;
        let pb::ListLegalMovesRequest { notation, position, page_size, page_token } = request.into_inner();
        let position = self.games.workers.read_position(small, notation, position).await?;
        // A board that shows its moves should not wait behind heavy analysis.
        let instant = small && page_token.is_empty() && page_size <= DEFAULT_SIZE as i32;
        let max_bytes = self.max_bytes;
        let page = self.lane().run(instant, move |allowance| {
            listing::legal_moves(&position, page_size, &page_token, max_bytes, allowance)
        });
        Ok(Response::new(page.await?))
    }

    async fn review_game(&self, request: Request<pb::ReviewGameRequest>) -> Reply<pb::ReviewGameResponse> {
        self.check_enabled()?;
        let (caller, pb::ReviewGameRequest { game_id, page_size, page_token }) = open(request)?;
        let history = history(&self.games, &caller, &game_id, page_size, &page_token).await?;
        let mut entries = Vec::new();
        for pair in history.states.windows(2) {
            let (before, after) = (pair[0].clone(), pair[1].clone());
            entries.push(
                self.lane()
                    .run(false, move |allowance| review_entry(before, &after, &allowance.budget))
                    .await?,
            );
        }
        Ok(Response::new(pb::ReviewGameResponse { entries, next_page_token: history.next_page_token }))
    }

    async fn get_sequence(&self, request: Request<pb::GetSequenceRequest>) -> Reply<pb::GetSequenceResponse> {
        self.check_enabled()?;
        let (request, max_bytes) = (request.into_inner(), self.max_bytes);
        let page = self
            .lane()
            .run(false, move |allowance| listing::sequence(&request, max_bytes, &allowance.budget));
        Ok(Response::new(page.await?))
    }

    async fn list_rulesets(&self, _: Request<pb::ListRulesetsRequest>) -> Reply<pb::ListRulesetsResponse> {
        let rulesets = nimatron::rulesets().map(|ruleset| Ruleset {
            name: ruleset.name.into(),
            syntax: ruleset.syntax.into(),
            summary: ruleset.summary.into(),
            example: ruleset.example.into(),
        });
        let presets = nimatron::PRESETS
            .iter()
            .map(|&(name, notation)| Preset { name: name.into(), notation: notation.into() });
        Ok(Response::new(pb::ListRulesetsResponse {
            rulesets: rulesets.collect(),
            presets: presets.collect(),
        }))
    }
}
