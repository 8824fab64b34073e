//! Chooses how a position is solved: by a formula, by the values of its parts, or by search.

use crate::budget::Meter;
use crate::rules::{Flow, Sink, Stop, Tables};
use crate::search::{MisereSearch, PartSearch};
use crate::{Budget, Component, Ending, Error, Method, Move, Position};

/// One Nim heap of the Nim position that a position equals.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub component: usize,
    /// The heap or coin that it stands for, or `None` for a whole component.
    pub cell: Option<usize>,
    pub value: u64,
}

pub(crate) fn nim_sum(terms: &[Term]) -> u64 {
    terms.iter().fold(0, |sum, term| sum ^ term.value)
}

pub(crate) fn large_terms(terms: &[Term]) -> usize {
    terms.iter().filter(|term| term.value > 1).count()
}

/// What a verdict rests on.
pub(crate) enum Basis {
    /// No move is left.
    Over,
    /// A formula for one component. Unless it is `alone`, the others have moves but sum to 0.
    Formula { component: usize, alone: bool },
    /// The rule of Nim, normal or misère, on these heaps.
    Terms(Vec<Term>),
    /// Search of the whole position.
    Search,
}

pub(crate) struct Verdict {
    pub is_win: bool,
    pub basis: Basis,
}

/// Answers the questions of one call, under one budget, and remembers tables and search between them.
pub(crate) struct Oracle<'a> {
    pub tables: Tables<'a>,
    parts: PartSearch,
    misere: MisereSearch,
}

impl<'a> Oracle<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let tables = Tables::new(Meter::new(budget));
        Self { tables, parts: PartSearch::default(), misere: MisereSearch::default() }
    }

    pub fn meter(&self) -> &Meter<'a> {
        &self.tables.meter
    }

    pub fn verdict(&mut self, position: &Position) -> Result<Verdict, Error> {
        let ending = position.ending();
        self.meter().tick(position.size() as u64)?;
        if position.is_over() {
            return Ok(Verdict { is_win: ending == Ending::Misere, basis: Basis::Over });
        }
        if let Some((component, only)) = position.only_live()
            && let Some(is_win) = only.logic().is_win(only.state(), ending)
        {
            return Ok(Verdict { is_win, basis: Basis::Formula { component, alone: true } });
        }
        if ending == Ending::Misere && !position.live().all(|(_, part)| part.logic().is_tame()) {
            self.tables.used(Method::Search);
            let is_win = self.misere.is_win(position, &self.tables.meter)?;
            return Ok(Verdict { is_win, basis: Basis::Search });
        }
        let terms = match self.terms(position) {
            Err(error @ Error::BudgetExceeded { .. }) => return self.lone_winner(position).ok_or(error),
            terms => terms?,
        };
        let lost_at = u64::from(ending == Ending::Misere && large_terms(&terms) == 0);
        Ok(Verdict { is_win: nim_sum(&terms) != lost_at, basis: Basis::Terms(terms) })
    }

    pub fn is_win(&mut self, position: &Position) -> Result<bool, Error> {
        Ok(self.verdict(position)?.is_win)
    }

    /// The Nim heaps that the position's components equal in normal play.
    pub fn terms(&mut self, position: &Position) -> Result<Vec<Term>, Error> {
        let mut terms = Vec::with_capacity(position.size());
        for (component, part) in position.live() {
            if !self.shortcut(component, part, &mut terms)? {
                terms.push(Term { component, cell: None, value: self.searched_value(part)? });
            }
        }
        Ok(terms)
    }

    fn shortcut(&self, component: usize, part: &Component, terms: &mut Vec<Term>) -> Result<bool, Error> {
        let mut push = |cell, value| terms.push(Term { component, cell: Some(cell), value });
        part.logic().terms(part.state(), &self.tables, &mut push)
    }

    fn searched_value(&mut self, part: &Component) -> Result<u64, Error> {
        if part.logic().is_win(part.state(), Ending::Normal) == Some(false) {
            return Ok(0);
        }
        let value = self.parts.grundy(part.rules(), part.state(), &self.tables.meter)?;
        self.tables.used(Method::Search);
        Ok(value)
    }

    /// A won component needs no value when all the others sum to 0.
    fn lone_winner(&self, position: &Position) -> Option<Verdict> {
        let (mut terms, mut winner) = (Vec::new(), None);
        for (component, part) in position.live() {
            if !self.shortcut(component, part, &mut terms).ok()?
                && part.logic().is_win(part.state(), Ending::Normal)?
                && winner.replace(component).is_some()
            {
                return None;
            }
        }
        let component = winner.filter(|_| nim_sum(&terms) == 0)?;
        Some(Verdict { is_win: true, basis: Basis::Formula { component, alone: false } })
    }

    /// Gives the winning moves of a won position, those that are cheapest to find first.
    pub fn winning_moves(&mut self, position: &Position, basis: &Basis, sink: Sink) -> Flow {
        match basis {
            Basis::Over => Ok(()),
            Basis::Search => self.misere.winning_moves(position, &self.tables.meter, sink),
            &Basis::Formula { component, alone } => {
                let part = &position.components()[component];
                let place = &mut |mv: Move| sink(mv.in_component(component));
                part.logic().winning_moves(part.state(), position.ending(), place)?;
                if alone { Ok(()) } else { Err(Stop::Enough) }
            }
            Basis::Terms(terms) => {
                let (sum, large) = (nim_sum(terms), large_terms(terms));
                // A term can always be lowered, but raising one may be a long hunt for nothing.
                for lower in [true, false] {
                    for term in terms {
                        let others = sum ^ term.value;
                        let endgame =
                            position.ending() == Ending::Misere && large == usize::from(term.value > 1);
                        if (others ^ u64::from(endgame) < term.value) != lower {
                            continue;
                        }
                        if endgame {
                            self.endgame_moves(position, term, others, sink)?;
                        } else {
                            self.moves_to(position, term, others, sink)?;
                        }
                    }
                }
                Ok(())
            }
        }
    }

    /// Misère wins in a term beside which none exceeds 1: leave the sum 1 with none above 1, or
    /// split into parts above 1 and leave the sum 0.
    fn endgame_moves(&mut self, position: &Position, term: &Term, others: u64, sink: Sink) -> Flow {
        let (logic, tables) = (position.components()[term.component].logic(), &self.tables);
        let state = position.components()[term.component].state();
        let cell = term.cell.expect("tame games have a term for each heap");
        for (target, want_large) in [(others ^ 1, false), (others, true)] {
            logic.moves_to(state, cell, target, tables, &mut |mv| {
                let mut large = false;
                if let Some(parts) = mv.takes()[0].into {
                    logic.terms(&parts, tables, &mut |_, value| large |= value > 1)?;
                }
                if large == want_large { sink(mv.in_component(term.component)) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    fn moves_to(&mut self, position: &Position, term: &Term, target: u64, sink: Sink) -> Flow {
        let part = &position.components()[term.component];
        let (logic, state) = (part.logic(), part.state());
        let place = &mut |mv: Move| sink(mv.in_component(term.component));
        if let Some(cell) = term.cell {
            return logic.moves_to(state, cell, target, &self.tables, place);
        }
        if target == 0 && logic.is_win(state, Ending::Normal).is_some() {
            return logic.winning_moves(state, Ending::Normal, place);
        }
        self.parts.grundy(part.rules(), state, &self.tables.meter)?;
        for mv in logic.moves(state) {
            self.meter().work(state.len() as u64)?;
            let mut next = part.clone();
            next.apply(&mv);
            if self.parts.grundy(part.rules(), next.state(), &self.tables.meter)? == target {
                place(mv)?;
            }
        }
        Ok(())
    }

    /// The quickest win or longest resistance where that is known, else any win, else any move.
    pub fn best_move(&mut self, position: &Position, verdict: &Verdict) -> Result<Option<Move>, Error> {
        if let Some(mv) = position.known_best_move() {
            return Ok(Some(mv));
        }
        if !verdict.is_win {
            return Ok(position.legal_moves().next());
        }
        let mut first = None;
        match self.winning_moves(position, &verdict.basis, &mut |mv| {
            first = Some(mv);
            Err(Stop::Enough)
        }) {
            Err(Stop::Failed(error)) => Err(error),
            _ => Ok(first),
        }
    }

    /// Does all the tabulating and searching that any later position of the game could need.
    pub fn exhaust(&mut self, position: &Position) -> Result<(), Error> {
        let ending = position.ending();
        if position.only_live().is_some_and(|(_, only)| only.logic().is_win(only.state(), ending).is_some()) {
            return Ok(());
        }
        let mut searched = false;
        for (component, part) in position.live() {
            if ending == Ending::Misere && !part.logic().is_tame() {
                searched = true;
            } else if !self.shortcut(component, part, &mut Vec::new())? {
                self.parts.grundy(part.rules(), part.state(), &self.tables.meter)?;
            }
        }
        if searched { self.misere.exhaust(position, &self.tables.meter) } else { Ok(()) }
    }
}

impl Position {
    /// The components that have a move, with their indices.
    pub(crate) fn live(&self) -> impl Iterator<Item = (usize, &Component)> {
        self.components().iter().enumerate().filter(|(_, component)| component.has_move())
    }

    /// The one component that has a move, if there is just one.
    pub(crate) fn only_live(&self) -> Option<(usize, &Component)> {
        let mut live = self.live();
        live.next().filter(|_| live.next().is_none())
    }

    /// The best move, where a formula gives it without a verdict.
    pub(crate) fn known_best_move(&self) -> Option<Move> {
        let (index, only) = self.only_live()?;
        Some(only.logic().best_move(only.state(), self.ending())?.in_component(index))
    }
}
