//! The position that a request is about: one that it spells out, or that of a game.

use nimatron::{Move, Position};
use nimatron_proto::v1::{self as pb, Event};

use crate::{
    convert::read_move,
    error::{Reason, Result},
    games::{Games, position_of},
    store::Game,
    workers::Job,
};

pub struct Named {
    pub notation: String,
    pub position: Option<pb::Position>,
    pub game_id: String,
    /// 0 for the latest.
    pub revision: i64,
}

pub struct Subject<'a> {
    pub position: Position,
    pub game: Option<Box<Game>>,
    /// The request's job, with the size of a stored position counted in.
    pub job: Job<'a>,
}

impl Named {
    pub async fn find<'a>(self, games: &Games, job: Job<'a>) -> Result<Subject<'a>> {
        let Self { notation, position, game_id, revision } = self;
        let invalid = |message| Err(Reason::InvalidArgument.because(message));
        if game_id.is_empty() {
            if revision != 0 {
                return invalid("revision goes with game_id".to_owned());
            }
            let position = games.workers.read_position(job, notation, position).await?;
            return Ok(Subject { position, game: None, job });
        }
        if !notation.is_empty() || position.is_some() {
            return invalid("give game_id or a position, not both".to_owned());
        }
        // Boxed, so that a request with a position carries no room for a game's reads.
        Box::pin(of_game(games, &game_id, revision, job)).await
    }
}

async fn of_game<'a>(games: &Games, id: &str, revision: i64, job: Job<'a>) -> Result<Subject<'a>> {
    let mut game = Box::new(games.get(job.caller, id).await?);
    let latest = game.state.revision;
    if !(0..=latest).contains(&revision) {
        let why = format!("revision is 1 to {latest}, the game's latest, not {revision}");
        return Err(Reason::InvalidArgument.because(why));
    }
    if ![0, latest].contains(&revision) {
        game.state = games.state(id, revision).await?;
    }
    let job = Job::new(job.caller, job.bytes + game.state.notation.len()).instant_only_if(job.instant);
    Ok(Subject { position: position_of(&game.state)?, game: Some(game), job })
}

impl Subject<'_> {
    /// Goes back to where the game stood after `ply` of its moves.
    pub async fn go_to_ply(&mut self, games: &Games, ply: i64) -> Result<()> {
        let invalid = |message: String| Reason::InvalidArgument.because(message);
        let game = self.game.as_mut().ok_or_else(|| invalid("ply goes with game_id".into()))?;
        let moves = game.state.ply;
        if !(0..=moves).contains(&ply) {
            return Err(invalid(format!("ply is 0 to {moves}, the game's count of moves, not {ply}")));
        }
        game.state = games.line(&game.id, game.state.revision, ply..=ply).await?.swap_remove(0);
        self.position = position_of(&game.state)?;
        Ok(())
    }

    /// Where play began: the game's start, or else the notation `given`, or else here.
    pub async fn start(&self, games: &Games, given: String) -> Result<Position> {
        match (&self.game, given.is_empty()) {
            (Some(game), true) if game.state.ply > 0 => position_of(&games.state(&game.id, 1).await?),
            (_, true) => Ok(self.position.clone()),
            (None, false) => games.workers.read_position(self.job, given, None).await,
            (Some(_), false) => Err(Reason::InvalidArgument.because("give game_id or start, not both")),
        }
    }

    /// The move that has just been made, where the position is a game's.
    pub fn last_move(&self) -> Option<Move> {
        let state =
            self.game.as_ref().map(|game| &game.state).filter(|state| state.event() == Event::Moved)?;
        read_move(state.last_move.as_ref()?.r#move.as_ref()?).ok()
    }
}
