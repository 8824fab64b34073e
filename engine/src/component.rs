//! One game of a sum: its rules and its state.

use crate::rules::{Logic, Rng, State};
use crate::{Error, Layout, Move, Rules, heap_label};

/// The most objects in a heap: 2^63 - 1, so that every count fits a signed 64-bit integer.
pub const MAX_HEAP: u64 = i64::MAX as u64;

/// The most heaps or coins in a component.
pub const MAX_HEAPS: usize = 1 << 24;

/// A ruleset and its state. It is valid by construction.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Component {
    rules: Rules,
    /// Heap sizes, or 1 for a head and 0 for a tail, or a heap and then its limit.
    state: State,
}

impl Component {
    /// A heap game. In Fibonacci Nim this is the opening, where the whole heap may not be taken.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] for a coin game, a heap over [`MAX_HEAP`], or a number of heaps
    /// that the rules do not allow.
    pub fn with_heaps(rules: Rules, heaps: &[u64]) -> Result<Self, Error> {
        match (rules.ruleset().layout, heaps) {
            (Layout::Heaps, _) => Self::new(rules, State::from_slice(heaps)),
            (Layout::LimitedHeap, &[heap]) => Self::with_limit(rules, heap, heap.saturating_sub(1)),
            _ => Err(wrong_layout(&rules)),
        }
    }

    /// A coin game, `true` for a head.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] for a heap game, or more than [`MAX_HEAPS`] coins.
    pub fn with_coins(rules: Rules, heads: &[bool]) -> Result<Self, Error> {
        match rules.ruleset().layout {
            Layout::Coins => Self::new(rules, heads.iter().map(|&head| head.into()).collect()),
            _ => Err(wrong_layout(&rules)),
        }
    }

    /// Fibonacci Nim where at most `limit` may be taken next.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] for any other game, or a heap over [`MAX_HEAP`].
    pub fn with_limit(rules: Rules, heap: u64, limit: u64) -> Result<Self, Error> {
        match rules.ruleset().layout {
            Layout::LimitedHeap => Self::new(rules, State::from_slice(&[heap, limit.min(heap)])),
            _ => Err(wrong_layout(&rules)),
        }
    }

    fn new(rules: Rules, state: State) -> Result<Self, Error> {
        let checked = if state.len() > MAX_HEAPS {
            Err(format!("a game has at most {MAX_HEAPS} heaps or coins, not {}", state.len()))
        } else if let Some(heap) = state.iter().position(|&size| size > MAX_HEAP) {
            Err(format!("heap {} is too large: a heap holds 0 to {MAX_HEAP}", heap_label(heap)))
        } else {
            rules.logic().validate(&state)
        };
        checked.map_err(Error::InvalidPosition)?;
        Ok(Self { rules, state })
    }

    /// The rules that this component is played by.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The heaps, in the order given. Empty in a coin game.
    pub fn heaps(&self) -> &[u64] {
        match self.layout() {
            Layout::Heaps => &self.state,
            Layout::LimitedHeap => &self.state[..1],
            Layout::Coins => &[],
        }
    }

    /// The coins from the left, `true` for a head. Empty in a heap game.
    pub fn coins(&self) -> impl ExactSizeIterator<Item = bool> + '_ {
        let coins = if self.layout() == Layout::Coins { &self.state[..] } else { &[] };
        coins.iter().map(|&coin| coin == 1)
    }

    /// In Fibonacci Nim, the most that may be taken next.
    pub fn limit(&self) -> Option<u64> {
        (self.layout() == Layout::LimitedHeap).then(|| self.state[1])
    }

    pub(crate) fn layout(&self) -> Layout {
        self.rules.ruleset().layout
    }

    pub(crate) fn logic(&self) -> &dyn Logic {
        self.rules.logic()
    }

    pub(crate) fn state(&self) -> &[u64] {
        &self.state
    }

    pub(crate) fn has_move(&self) -> bool {
        self.logic().has_move(&self.state)
    }

    /// Says why `mv` is illegal here, if it is. What holds in every game is checked first.
    pub(crate) fn check(&self, mv: &Move) -> Result<(), String> {
        if self.layout() == Layout::Coins {
            self.check_coins_named(mv)?;
        } else {
            self.check_heaps_named(mv)?;
        }
        self.logic().check(&self.state, mv)
    }

    fn check_coins_named(&self, mv: &Move) -> Result<(), String> {
        let coins = self.state.len();
        match mv.flips().last() {
            _ if !mv.takes().is_empty() => Err(format!("{} has coins to turn, not heaps", self.rules)),
            None => Err(format!("there is no pass: a move {}", self.rules.summary())),
            Some(&last) if last >= coins => {
                Err(format!("there is no coin {} (index {last}): the row has {coins}", last as u128 + 1))
            }
            _ if mv.flips().windows(2).any(|pair| pair[0] == pair[1]) => {
                Err("a move turns each coin at most once".into())
            }
            _ => Ok(()),
        }
    }

    fn check_heaps_named(&self, mv: &Move) -> Result<(), String> {
        let heaps = self.heaps().len();
        match mv.takes().last() {
            _ if !mv.flips().is_empty() => Err(format!("{} has heaps, not coins to turn", self.rules)),
            None => Err(format!("there is no pass: a move {}", self.rules.summary())),
            Some(last) if last.heap >= heaps => Err(format!(
                "there is no heap {} (index {}): {}",
                heap_label(last.heap),
                last.heap,
                match heaps {
                    0 => "this game has no heaps".into(),
                    1 => "the only heap is A (index 0)".into(),
                    _ => format!("the heaps are A to {} (0 to {})", heap_label(heaps - 1), heaps - 1),
                }
            )),
            _ if mv.takes().windows(2).any(|pair| pair[0].heap == pair[1].heap) => {
                Err("a move names each heap at most once".into())
            }
            _ if heaps >= MAX_HEAPS && mv.takes()[0].into.is_some() => {
                Err(format!("a split would pass the limit of {MAX_HEAPS} heaps"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn play_random(&mut self, rng: &mut Rng) -> bool {
        self.rules.logic().play_random(&mut self.state, rng)
    }

    pub(crate) fn restart(&mut self, start: &Self) {
        self.state.clear();
        self.state.extend_from_slice(&start.state);
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn apply(&mut self, mv: &Move) {
        self.rules.logic().apply(&mut self.state, mv);
    }
}

fn wrong_layout(rules: &Rules) -> Error {
    let ruleset = rules.ruleset();
    let played_on = match ruleset.layout {
        Layout::Heaps => "heaps",
        Layout::Coins => "a row of coins",
        Layout::LimitedHeap => "one heap",
    };
    Error::InvalidPosition(format!(
        "{} is played on {played_on}, as in \"{}\"",
        ruleset.name, ruleset.example
    ))
}
