//! Coin-turning games. The rightmost coin turned goes from heads to tails, so the game ends.
//!
//! A row is the sum of its heads: turning a coin adds a copy of that head, and two copies cancel.

use super::logic::locate;
use super::{Flow, Logic, Moves, Rng, Sink, State, Tables};
use crate::{Ending, Error, Move};

/// The rules of a lone head at index `head`. [`Coins`] makes a whole ruleset of them.
pub(super) trait CoinGame: Copy + Send + Sync + 'static {
    /// What a lone head is worth, in words.
    const THEORY: &'static str;

    fn move_count(head: usize) -> u128;

    /// The moves of a head, numbered from the one that turns it alone.
    fn nth_move(head: usize, index: u128) -> Move;

    /// Says why these coins, in order and ending in a head, may not be turned together.
    fn check(flips: &[usize]) -> Result<(), String>;

    fn value(head: usize) -> u64;

    /// Every move of a head whose other coins are worth `target` together.
    fn moves_to(head: usize, target: u64, sink: Sink) -> Flow;

    /// Whether the row is in the misère endgame, where it is lost at value 1 and not at 0.
    ///
    /// Such a row is worth 0 or 1, and unless it is all tails it can move to one worth the other. Any
    /// other row that can move to one of them can move to one of each value.
    fn is_endgame(state: &[u64]) -> bool;

    /// Every winning move in misère play: to value 1 in the endgame, or to value 0 outside it.
    fn misere_moves(state: &[u64], sink: Sink) -> Flow;

    /// The misère rule in words, applied to this row.
    fn misere_theory(state: &[u64]) -> String;

    fn row_value(state: &[u64]) -> u64 {
        heads(state).fold(0, |sum, head| sum ^ Self::value(head))
    }
}

pub(super) fn heads(state: &[u64]) -> impl DoubleEndedIterator<Item = usize> + '_ {
    (0..state.len()).filter(|&coin| state[coin] == 1)
}

pub(super) struct Coins<G>(pub G);

impl<G: CoinGame> Coins<G> {
    fn counts(state: &[u64]) -> impl Iterator<Item = u128> {
        state.iter().enumerate().map(|(coin, &side)| if side == 1 { G::move_count(coin) } else { 0 })
    }
}

impl<G: CoinGame> Logic for Coins<G> {
    fn moves(&self, state: &[u64]) -> Moves {
        let heads = heads(state).collect::<Vec<_>>().into_iter();
        Box::new(heads.flat_map(|head| (0..G::move_count(head)).map(move |index| G::nth_move(head, index))))
    }

    fn check(&self, state: &[u64], mv: &Move) -> Result<(), String> {
        match mv.flips().last() {
            Some(&last) if state[last] == 0 => {
                Err(format!("the rightmost coin turned must be a head, and coin {} is a tail", last + 1))
            }
            _ => G::check(mv.flips()),
        }
    }

    fn has_move(&self, state: &[u64]) -> bool {
        state.contains(&1)
    }

    fn move_count(&self, state: &[u64]) -> u128 {
        Self::counts(state).sum()
    }

    fn nth_move(&self, state: &[u64], index: u128, _: &mut Rng) -> Move {
        let (head, index) = locate(Self::counts(state), index);
        G::nth_move(head, index)
    }

    /// The rightmost head is the largest Nim heap, and turning it alone takes all of it.
    fn greedy_move(&self, state: &[u64]) -> Option<Move> {
        heads(state).next_back().map(|head| Move::flip([head]))
    }

    fn simplify(&self, state: &mut State) {
        let last = heads(state).next_back();
        state.truncate(last.map_or(0, |head| head + 1));
    }

    fn terms(&self, state: &[u64], _: &Tables, each: &mut dyn FnMut(usize, u64)) -> Result<bool, Error> {
        heads(state).for_each(|head| each(head, G::value(head)));
        Ok(true)
    }

    fn moves_to(&self, _: &[u64], head: usize, target: u64, _: &Tables, sink: Sink) -> Flow {
        G::moves_to(head, target, sink)
    }

    fn is_win(&self, state: &[u64], ending: Ending) -> Option<bool> {
        (ending == Ending::Misere).then(|| G::row_value(state) != u64::from(G::is_endgame(state)))
    }

    fn winning_moves(&self, state: &[u64], _: Ending, sink: Sink) -> Flow {
        G::misere_moves(state, sink)
    }

    fn theory(&self, state: &[u64], ending: Ending) -> Option<String> {
        Some(if ending == Ending::Misere { G::misere_theory(state) } else { G::THEORY.into() })
    }

    fn ends_empty(&self) -> bool {
        false
    }
}
