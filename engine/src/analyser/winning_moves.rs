//! The moves that keep a win, found in the way that the verdict was.

use super::verdict::distinct_rules;
use super::{Basis, NimHeap, Purpose, Query, Verdict, large_heaps, nim_sum};
use crate::rules::{Flow, Sink, Stop};
use crate::{Component, Ending, Error, Move, Position};

impl Query<'_> {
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

    /// Gives the winning moves of a won position, those that are cheapest to find first.
    pub fn winning_moves(&mut self, position: &Position, basis: &Basis, sink: Sink) -> Flow {
        let ending = position.ending();
        match basis {
            Basis::Over => Ok(()),
            &Basis::Formula { component, alone } => {
                let moved = &position.components()[component];
                let Some(formula) = moved.abilities().formula(ending) else {
                    sink(strategy_move(moved).expect("the verdict used it").in_component(component))?;
                    return Err(Stop::Enough);
                };
                formula.winning_moves(moved.state(), ending, self.meter(), &mut |mv| {
                    sink(mv.in_component(component))
                })?;
                if alone { Ok(()) } else { Err(Stop::Enough) }
            }
            Basis::NimHeaps(heaps) => self.nim_moves(position, heaps, sink),
            &Basis::Search { only: Some(index) } if ending == Ending::Normal => {
                self.searched_moves(&position.components()[index], 0, false, &mut |mv| {
                    sink(mv.in_component(index))
                })
            }
            Basis::Search { .. } => self.misere_moves_by_either(position, sink),
            Basis::Quotient(quotient) => quotient.winning_moves(position, self.meter(), sink),
        }
    }

    fn nim_moves(&mut self, position: &Position, heaps: &[NimHeap], sink: Sink) -> Flow {
        let (sum, large) = (nim_sum(heaps), large_heaps(heaps));
        // A value can always be lowered, but raising one may be a long hunt for nothing.
        for lower in [true, false] {
            for heap in heaps {
                let others = sum ^ heap.value;
                let endgame = position.ending() == Ending::Misere && large == usize::from(heap.value > 1);
                if (others ^ u64::from(endgame) < heap.value) != lower {
                    continue;
                }
                let component = &position.components()[heap.component];
                let sink = &mut |mv: Move| sink(mv.in_component(heap.component));
                match (
                    heap.place,
                    &component.abilities().values,
                    component.abilities().formula(Ending::Normal),
                ) {
                    (Some(place), ..) if endgame => self.endgame_moves(component, place, others, sink)?,
                    (Some(place), Some(values), _) => {
                        values.moves_to(component.state(), place, others, &self.tables, sink)?
                    }
                    (.., Some(formula)) if others == 0 => {
                        formula.winning_moves(component.state(), Ending::Normal, self.meter(), sink)?
                    }
                    _ => self.searched_moves(component, others, true, sink)?,
                }
            }
        }
        Ok(())
    }

    /// Misère wins at a place beside which no Nim heap exceeds 1: leave the sum 1 with none above 1, or
    /// split into heaps worth more than 1 and leave the sum 0.
    fn endgame_moves(&self, component: &Component, place: usize, others: u64, sink: Sink) -> Flow {
        let values = component.abilities().values.as_ref().expect("a tame game has values");
        let ways = if component.heap_moves(place).breaks() { 2 } else { 1 };
        for (target, want_large) in [(others ^ 1, false), (others, true)].into_iter().take(ways) {
            values.moves_to(component.state(), place, target, &self.tables, &mut |mv| {
                let mut large = false;
                for into in mv.takes().iter().filter_map(|take| take.into) {
                    values.nim_heaps(&into, &self.tables, &mut |_, value| large |= value > 1)?;
                }
                if large == want_large { sink(mv) } else { Ok(()) }
            })?;
        }
        Ok(())
    }

    /// The moves that leave a component worth `target`. They are looked up `by_value` where the verdict needed
    /// the values anyway, and otherwise tested one by one.
    fn searched_moves(&mut self, component: &Component, target: u64, by_value: bool, sink: Sink) -> Flow {
        if let Some(flow) = self.tabled_moves(component, target, sink) {
            return flow;
        }
        let known = if target == 0 { strategy_move(component) } else { None };
        known.clone().map_or(Ok(()), &mut *sink)?;
        if let Some(search) = self.hold_packed(component, Purpose::Normal)? {
            let others = &mut |mv| if Some(&mv) == known.as_ref() { Ok(()) } else { sink(mv) };
            return self.packed_moves(search, component, Some(target), by_value, others);
        }
        let (search, state) = (self.hold_normal(component)?, component.state());
        if component.abilities().strategy.is_some() {
            // A strategy may have given the verdict on a board that is far beyond search.
            self.search(search, |_, game| game.start(0, state))?;
        }
        if by_value {
            self.search(search, |search, game| {
                Ok(search.grundy(game, game.start(0, state)?, game.meter)?)
            })?;
        }
        for mv in component.moves().moves(state, 0).filter(|mv| Some(mv) != known.as_ref()) {
            let hit = self.search(search, |search, game| {
                let next = game.after(0, state, &mv)?;
                Ok(match by_value {
                    true => search.grundy(game, next, game.meter)? == target,
                    false => search.has_value(game, next, target, game.meter)?,
                })
            })?;
            if hit {
                sink(mv)?;
            }
        }
        Ok(())
    }

    pub(super) fn misere_moves(&mut self, position: &Position, sink: Sink) -> Flow {
        if let Some((index, only)) = position.only_live()
            && let Some(search) = self.hold_packed(only, Purpose::Misere)?
        {
            return self.packed_moves(search, only, None, false, &mut |mv| sink(mv.in_component(index)));
        }
        let (search, whole) = self.hold_misere(position, Purpose::Misere)?;
        let components = position.components().iter().zip(distinct_rules(position).1);
        for (index, (component, rules)) in components.enumerate() {
            for (part, state) in component.parts().enumerate() {
                let state = &state;
                let before = self.search(search, |search, game| {
                    Ok(search.misere_sum(game, [game.start(rules, state)?], game.meter)?)
                })?;
                for mv in component.moves().moves(state, 0) {
                    let wins = self.search(search, |search, game| {
                        let after = search.misere_sum(game, [game.after(rules, state, &mv)?], game.meter)?;
                        Ok(search.is_misere_loss(
                            game,
                            whole.after(&before, &after, game.meter)?,
                            game.meter,
                        )?)
                    })?;
                    if wins {
                        let mv = match &component.abilities().parts {
                            Some(parts) => parts.in_whole(component.state(), part, mv),
                            None => mv,
                        };
                        sink(mv.in_component(index))?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn strategy_move(component: &Component) -> Option<Move> {
    component.abilities().strategy.as_ref()?.winning_move(component.state())
}

impl Position {
    /// The best move, where a formula gives it without a verdict.
    pub(crate) fn known_best_move(&self) -> Option<Move> {
        let (index, only) = self.only_live()?;
        Some(only.abilities().length.as_ref()?.best_move(only.state(), self.ending())?.in_component(index))
    }
}
