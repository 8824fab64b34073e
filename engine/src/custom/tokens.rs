//! Any small game as tokens on a graph, which notation can name.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use crate::budget::Meter;
use crate::rules::State;
use crate::{BoardKind, Budget, Component, Error, Parameters, Position, Rules};

impl Position {
    /// The same position with each component written as `tokens`, so that its text can be read anywhere, such
    /// as by a server that does not have a game of your own.
    ///
    /// Each independent part is a token, and each state that it can reach is a vertex. Where a heap stays one
    /// heap, its vertex is its size.
    ///
    /// ```
    /// let tokens = "nim 1 2".parse::<nimatron::Position>()?.to_tokens(&Default::default())?;
    /// assert_eq!(tokens.to_string(), "tokens(1>0,2>0,2>1) 1 2");
    /// # Ok::<(), nimatron::Error>(())
    /// ```
    ///
    /// # Errors
    /// The budget's errors, or [`Error::InvalidPosition`] if the graph is too large for `tokens`.
    pub fn to_tokens(&self, budget: &Budget) -> Result<Self, Error> {
        let meter = Meter::new(budget);
        let components = self.components().iter().map(|component| tokens(component, &meter));
        Self::new(components.collect::<Result<Vec<_>, _>>()?, self.ending())
    }
}

fn tokens(component: &Component, meter: &Meter) -> Result<Component, Error> {
    let rules = component.moves();
    let mut graph = Graph { component, meter, states: Vec::new(), numbers: FxHashMap::default() };
    let tokens = component.parts().map(|part| graph.number(part)).collect::<Result<Vec<_>, _>>()?;
    let (mut arcs, mut from) = (Vec::new(), 0);
    while let Some(state) = graph.states.get(from).cloned() {
        meter.afford(rules.move_count(&state).try_into().unwrap_or(u64::MAX))?;
        for mv in rules.moves(&state, 0) {
            meter.work(8 + state.len() as u64 / 4)?;
            // An arc is held as numbers, as text and in the new rules.
            meter.memory(64)?;
            let mut next = state.clone();
            rules.apply(&mut next, &mv);
            arcs.push((from, graph.number(next)?));
        }
        from += 1;
    }

    let by_size =
        component.board_kind() == BoardKind::Heaps && graph.states.iter().all(|state| state.len() <= 1);
    let vertex = |number: usize| match by_size {
        true => graph.states[number].first().copied().unwrap_or(0),
        false => number as u64,
    };
    let mut arcs: Vec<(u64, u64)> = arcs.into_iter().map(|(from, to)| (vertex(from), vertex(to))).collect();
    arcs.sort_unstable();
    arcs.dedup();
    let mut text = String::new();
    for (from, to) in arcs {
        write!(text, "{from}>{to},").expect("a String takes any text");
    }
    let tokens = Vec::from_iter(tokens.into_iter().map(vertex));
    Ok(Component::new(Rules::new("tokens", Parameters::Text(text))?, &tokens)?)
}

/// The states of one component, numbered as they are met.
struct Graph<'a> {
    component: &'a Component,
    meter: &'a Meter<'a>,
    states: Vec<State>,
    numbers: FxHashMap<State, usize>,
}

impl Graph<'_> {
    fn number(&mut self, mut state: State) -> Result<usize, Error> {
        self.component.moves().simplify(&mut state);
        let mut key = state.clone();
        if self.component.board_kind() == BoardKind::States {
            key.sort_unstable();
        }
        if let Some(&number) = self.numbers.get(&key) {
            return Ok(number);
        }
        self.meter.memory((4 * size_of::<State>() + 16 * state.len()) as u64)?;
        self.numbers.insert(key, self.states.len());
        self.states.push(state);
        Ok(self.states.len() - 1)
    }
}
