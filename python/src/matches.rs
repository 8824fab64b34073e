//! `match`: many games between bots and Python functions.

use nimatron::Player;
use pyo3::prelude::*;

use crate::bot::read_bot;
use crate::budget::{Budget, Report, limits, watched};
use crate::errors::{Kind, Raised, Result};
use crate::extract::{self, Number};
use crate::moves::read_legal_move;
use crate::position::{Position, read_position};
use crate::results::MatchResult;

/// Plays `games` games from `position` between `a` and `b`, who take turns to start.
///
/// A player is a bot's name, or a function from a Position to a move. The same `seed` gives the same
/// games. `progress` is a function of (done, total), or a bool for the progress bar.
#[pyfunction]
#[pyo3(
    name = "match",
    signature = (position, a, b, games=None, *, seed=None, budget=None, progress=None),
    text_signature = "(position, a, b, games=100, *, seed=None, budget=None, progress=None)"
)]
pub fn play_match(
    position: &Bound<'_, PyAny>,
    a: &Bound<'_, PyAny>,
    b: &Bound<'_, PyAny>,
    games: Option<&Bound<'_, PyAny>>,
    seed: Option<&Bound<'_, PyAny>>,
    budget: Option<Budget>,
    progress: Option<&Bound<'_, PyAny>>,
) -> Result<MatchResult> {
    let (py, start, seed) = (position.py(), read_position(position)?, extract::seed(seed)?);
    let games = games.map_or(Ok(100), |games| Number::new("games", Kind::InvalidArgument).read(games))?;
    let bot = |player: &Bound<'_, PyAny>| (!player.is_callable()).then(|| read_bot(player)).transpose();
    let bots = [bot(a)?, bot(b)?];
    let names = [name(a, bots[0])?, name(b, bots[1])?];
    let report = Report::new(progress, format!("{} against {}", names[0], names[1]))?;

    let result = watched(py, limits(budget), (report, games), |budget| {
        if let [Some(a), Some(b)] = bots {
            let players = || [a, b].map(Player::<nimatron::Error>::Bot);
            return Ok(py.detach(|| nimatron::play_match(&start, players(), games, seed, budget))?);
        }
        let [mut ask_a, mut ask_b] = [a, b].map(|function| {
            move |position: &nimatron::Position| {
                read_legal_move(position, &function.call1((Position(position.clone()),))?)
            }
        });
        let players: [Player<Raised>; 2] = [
            bots[0].map_or(Player::Function(&mut ask_a), Player::Bot),
            bots[1].map_or(Player::Function(&mut ask_b), Player::Bot),
        ];
        nimatron::play_match(&start, players, games, seed, budget)
    })?;
    Ok(MatchResult::of(py, start, names, seed, result)?)
}

fn name(player: &Bound<'_, PyAny>, bot: Option<nimatron::Bot>) -> PyResult<String> {
    match (bot, player.getattr_opt("__name__")?) {
        (Some(bot), _) => Ok(bot.to_string()),
        (None, Some(name)) => Ok(name.to_string()),
        (None, None) => Ok(player.get_type().name()?.to_string()),
    }
}
