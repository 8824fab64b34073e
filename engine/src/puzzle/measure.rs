//! How hard a position is: how few moves win, whether one is obvious, and how far off the end is.

use super::{Difficulty, Puzzle};
use crate::analyser::Query;
use crate::{Bot, Budget, Error, Move, Position, Resource};

/// Depth is counted no further, since each level costs many times the one before.
const MAX_DEPTH: usize = 4;
/// A position with more moves than this is no puzzle for a person.
pub const MAX_MOVES: usize = 10_000;
/// What a question costs besides its tables and search.
const STEPS_PER_QUESTION: u64 = 50;

/// Measures positions, all within one budget.
pub struct Gauge<'a> {
    query: Query<'a>,
    steps: u64,
}

impl<'a> Gauge<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { query: Query::series(budget), steps: 0 }
    }

    /// `position` as a puzzle, if it is one of this difficulty.
    pub fn puzzle(&mut self, position: Position, difficulty: Difficulty) -> Result<Option<Puzzle>, Error> {
        self.charge(&position, 1)?;
        let Some(legal_move_count) = position.move_count().filter(|&count| count <= MAX_MOVES as u128) else {
            return Ok(None);
        };
        let (legal_move_count, solutions) = (legal_move_count as usize, self.winning_moves(&position)?);
        let (most_that_win, depths) = match difficulty {
            Difficulty::Easy => (legal_move_count.saturating_sub(1), 1..=2),
            Difficulty::Medium => (legal_move_count / 2, 3..=MAX_DEPTH),
            Difficulty::Hard => (legal_move_count / 3, MAX_DEPTH..=MAX_DEPTH),
        };
        if !(1..=most_that_win).contains(&solutions.len())
            || (difficulty > Difficulty::Easy && self.has_obvious(&position, &solutions)?)
        {
            return Ok(None);
        }
        let mut depth = 1;
        while depth < MAX_DEPTH && depth <= *depths.end() && !self.wins_within(&position, depth)? {
            depth += 1;
        }
        Ok(depths.contains(&depth).then_some(Puzzle { position, solutions, legal_move_count, depth }))
    }

    fn has_obvious(&self, position: &Position, solutions: &[Move]) -> Result<bool, Error> {
        let greedy = Bot::Greedy.choose(position, 0, 0, self.query.meter().budget())?;
        Ok(solutions.iter().any(|mv| Some(mv) == greedy.as_ref() || position.after(mv).is_paired()))
    }

    /// Whether the player to move, who wins, can do so with at most `moves` moves of their own.
    fn wins_within(&mut self, position: &Position, moves: usize) -> Result<bool, Error> {
        if position.is_over() || moves == 0 {
            return Ok(position.is_over());
        }
        'winning: for mv in self.winning_moves(position)? {
            let after = position.after(&mv);
            for reply in after.legal_moves() {
                self.charge(&after, 1)?;
                if !self.wins_within(&after.after(&reply), moves - 1)? {
                    continue 'winning;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Vec<Move>, Error> {
        let analysis = self.query.ask(|query| {
            let verdict = query.verdict(position)?;
            query.analyse(position, &verdict, usize::MAX)
        })?;
        if analysis.more_moves {
            return Err(self.query.meter().budget().exceeded(Resource::Work));
        }
        self.charge(position, 1 + analysis.winning_moves.len())?;
        Ok(analysis.winning_moves)
    }

    /// Formulas are free one at a time, but not by the million.
    fn charge(&mut self, position: &Position, times: usize) -> Result<(), Error> {
        let (meter, steps) =
            (self.query.meter(), times as u64 * (STEPS_PER_QUESTION + position.size() as u64));
        self.steps += steps;
        if self.steps > meter.budget().work() {
            return Err(meter.budget().exceeded(Resource::Work));
        }
        meter.tick(steps)?;
        self.query.check_series()
    }
}
