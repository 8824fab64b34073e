//! Who sits where, and what follows from that alone: when bots move, and which moves can be taken back.

use crate::analyser::Query;
use crate::bot::rng_at;
use crate::rejection::Subject;
use crate::{Bot, Budget, Error, Move, Position, Reason, Rejection, Seat};

/// The two players of a game. It holds no history, so it serves a [`Game`](crate::Game) and a game that is
/// stored elsewhere alike. A *ply* is a count of moves played.
///
/// ```
/// use nimatron::{Bot, Budget, Move, Seat, Seating};
///
/// let seating = Seating::new([None, Some(Bot::Perfect)], Seat::Zero);
/// let budget = Budget::default();
/// let replies: Result<Vec<Move>, _> = seating.bot_moves("nim 1 2".parse()?, 1, 0, &budget).collect();
/// assert_eq!(replies?, [Move::take(1, 1)]);
/// assert_eq!(seating.undo(2, None), Ok(0));
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seating {
    bots: [Option<Bot>; 2],
    first: Seat,
}

impl Seating {
    /// A person sits wherever there is no bot.
    pub fn new(bots: [Option<Bot>; 2], first: Seat) -> Self {
        Self { bots, first }
    }

    /// The bot that is to move at `ply`, unless a person is.
    pub fn bot_to_move(&self, ply: usize) -> Option<Bot> {
        self.bots[self.first.after(ply).index()]
    }

    /// Whether a bot here looks ahead, and so needs a budget.
    #[doc(hidden)]
    pub fn analyses(&self) -> bool {
        self.bots.iter().flatten().any(|bot| bot.error_rate().is_some())
    }

    /// Checks that these bots could play a game from `start` to its end.
    ///
    /// # Errors
    /// As [`Position::check_playable`], if one of them analyses.
    pub fn check_playable(&self, start: &Position, budget: &Budget) -> Result<(), Error> {
        if self.analyses() { start.check_playable(budget) } else { Ok(()) }
    }

    /// The moves that bots make from `position`, reached at `ply`, until a person is to move or the game ends.
    ///
    /// Each has the whole budget, and is the one that [`Bot::choose`] gives. They end after an error.
    pub fn bot_moves<'a>(
        &self,
        position: Position,
        ply: usize,
        seed: u64,
        budget: &'a Budget,
    ) -> BotMoves<'a> {
        BotMoves { seating: *self, position, ply, seed, query: Query::new(budget), failed: false }
    }

    /// The ply to go back to when the person in `seat` takes back their last move, or with `None` whichever
    /// person moved last. A bot's reply goes back with it.
    ///
    /// # Errors
    /// If there is no such move, or another person has answered it.
    pub fn undo(&self, ply: usize, seat: Option<Seat>) -> Result<usize, Rejection> {
        let refuse =
            |reason, detail| Rejection { reason, detail, context: String::new(), subject: Subject::Move };
        let theirs =
            |&ply: &usize| seat.map_or(self.bot_to_move(ply).is_none(), |seat| self.first.after(ply) == seat);
        match ((ply.saturating_sub(2)..ply).rfind(theirs), seat) {
            (None, None) => Err(refuse(Reason::NothingToUndo, "there is no human move to take back".into())),
            (None, Some(seat)) => {
                Err(refuse(Reason::NothingToUndo, format!("seat {} has no move to take back", seat.index())))
            }
            (Some(theirs), _) if theirs + 1 < ply && self.bot_to_move(theirs + 1).is_none() => Err(refuse(
                Reason::Answered,
                "the other player has answered, and must take that back first".into(),
            )),
            (Some(theirs), _) => Ok(theirs),
        }
    }
}

/// The lazy iterator of [`Seating::bot_moves`].
pub struct BotMoves<'a> {
    seating: Seating,
    position: Position,
    ply: usize,
    seed: u64,
    query: Query<'a>,
    failed: bool,
}

impl BotMoves<'_> {
    /// Also stops two bots once their moves have together taken twice the work budget.
    pub(crate) fn limited(mut self) -> Self {
        if !self.seating.bots.contains(&None) {
            self.query = Query::series(self.query.meter().budget());
        }
        self
    }

    fn choose(&mut self, bot: Bot) -> Result<Option<Move>, Error> {
        if self.position.is_over() {
            return Ok(None);
        }
        self.query.check_series()?;
        self.query.meter().tick(6 + self.position.size() as u64 / 128)?;
        bot.choose_with(&self.position, &mut rng_at(self.seed, self.ply as u64), &mut self.query)
    }
}

impl Iterator for BotMoves<'_> {
    type Item = Result<Move, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let bot = self.seating.bot_to_move(self.ply).filter(|_| !self.failed)?;
        let chosen = self.choose(bot).transpose()?;
        match &chosen {
            Ok(mv) => self.position.apply(mv),
            Err(_) => self.failed = true,
        }
        self.ply += 1;
        Some(chosen)
    }
}
