//! Games in progress.

use std::sync::{Arc, Mutex};

use nimatron::{Seat, Seating};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString, PyTuple};

use crate::bot::read_bot;
use crate::budget::{Budget, ask, at_length, lock};
use crate::errors::{Kind, Result};
use crate::extract::{self, Number, each, shown};
use crate::game_record::GameRecord;
use crate::moves::{Move, read_legal_move};
use crate::position::{Position, read_position};
use crate::results::Review;

const HUMAN: &str = "human";

/// A game in progress between seats 0 and 1.
///
/// Each of `players` is "human" or a bot's name, and a bot moves as soon as it is its turn. `first` is
/// the seat that starts, or "random" for a coin flip. The same `seed` and moves give the same game.
/// A game that a bot could not finish within `budget` is refused here.
///
/// Threads may share a game. While a bot thinks, they see it as it was before the move being answered.
#[pyclass(module = "nimatron", frozen)]
pub struct Game {
    /// Locked only with the GIL held and no Python running, so no thread or forked child ever waits.
    game: Mutex<Arc<nimatron::Game>>,
    pub bots: [Option<nimatron::Bot>; 2],
    /// The seed of the coin flip and of the bots.
    #[pyo3(get)]
    seed: u64,
    budget: Option<Budget>,
    /// A weak reference to what is called after each change, so a widget and its game make no cycle.
    listener: Mutex<Option<Py<PyAny>>>,
}

fn read_players(players: &Bound<'_, PyAny>) -> Result<[Option<nimatron::Bot>; 2]> {
    let why = || format!("players is a pair such as (\"human\", \"perfect\"), not {}", shown(players));
    if players.is_instance_of::<PyString>() {
        return Err(Kind::InvalidArgument.error(why()).into());
    }
    let mut bots = Vec::new();
    each(players, Kind::InvalidArgument, |player| {
        let human =
            player.cast::<PyString>().is_ok_and(|name| name.to_string_lossy().eq_ignore_ascii_case(HUMAN));
        bots.push(if human { None } else { Some(read_bot(player)?) });
        Ok(())
    })?;
    Ok(bots.try_into().map_err(|_| Kind::InvalidArgument.error(why()))?)
}

fn read_names(names: &Bound<'_, PyAny>) -> PyResult<[String; 2]> {
    let why = || format!("names is a pair of strings, one for each seat, not {}", shown(names));
    let pair = names.extract().ok().filter(|_| !names.is_instance_of::<PyString>());
    pair.ok_or_else(|| Kind::InvalidArgument.error(why()))
}

fn read_first(first: &Bound<'_, PyAny>, seed: u64) -> PyResult<Seat> {
    if first.cast::<PyString>().is_ok_and(|text| text == "random") {
        return Ok(Seat::by_coin_flip(seed));
    }
    let seat = Number::argument("first").read_index(first).ok().and_then(Seat::from_index);
    seat.ok_or_else(|| {
        Kind::InvalidArgument.error(format!("first is 0, 1 or \"random\", not {}", shown(first)))
    })
}

impl Game {
    pub fn between_people(game: nimatron::Game) -> Self {
        Self {
            game: Mutex::new(Arc::new(game)),
            bots: [None; 2],
            seed: 0,
            budget: None,
            listener: Mutex::default(),
        }
    }

    /// The game as it stands. A later change leaves this one as it is.
    pub fn snapshot(&self) -> Arc<nimatron::Game> {
        Arc::clone(&lock(&self.game))
    }

    fn change<T>(&self, change: impl FnOnce(&mut nimatron::Game) -> T) -> T {
        change(Arc::make_mut(&mut lock(&self.game)))
    }

    fn tell_listener(&self, py: Python<'_>) -> PyResult<()> {
        let Some(reference) = lock(&self.listener).as_ref().map(|it| it.clone_ref(py)) else { return Ok(()) };
        let listener = reference.call0(py)?;
        if listener.is_none(py) { Ok(()) } else { listener.call0(py).map(drop) }
    }

    /// The answer to `mv`, if a bot sits in the other seat and has a move.
    fn reply(
        &self,
        py: Python<'_>,
        game: &nimatron::Game,
        mv: &nimatron::Move,
    ) -> Result<Option<nimatron::Move>> {
        let (seating, ply) = (self.seating(game), game.moves().len() + 1);
        if seating.bot_to_move(ply).is_none() {
            return Ok(None);
        }
        let position = game.position().play(mv)?;
        ask(py, &position, self.budget, |budget| {
            seating.bot_moves(position.clone(), ply, self.seed, budget).next().transpose()
        })
    }

    fn seating(&self, game: &nimatron::Game) -> Seating {
        Seating::new(self.bots, game.first())
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(
        signature = (position, players=None, *, first=None, seed=None, budget=None),
        text_signature = "(position, players=('human', 'human'), *, first=0, seed=None, budget=None)"
    )]
    fn new(
        position: &Bound<'_, PyAny>,
        players: Option<&Bound<'_, PyAny>>,
        first: Option<&Bound<'_, PyAny>>,
        seed: Option<&Bound<'_, PyAny>>,
        budget: Option<Budget>,
    ) -> Result<Self> {
        let (py, start, seed) = (position.py(), read_position(position)?, extract::seed(seed)?);
        let bots = players.map_or(Ok([None; 2]), read_players)?;
        let first = first.map_or(Ok(Seat::Zero), |first| read_first(first, seed))?;
        let seating = Seating::new(bots, first);
        ask(py, &start, budget, |budget| seating.check_playable(&start, budget))?;
        let mut game = nimatron::Game::new(start, first);
        if seating.bot_to_move(0).is_some() {
            at_length(py, budget, |budget| game.play_bots(bots, seed, budget))?;
        }
        Ok(Self { game: Mutex::new(Arc::new(game)), bots, seed, budget, listener: Mutex::default() })
    }

    /// The position before any move.
    #[getter]
    fn start(&self) -> Position {
        Position(self.snapshot().start().clone())
    }

    /// The position now.
    #[getter]
    fn position(&self) -> Position {
        Position(self.snapshot().position().clone())
    }

    /// Who sits in each seat: "human" or a bot's name.
    #[getter]
    fn players(&self) -> (&'static str, &'static str) {
        self.bots.map(|bot| bot.map_or(HUMAN, nimatron::Bot::name)).into()
    }

    /// The seat that moved first.
    #[getter]
    fn first(&self) -> usize {
        self.snapshot().first().index()
    }

    /// The seat to move.
    #[getter]
    fn turn(&self) -> usize {
        self.snapshot().turn().index()
    }

    /// The seat that has won, or None while the game goes on.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.snapshot().winner().map(Seat::index)
    }

    /// The moves so far.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.snapshot().moves().iter().cloned().map(Move))
    }

    /// Whether no move is left.
    fn is_over(&self) -> bool {
        self.snapshot().position().is_over()
    }

    /// Plays `move`, and returns the bot's reply if there is one. An error leaves the game as it was.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> Result<Option<Move>> {
        loop {
            let seen = self.snapshot();
            let mv = read_legal_move(seen.position(), r#move)?;
            let reply = self.reply(r#move.py(), &seen, &mv)?;
            // If another thread moved meanwhile, this move comes after that one.
            if Arc::ptr_eq(&seen, &self.snapshot()) {
                // Otherwise the change would copy the whole history.
                drop(seen);
                self.change(|game| [&mv].into_iter().chain(&reply).try_for_each(|mv| game.play(mv)))?;
                self.tell_listener(r#move.py())?;
                return Ok(reply.map(Move));
            }
        }
    }

    /// Takes back the last human move and any reply to it, and returns the moves taken back.
    fn undo<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyTuple>> {
        let undone = self
            .change(|game| self.seating(game).undo(game.moves().len(), None).map(|ply| game.rewind(ply)))?;
        self.tell_listener(py)?;
        Ok(PyTuple::new(py, undone.into_iter().map(Move))?)
    }

    /// Calls what the weak `reference` leads to after each `play` and `undo`.
    fn _listen(&self, reference: Py<PyAny>) {
        // Dropping the old one may run Python, so it waits until the lock is free.
        let _old = lock(&self.listener).replace(reference);
    }

    /// Whether there is a human move to take back.
    fn can_undo(&self) -> bool {
        let game = self.snapshot();
        self.seating(&game).undo(game.moves().len(), None).is_ok()
    }

    /// Judges every move so far, and marks the blunders.
    fn review(&self, py: Python<'_>) -> Result<Review> {
        let game = self.snapshot();
        Ok(Review::of(py, at_length(py, self.budget, |budget| game.review(budget))?)?)
    }

    /// The game so far as plain text. Without `names` for the two seats, a bot goes by its own.
    #[pyo3(signature = (*, names=None))]
    fn record(&self, names: Option<&Bound<'_, PyAny>>) -> Result<GameRecord> {
        let names = names.map(read_names).transpose()?;
        let names = match &names {
            Some(names) => names.each_ref().map(String::as_str),
            None => self.bots.map(|bot| bot.map_or("", nimatron::Bot::name)),
        };
        Ok(GameRecord(nimatron::GameRecord::new((*self.snapshot()).clone(), names)?))
    }

    fn __repr__(&self) -> String {
        let state = match self.winner() {
            Some(seat) => format!("won by seat {seat}"),
            None => format!("seat {} to move", self.turn()),
        };
        let (a, b) = self.players();
        format!("<Game of {a} and {b}: {}, {state}>", self.snapshot().position())
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        let keywords = [("first", self.first() as u64), ("seed", self.seed)].into_py_dict(py)?;
        keywords.set_item("budget", self.budget)?;
        Ok(((self.start(), self.players()).into_pyobject(py)?, keywords))
    }

    fn __getstate__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        self.moves(py)
    }

    fn __setstate__(&self, moves: Vec<Bound<'_, Move>>) -> Result<()> {
        Ok(self.change(|game| {
            game.rewind(0);
            moves.iter().try_for_each(|mv| game.play(&mv.get().0))
        })?)
    }

    fn _repr_pretty_(this: &Bound<'_, Self>, printer: &Bound<'_, PyAny>, _cycle: bool) -> PyResult<()> {
        crate::print_briefly(this, printer)
    }

    fn _repr_svg_(&self) -> String {
        crate::display::game_svg(self)
    }
}
