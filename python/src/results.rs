//! The engine's results as Python values.

use nimatron::Outcome;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::display;
use crate::errors::Result;
use crate::extract::Number;
use crate::moves::Move;
use crate::position::Position;
use crate::record::record;

fn tuple_of<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<T>>,
) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, items.collect::<PyResult<Vec<T>>>()?)
}

record! {
    /// A family of games that the notation knows.
    Ruleset {
        /// Its name in the notation.
        name: "name",
        /// How a position is written.
        syntax: "syntax",
        /// What a move does.
        summary: "summary",
        /// A small position.
        example: "example",
    }

    /// What it is played on: "heaps", "coins", "graph" and so on.
    #[getter]
    fn board_kind(&self, py: Python<'_>) -> PyResult<Option<&'static str>> {
        Ok(board_kind_of(self.name(py)?.extract()?))
    }
}

/// The board is looked up and not stored, so that a record pickled without it has it too.
fn board_kind_of(name: &str) -> Option<&'static str> {
    let mut rulesets = nimatron::rulesets().chain(nimatron::custom::RULESETS);
    rulesets.find(|ruleset| ruleset.name == name).map(|ruleset| ruleset.layout.name())
}

/// Every ruleset that the notation knows.
#[pyfunction]
pub fn rulesets(py: Python<'_>) -> Result<Vec<Ruleset>> {
    let ruleset = |known: &nimatron::Ruleset| {
        let example = Position(known.example.parse()?);
        Ok(Ruleset::with(py, (known.name, known.syntax, known.summary, example), None)?)
    };
    nimatron::rulesets().map(ruleset).collect()
}

record! {
    /// One game of a sum. `str()` gives its notation.
    Component {
        /// The rules in notation, such as "subtraction(1,2,3)".
        rules: "rules",
        /// The name of their ruleset, such as "subtraction".
        ruleset: "ruleset",
        /// What a move does.
        summary: "summary",
        /// The heaps. Empty in a coin game.
        heaps: "heaps",
        /// The coins, such as "HTH". Empty in a heap game.
        coins: "coins",
        /// In Fibonacci Nim, the most that may be taken next.
        limit: "limit",
        /// On a board without heaps or coins, its state as numbers, and otherwise None. `with_state` takes them,
        /// except in a `state_game`, whose own states come from `CustomGame.parts`.
        numbers: "numbers",
    }

    /// What it is played on: "heaps", "coins", "graph" and so on.
    #[getter]
    fn board_kind(&self, py: Python<'_>) -> PyResult<Option<&'static str>> {
        Ok(board_kind_of(self.ruleset(py)?.extract()?))
    }
}

pub fn coin_text(component: &nimatron::Component) -> String {
    component.coins().map(|head| if head { 'H' } else { 'T' }).collect()
}

impl Component {
    pub fn of(py: Python<'_>, component: &nimatron::Component) -> PyResult<Self> {
        let (rules, heaps, coins) =
            (component.rules(), PyTuple::new(py, component.heaps())?, coin_text(component));
        let other_board = heaps.is_empty() && coins.is_empty() && !component.state().is_empty();
        let numbers = other_board.then(|| PyTuple::new(py, component.state())).transpose()?;
        let fields =
            (rules.to_string(), rules.name(), rules.summary(), heaps, coins, component.limit(), numbers);
        Self::with(py, fields, Some(component.to_string()))
    }
}

record! {
    /// What is known of a position, from the view of the player to move.
    Analysis {
        /// The position analysed.
        position: "position",
        /// Whether the player to move can force a win.
        is_win: "is_win",
        /// The Grundy value, or None in misère play and where it needs a search: see `Position.grundy`.
        grundy: "grundy",
        /// As `Position.best_move`.
        best_move: "best_move",
        /// Winning moves, the best first.
        winning_moves: "winning_moves",
        /// Whether there may be winning moves that are not listed.
        more_moves: "more_moves",
        /// How long the game lasts if the winner hurries and the loser delays. Known for Nim.
        moves_to_end: "moves_to_end",
        /// How the verdict was reached: "formula", "period", "table", "quotient" or "search". Each is exact.
        method: "method",
    }

    fn _repr_svg_(this: &Bound<'_, Self>) -> Result<String> {
        display::analysis_svg(this.extract()?)
    }
}

impl Analysis {
    pub fn of(position: &Bound<'_, Position>, analysis: nimatron::Analysis) -> PyResult<Self> {
        let (py, text) = (position.py(), analysis.describe(&position.get().0));
        let fields = (
            position,
            analysis.outcome == Outcome::Win,
            analysis.grundy,
            analysis.best_move.map(Move),
            PyTuple::new(py, analysis.winning_moves.into_iter().map(Move))?,
            analysis.more_moves,
            analysis.moves_to_end,
            analysis.method.to_string(),
        );
        Self::with(py, fields, Some(text))
    }
}

record! {
    /// One heap, head or component of a binary table.
    Row {
        /// Its name for people: "B", "coin 3", "B in part 2" or "part 2".
        label: "label",
        /// The heap's size, where the row is a heap.
        size: "size",
        /// The number that is written in binary: a Grundy value, or in Moore's Nim the size.
        value: "value",
    }
}

record! {
    /// Values in binary, and the sum of each column. `str()` gives it as aligned text.
    BinaryTable {
        /// The first 32 rows at most. The heap of the best move is among them.
        rows: "rows",
        /// How many rows are summed but not listed.
        omitted_rows: "omitted_rows",
        /// The count of ones in each column, from the highest column down to the units.
        column_sums: "column_sums",
        /// A column is in balance when its sum is a multiple of this: 2, or k + 1 in Moore's Nim.
        modulus: "modulus",
        /// The XOR of the values, where the modulus is 2.
        nim_sum: "nim_sum",
    }
}

impl BinaryTable {
    fn of(py: Python<'_>, table: &nimatron::BinaryTable) -> PyResult<Self> {
        let rows = table.rows.iter().map(|row| Row::with(py, (&row.label, row.size, row.value), None));
        let sums = PyTuple::new(py, &table.column_sums)?;
        let fields = (tuple_of(py, rows)?, table.omitted_rows, sums, table.modulus, table.nim_sum);
        Self::with(py, fields, Some(table.to_string()))
    }
}

record! {
    /// An analysis with its reasons. `str()` gives a short page of text.
    Explanation {
        /// The analysis, with up to ten winning moves.
        analysis: "analysis",
        /// The ending, the verdict and the move, in words.
        summary: "summary",
        /// The binary table, where the verdict rests on one.
        table: "table",
        /// The argument, a paragraph at a time.
        reasons: "reasons",
        /// Each component's Grundy value, in normal play and where all are known.
        component_values: "component_values",
        /// A Nim position with the same outcome, where the verdict rests on one.
        equivalent: "equivalent",
    }

    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(display::explanation_html(this.extract()?))
    }
}

impl Explanation {
    pub fn of(position: &Bound<'_, Position>, explanation: nimatron::Explanation) -> PyResult<Self> {
        let (py, text) = (position.py(), explanation.to_string());
        let fields = (
            Analysis::of(position, explanation.analysis)?,
            explanation.summary,
            explanation.table.map(|table| BinaryTable::of(py, &table)).transpose()?,
            PyTuple::new(py, explanation.reasons)?,
            explanation.component_values.map(|values| PyTuple::new(py, values)).transpose()?,
            explanation.equivalent.map(Position),
        );
        Self::with(py, fields, Some(text))
    }
}

record! {
    /// What to do next, in plain words, which `str()` gives. An `Explanation` has the theory.
    Hint {
        /// How to win, where that can be said without theory, as in "To win, leave 17, 13, 9, 5 or 1…". Otherwise None.
        rule: "rule",
        /// A winning move, which follows the rule. None in a lost position.
        winning_move: "winning_move",
        /// That move as a sentence, or that there is none.
        summary: "summary",
    }
}

impl Hint {
    pub fn of(py: Python<'_>, hint: nimatron::Hint) -> PyResult<Self> {
        let text = hint.to_string();
        Self::with(py, (hint.rule, hint.winning_move.map(Move), hint.summary), Some(text))
    }
}

record! {
    /// A move, judged. `str()` gives it in words.
    Judgement {
        /// The position before the move.
        position: "position",
        /// The move.
        r#move: "move",
        /// "keeps-win", "blunder" or "already-lost".
        quality: "quality",
        /// The opponent's winning reply. None if the move wins, or loses by ending the game.
        refutation: "refutation",
        /// After a blunder, a move that would have won.
        better_move: "better_move",
    }
}

impl Judgement {
    pub fn of(py: Python<'_>, judgement: nimatron::Judgement) -> PyResult<Self> {
        let text = judgement.to_string();
        let fields = (
            Position(judgement.position),
            Move(judgement.played),
            judgement.quality.to_string(),
            judgement.refutation.map(Move),
            judgement.better_move.map(Move),
        );
        Self::with(py, fields, Some(text))
    }
}

record! {
    /// Every move of a game, judged. `str()` gives one line a move.
    Review {
        /// The seat that moved first.
        first: "first",
        /// One for each move, in order.
        judgements: "judgements",
        /// The moves that threw away a win, as indices into `judgements`.
        blunders: "blunders",
    }

    /// The seat that made move `ply`, counted from 0.
    fn seat(&self, ply: &Bound<'_, PyAny>) -> PyResult<u64> {
        Ok(self.first(ply.py())?.extract::<u64>()? ^ (Number::argument("a ply").read(ply)? % 2))
    }

    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<String> {
        display::review_html(this.extract()?, None)
    }
}

impl Review {
    pub fn of(py: Python<'_>, review: nimatron::Review) -> PyResult<Self> {
        let (text, blunders) = (review.to_string(), tuple_of(py, review.blunders().map(Ok))?);
        let judgements = tuple_of(py, review.judgements.into_iter().map(|one| Judgement::of(py, one)))?;
        Self::with(py, (review.first.index(), judgements, blunders), Some(text))
    }
}

record! {
    /// The score of a match. Each pair is in the order of `players`, and `str()` gives a table.
    MatchResult {
        /// Where every game started.
        position: "position",
        /// The players' names.
        players: "players",
        /// How many games were played.
        games: "games",
        /// The seed that repeats this match.
        seed: "seed",
        /// Games won.
        wins: "wins",
        /// Games started.
        starts: "starts",
        /// Games both started and won.
        wins_starting: "wins_starting",
        /// Moves played in all.
        moves: "moves",
    }

    fn _repr_html_(this: &Bound<'_, Self>) -> PyResult<String> {
        Ok(display::match_html(this.extract()?))
    }
}

impl MatchResult {
    pub fn of(
        py: Python<'_>,
        position: nimatron::Position,
        players: [String; 2],
        seed: u64,
        result: nimatron::MatchResult,
    ) -> PyResult<Self> {
        let pair = <(u64, u64)>::from;
        let text = nimatron::scene::faces::score_text(&result, &players);
        let fields = (
            Position(position),
            <(String, String)>::from(players),
            result.games(),
            seed,
            pair(result.wins),
            pair(result.starts),
            pair(result.wins_starting),
            result.moves,
        );
        Self::with(py, fields, Some(text))
    }
}
