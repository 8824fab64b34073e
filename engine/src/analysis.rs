//! The questions that a position answers: who wins, how, and what it is worth.

use std::fmt;

use crate::analyser::{Basis, Query, Verdict, nim_sum};
use crate::budget::within_budget;
use crate::rules::Stop;
use crate::{Budget, Ending, Error, Move, Position, Resource};

/// The result of perfect play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The opponent can.
    Loss,
}

impl Outcome {
    pub(crate) fn of(is_win: bool) -> Self {
        if is_win { Self::Win } else { Self::Loss }
    }
}

/// How a verdict was reached. Each is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Method {
    /// A closed form.
    Formula,
    /// A proved period of Grundy values.
    Period,
    /// A table of Grundy values up to the largest heap.
    Table,
    /// Search of the game's positions.
    Search,
    /// A proved misère [`Quotient`](crate::Quotient).
    Quotient,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Formula => "formula",
            Self::Period => "period",
            Self::Table => "table",
            Self::Search => "search",
            Self::Quotient => "quotient",
        })
    }
}

/// What is known of a position, from the view of the player to move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Analysis {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value, where it came with the verdict or cheaply. See [`Position::grundy`].
    pub grundy: Option<u64>,
    /// The quickest win or the longest resistance where that is known, and otherwise a winning move,
    /// or any move in a lost position. `None` only when the game is over.
    pub best_move: Option<Move>,
    /// Winning moves, the best first.
    pub winning_moves: Vec<Move>,
    /// Whether there may be winning moves that are not listed.
    pub more_moves: bool,
    /// How long the game lasts if the winner hurries and the loser delays. Known for Nim.
    pub moves_to_end: Option<u128>,
    /// How the verdict was reached.
    pub method: Method,
}

/// The listed moves together name at most this many heaps and coins, unless the first does alone.
const MAX_LISTED_SIZE: usize = 1 << 20;
/// They may hold as much memory as the budget allows search, and this much under any budget.
const FREE_LISTED_BYTES: u64 = 1 << 20;

impl Position {
    /// Who wins with perfect play.
    ///
    /// # Errors
    /// [`Error::BudgetExceeded`] or [`Error::Cancelled`].
    pub fn outcome(&self, budget: &Budget) -> Result<Outcome, Error> {
        Query::new(budget).ask(|query| query.is_win(self)).map(Outcome::of)
    }

    /// [`Analysis::best_move`] without the rest.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome).
    pub fn best_move(&self, budget: &Budget) -> Result<Option<Move>, Error> {
        if let Some(mv) = self.known_best_move() {
            return Ok(Some(mv));
        }
        Query::new(budget).ask(|query| {
            let verdict = query.verdict(self)?;
            query.best_move(self, &verdict)
        })
    }

    /// The size of the Nim heap that this position equals, searched for if need be.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] in misère play, or as [`outcome`](Self::outcome).
    pub fn grundy(&self, budget: &Budget) -> Result<u64, Error> {
        require_normal(self.ending())?;
        Ok(nim_sum(&Query::new(budget).ask(|query| query.nim_heaps(self))?))
    }

    /// The verdict, the best move and up to `max_moves` winning moves.
    ///
    /// If the budget runs out after the best move is found, the list stops there and says so.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome).
    pub fn analyse(&self, max_moves: usize, budget: &Budget) -> Result<Analysis, Error> {
        Query::new(budget).ask(|query| {
            let verdict = query.verdict(self)?;
            query.analyse(self, &verdict, max_moves)
        })
    }

    /// Every winning move, the best first. A lost position has none.
    ///
    /// # Errors
    /// As [`outcome`](Self::outcome). Unlike [`analyse`](Self::analyse), it never gives a part of the list.
    pub fn winning_moves(&self, budget: &Budget) -> Result<Vec<Move>, Error> {
        Query::new(budget).ask(|query| {
            let verdict = query.verdict(self)?;
            let best = query.best_move(self, &verdict)?.filter(|_| verdict.is_win);
            let Some(best) = best else { return Ok(Vec::new()) };
            query.meter().charge_formulas();
            let (mut bytes, mut moves) = (best.bytes(), vec![best]);
            let listing = query.winning_moves(self, &verdict.basis, &mut |mv| {
                if mv != moves[0] {
                    bytes += mv.bytes();
                    moves.push(mv);
                }
                let fits = bytes <= budget.memory().max(FREE_LISTED_BYTES);
                if fits { Ok(()) } else { Err(Stop::Failed(budget.exceeded(Resource::Memory))) }
            });
            match listing {
                Ok(()) => Ok(moves),
                Err(Stop::Failed(error)) => Err(error),
                // The verdict did without values that were past the budget, and the other moves need them.
                Err(Stop::Enough) => query.nim_heaps(self).and(Err(budget.exceeded(Resource::Work))),
            }
        })
    }

    /// Checks that bots could play this game to its end, given `budget` for each move.
    ///
    /// In Cram and Node Kayles it checks only the start and its options, the largest positions that can arise.
    ///
    /// # Errors
    /// [`Error::BudgetExceeded`] if some position that play can reach might not be solved in time.
    pub fn check_playable(&self, budget: &Budget) -> Result<(), Error> {
        // A move costs a verdict and a hunt for the move, each within one exhaustive walk. A later
        // walk holds no more states than this one, but may have more of them on its stack.
        let share = budget.clone().with_work(budget.work() / 2).with_memory(budget.memory() / 4);
        Query::new(&share).ask(|query| query.exhaust(self)).map_err(|error| match error {
            Error::BudgetExceeded { resource, .. } => budget.exceeded(resource),
            error => error,
        })
    }
}

impl Query<'_> {
    pub(crate) fn analyse(
        &mut self,
        position: &Position,
        verdict: &Verdict,
        max_moves: usize,
    ) -> Result<Analysis, Error> {
        let method = self.tables.method();
        let best_move = self.best_move(position, verdict)?;
        let (winning_moves, more_moves) = match &best_move {
            Some(best) if verdict.is_win => self.list(position, &verdict.basis, best, max_moves)?,
            _ => (Vec::new(), false),
        };
        let moves_to_end = match position.only_live() {
            Some((_, only)) => only
                .abilities()
                .length
                .as_ref()
                .map(|length| length.moves_to_end(only.state(), position.ending())),
            None => best_move.is_none().then_some(0),
        };
        let grundy = match &verdict.basis {
            _ if position.ending() == Ending::Misere => None,
            _ if !verdict.is_win => Some(0),
            Basis::NimHeaps(heaps) => Some(nim_sum(heaps)),
            &Basis::Formula { component, alone: true }
                if position.searches_for_value(&position.components()[component]) =>
            {
                within_budget(self.nim_heaps(position))?.map(|heaps| nim_sum(&heaps))
            }
            _ => None,
        };
        let outcome = Outcome::of(verdict.is_win);
        Ok(Analysis { outcome, grundy, best_move, winning_moves, more_moves, moves_to_end, method })
    }

    /// The winning moves with `best` first, and whether there may be more.
    fn list(
        &mut self,
        position: &Position,
        basis: &Basis,
        best: &Move,
        max_moves: usize,
    ) -> Result<(Vec<Move>, bool), Error> {
        if max_moves == 0 {
            return Ok((Vec::new(), true));
        }
        let meter = self.meter();
        meter.charge_formulas();
        let room = meter.budget().memory().max(FREE_LISTED_BYTES);
        let (mut moves, mut size, mut bytes) = (vec![best.clone()], best.size(), best.bytes());
        let listing = self.winning_moves(position, basis, &mut |mv| {
            if mv != *best {
                (size, bytes) = (size + mv.size(), bytes + mv.bytes());
                if moves.len() == max_moves || size > MAX_LISTED_SIZE || bytes > room {
                    return Err(Stop::Enough);
                }
                moves.push(mv);
            }
            Ok(())
        });
        let more = match listing {
            Ok(()) => false,
            Err(Stop::Enough | Stop::Failed(Error::BudgetExceeded { .. })) => true,
            Err(Stop::Failed(error)) => return Err(error),
        };
        Ok((moves, more))
    }
}

pub(crate) fn require_normal(ending: Ending) -> Result<(), Error> {
    match ending {
        Ending::Normal => Ok(()),
        Ending::Misere => Err(Error::InvalidArgument(
            "Grundy values belong to normal play, where the last move wins: they do not decide misère play"
                .into(),
        )),
    }
}
