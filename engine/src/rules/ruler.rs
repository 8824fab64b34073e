//! Ruler: turn over a run of adjacent coins whose rightmost is a head.
//!
//! A head at place n is worth the largest power of two that divides n. The first n coins together
//! are worth the Gray code of n, so one run at most has any given value.

use super::coin_game::{CoinGame, Coins};
use super::{Build, Flow, Layout, Ruleset, Sink};
use crate::Move;

pub(super) static RULESET: Ruleset = Ruleset {
    name: "ruler",
    syntax: "ruler COINS",
    summary: "turns over a run of adjacent coins whose rightmost is a head",
    example: "ruler THHTH",
    layout: Layout::Coins,
    build: Build::Plain(|| Box::new(Coins(Ruler))),
};

#[derive(Clone, Copy)]
struct Ruler;

impl CoinGame for Ruler {
    const THEORY: &'static str =
        "In Ruler a head at place n is worth the largest power of two that divides n.";

    fn move_count(head: usize) -> u128 {
        head as u128 + 1
    }

    fn nth_move(head: usize, index: u128) -> Move {
        Move::flip(head - index as usize..=head)
    }

    fn check(flips: &[usize]) -> Result<(), String> {
        match flips.windows(2).find(|pair| pair[0] + 1 < pair[1]) {
            Some(pair) => {
                Err(format!("the coins turned must be adjacent, and coin {} is skipped", pair[0] + 2))
            }
            None => Ok(()),
        }
    }

    fn value(head: usize) -> u64 {
        1 << (head + 1).trailing_zeros()
    }

    fn moves_to(head: usize, target: u64, sink: Sink) -> Flow {
        let coins = head as u64;
        let untouched = coins ^ (coins >> 1) ^ target;
        let start = [1, 2, 4, 8, 16, 32].iter().fold(untouched, |code, shift| code ^ (code >> shift));
        if start <= coins { sink(Move::flip(start as usize..=head)) } else { Ok(()) }
    }
}
