//! The scenes of a position, a verdict, a game and a selection.

use once_cell::race::OnceBox;

use super::abridge::{abridge, entries};
use super::boards::{Picks, View, builder};
use super::narrative::{named_history, player_names, status};
use super::words::{sentence, shorten};
use super::{Caption, Panel, Scene, Selection, Tone};
use crate::{Bot, Component, Error, Game, Move, Outcome, PRESETS, Position};

/// How much of a large position a scene shows. Any scene can be drawn in any way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    /// What fits a picture in a notebook: 6 components, each of 10 rows of 30 matches, or of 48 coins.
    Picture,
    /// What fits a terminal: 9 components, each of 26 rows of 30 matches, or of 60 coins.
    Terminal,
    /// What fits a board to click on: 9 components, each of 30 rows of 60 matches, or of 120 coins.
    Interactive,
}

/// The most of each that is shown whole.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    panels: u64,
    pub rows: u64,
    /// Items in a row that stays on one line.
    pub items: u64,
    /// Items in a numbered row, which is wrapped.
    pub numbered_items: u64,
    /// Whether it is a board to click on.
    pub clickable: bool,
}

impl Detail {
    fn limits(self) -> Limits {
        match self {
            Self::Picture => Limits { panels: 6, rows: 10, items: 30, numbered_items: 48, clickable: false },
            Self::Terminal => Limits { panels: 9, rows: 26, items: 30, numbered_items: 60, clickable: false },
            Self::Interactive => {
                Limits { panels: 9, rows: 30, items: 60, numbered_items: 120, clickable: true }
            }
        }
    }
}

impl Scene {
    /// A position with nothing marked.
    pub fn of_position(position: &Position, detail: Detail) -> Self {
        Self::build(position, position, &Picks::default(), None, detail)
    }

    /// A position with who wins it, and the winning move marked. The arguments come from an
    /// [`Analysis`](crate::Analysis).
    ///
    /// # Errors
    /// [`Error::IllegalMove`] if the winning move is not a move of this position.
    pub fn of_verdict(
        position: &Position,
        outcome: Outcome,
        best_move: Option<&Move>,
        detail: Detail,
    ) -> Result<Self, Error> {
        let winning = best_move.filter(|_| outcome == Outcome::Win);
        let picks = winning.map(|mv| Picks::of(position, mv)).transpose()?.unwrap_or_default();
        let verdict = match (outcome, position.is_over()) {
            (Outcome::Win, false) => "wins",
            (Outcome::Loss, false) => "loses",
            (Outcome::Win, true) => "has won",
            (Outcome::Loss, true) => "has lost",
        };
        let mut scene = Self::build(position, position, &picks, None, detail);
        scene.captions.push(caption(&format!("The player to move {verdict}."), Tone::Plain));
        scene.captions.extend(winning.map(|mv| caption(&sentence(&position.describe(mv)), Tone::Marked)));
        Ok(scene)
    }

    /// A game's position, with the last move and who is to move. A seat without a bot is a person's.
    pub fn of_game(game: &Game, bots: [Option<Bot>; 2], detail: Detail) -> Self {
        let mut scene =
            Self::build(game.position(), game.start(), &Picks::default(), game.moves().last(), detail);
        let last = named_history(game, &player_names(bots), game.moves().len().saturating_sub(1));
        scene.captions.extend(last.iter().map(|line| caption(&sentence(line), Tone::Muted)));
        scene.captions.push(caption(&status(game, bots), Tone::Plain));
        scene
    }

    /// A position with the selection marked, and a trace of the `last` move, which led to it.
    pub fn of_selection(selection: &Selection, last: Option<&Move>, detail: Detail) -> Self {
        Self::build(selection.position(), selection.start(), selection.picks(), last, detail)
    }

    fn build(
        position: &Position,
        start: &Position,
        picks: &Picks,
        last: Option<&Move>,
        detail: Detail,
    ) -> Self {
        let (components, limits, nothing) = (position.components(), detail.limits(), Picks::default());
        let spans = abridge(components.len() as u64, limits.panels, [picks.component as u64]);
        let panels = entries(&spans, "part", |index| {
            let view = View {
                component: &components[index],
                start: start.components().get(index).unwrap_or(&components[index]),
                index,
                picked: if picks.component == index { &picks.runs } else { &nothing.runs },
                last: last.filter(|mv| mv.component() == index),
                limits,
            };
            panel(&view, components.len() > 1)
        });
        let captions = vec![caption(&sentence(position.goal()), Tone::Muted)];
        Self { title: shorten(position, 200), panels, captions }
    }
}

fn caption(text: &str, tone: Tone) -> Caption {
    Caption { text: shorten(text, 240), tone }
}

fn panel(view: &View, in_sum: bool) -> Panel {
    let builder = builder(view.component);
    let mut title = well_known_name(view.start).unwrap_or_else(|| game_name(view.component));
    let note = builder.note(view.component);
    if let Some(note) = &note {
        title = format!("{title}, {note}");
    }
    if in_sum {
        title = format!("Part {}: {title}", view.index + 1);
    }
    Panel {
        title,
        needs_title: in_sum || note.is_some(),
        rule: rule(view.component),
        diagram: builder.diagram(view),
        rows: builder.rows(view),
    }
}

/// "The 21 game". Only a preset's name says what its moves are, so other starts keep their rules as a title.
fn well_known_name(start: &Component) -> Option<String> {
    static STARTS: OnceBox<Vec<Position>> = OnceBox::new();
    let read = |(_, notation): &(&str, &str)| notation.parse().expect("a preset is notation");
    let presets = STARTS.get_or_init(|| Box::new(PRESETS.iter().map(read).collect()));
    presets.iter().find(|preset| preset.components().contains(start))?;
    start.moves().title(start.state())
}

pub(super) fn game_name(component: &Component) -> String {
    shorten(component.rules(), 40)
}

pub(super) fn rule(component: &Component) -> String {
    format!("A move {}.", component.rules().summary())
}
