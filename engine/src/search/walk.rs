//! Depth-first search with a transposition table and a stack of its own.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{ImpartialGame, SolveError, Solved};
use crate::Ending;
use crate::budget::Meter;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    /// Answered 1 or 0. The first lost option settles it.
    IsWin(Ending),
    /// Visits every state that play can reach.
    Grundy,
}

/// Marks a state that is on the stack. Meeting it again is a cycle.
const OPEN: u64 = u64::MAX;

/// The answers so far. One memo serves one game under one ending.
pub(super) struct Memo<S> {
    wins: FxHashMap<S, u64>,
    values: FxHashMap<S, u64>,
}

impl<S> Default for Memo<S> {
    fn default() -> Self {
        Self { wins: FxHashMap::default(), values: FxHashMap::default() }
    }
}

struct Frame<S, I> {
    state: S,
    question: Question,
    /// What the state's entry is charged, which is refunded if it is never solved.
    entry_bytes: u64,
    /// What this frame is charged until it is closed.
    open_bytes: u64,
    pending: Pending<S, I>,
}

enum Pending<S, I> {
    /// `seen` has a bit for the answer of each option so far.
    Options {
        options: I,
        seen: SmallVec<[u64; 1]>,
    },
    Parts {
        parts: Vec<S>,
        sum: u64,
    },
}

impl<S, E, I: Iterator<Item = Result<S, E>>> Frame<S, I> {
    fn new(owned_bytes: usize, state: S, question: Question, pending: Pending<S, I>) -> Self {
        let waiting = match &pending {
            Pending::Options { options, .. } => options.size_hint().0,
            Pending::Parts { parts, .. } => parts.len(),
        };
        // States that wait in a list are taken to be as large as this one.
        let held = (waiting.min(1 << 20) + 1) as u64 * (size_of::<S>() + owned_bytes) as u64;
        // A hash table holds up to three slots an entry while it grows.
        let entry_bytes = (3 * (size_of::<(S, u64)>() + 1) + owned_bytes) as u64;
        Self { state, question, entry_bytes, open_bytes: size_of::<Self>() as u64 + held, pending }
    }

    /// The next state whose answer this one needs.
    #[inline]
    fn next(&mut self) -> Option<Result<(S, Question), E>> {
        match &mut self.pending {
            Pending::Parts { parts, .. } => parts.pop().map(|part| Ok((part, Question::Grundy))),
            Pending::Options { seen, .. } if self.question != Question::Grundy && seen[0] & 1 == 1 => None,
            Pending::Options { options, .. } => Some(options.next()?.map(|next| (next, self.question))),
        }
    }

    #[inline]
    fn record(&mut self, answer: u64) {
        match &mut self.pending {
            Pending::Parts { sum, .. } => *sum ^= answer,
            Pending::Options { seen, .. } => {
                let word = (answer / 64) as usize;
                if word >= seen.len() {
                    seen.resize(word + 1, 0);
                }
                seen[word] |= 1 << (answer % 64);
            }
        }
    }

    fn answer(&self) -> u64 {
        match (&self.pending, self.question) {
            (Pending::Parts { sum, .. }, Question::Grundy) => *sum,
            (Pending::Parts { sum, .. }, Question::IsWin(_)) => (*sum != 0).into(),
            (Pending::Options { seen, .. }, Question::IsWin(ending)) => {
                (seen[0] & 1 == 1 || (seen[0] == 0 && ending == Ending::Misere)).into()
            }
            (Pending::Options { seen, .. }, Question::Grundy) => {
                let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
                64 * full as u64 + u64::from(seen.get(full).map_or(0, |word| word.trailing_ones()))
            }
        }
    }
}

impl<S: Clone + Eq + Hash> Memo<S> {
    #[inline]
    fn table(&mut self, question: Question) -> &mut FxHashMap<S, u64> {
        if question == Question::Grundy { &mut self.values } else { &mut self.wins }
    }

    pub fn solve<G: ImpartialGame<State = S>>(
        &mut self,
        game: &G,
        state: S,
        question: Question,
        meter: &Meter,
    ) -> Solved<u64, G> {
        if let Some(&answer) = self.table(question).get(&state) {
            return Ok(answer);
        }
        let mut stack = Vec::new();
        let result = self.walk(game, (state, question), &mut stack, |state| game.options(state), meter);
        for frame in stack {
            self.table(frame.question).remove(&frame.state);
            meter.release(frame.entry_bytes + frame.open_bytes);
        }
        result
    }

    fn walk<G: ImpartialGame<State = S>, I: Iterator<Item = Result<S, G::Error>>>(
        &mut self,
        game: &G,
        root: (S, Question),
        stack: &mut Vec<Frame<S, I>>,
        options: impl Fn(S) -> I,
        meter: &Meter,
    ) -> Solved<u64, G> {
        let mut unknown = Some(root);
        loop {
            if let Some((state, question)) = unknown.take() {
                let parts = match question {
                    Question::IsWin(Ending::Misere) => None,
                    _ => game.split(&state).map_err(SolveError::Game)?,
                };
                let pending = match parts {
                    Some(parts) if parts != std::slice::from_ref(&state) => Pending::Parts { parts, sum: 0 },
                    _ => Pending::Options { options: options(state.clone()), seen: SmallVec::from_buf([0]) },
                };
                let frame = Frame::new(game.owned_bytes(&state), state, question, pending);
                meter.work(STEPS_PER_STATE)?;
                meter.memory(frame.entry_bytes + frame.open_bytes)?;
                self.table(question).insert(frame.state.clone(), OPEN);
                stack.push(frame);
            }
            let top = stack.last_mut().expect("the root stays until it is answered");
            while let Some(next) = top.next() {
                meter.work(G::STEPS_PER_OPTION)?;
                let (state, question) = next.map_err(SolveError::Game)?;
                match self.table(question).get(&state) {
                    Some(&OPEN) => return Err(cycle(stack, state)),
                    Some(&answer) => top.record(answer),
                    None => {
                        unknown = Some((state, question));
                        break;
                    }
                }
            }
            if unknown.is_none() {
                let done = stack.pop().expect("the top was just read");
                let answer = done.answer();
                meter.release(done.open_bytes);
                self.table(done.question).insert(done.state, answer);
                match stack.last_mut() {
                    Some(parent) => parent.record(answer),
                    None => return Ok(answer),
                }
            }
        }
    }
}

/// Opening and closing a state misses the cache twice.
const STEPS_PER_STATE: u64 = 8;

fn cycle<S: Clone + Eq, I, E>(stack: &[Frame<S, I>], again: S) -> SolveError<S, E> {
    let start = stack.iter().rposition(|frame| frame.state == again).unwrap_or(0);
    SolveError::Cycle(stack[start..].iter().map(|frame| frame.state.clone()).chain([again]).collect())
}
