//! What can go wrong, and how a user's own text is quoted back.

use std::fmt::{self, Display, Write};

use crate::Resource;

/// Why the engine gave no answer. Each message is a plain sentence of bounded length.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text or the numbers do not name a position.
    #[error("{0}")]
    InvalidPosition(String),
    /// The move is malformed or breaks the rules. The message says what would be legal.
    #[error("{0}")]
    IllegalMove(String),
    /// The request makes no sense, such as an unknown bot or a Grundy value in misère play.
    #[error("{0}")]
    InvalidArgument(String),
    /// An exact answer needs more than the [`Budget`](crate::Budget) allows.
    #[error("an exact answer needs more than the {resource} budget of {limit} {}", resource.unit())]
    BudgetExceeded {
        /// What ran out.
        resource: Resource,
        /// How much of it there was.
        limit: u64,
    },
    /// The budget's monitor asked to stop.
    #[error("the work was cancelled")]
    Cancelled,
}

/// The start of `value`'s text. Formatting stops there, so a million heaps cost nothing.
pub(crate) fn clip(value: impl Display) -> String {
    const LIMIT: usize = 80;
    struct Clipped(String);
    impl Write for Clipped {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for c in text.chars() {
                if self.0.len() >= LIMIT {
                    return Err(fmt::Error);
                }
                self.0.push(if c.is_control() { ' ' } else { c });
            }
            Ok(())
        }
    }
    let mut out = Clipped(String::new());
    if write!(out, "{value}").is_err() {
        out.0.push('…');
    }
    out.0
}

/// A hint for a mistyped name: the nearest known one, or else all of them.
pub(crate) fn suggest<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let typed = clip(typed);
    let likeness = |name: &str| strsim::jaro_winkler(&typed, name);
    match known.clone().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) >= 0.75 => format!("did you mean \"{name}\"?"),
        _ => format!("choose from {}", known.collect::<Vec<_>>().join(", ")),
    }
}

/// The one of `all` that has this `typed` name, in any letter case. `noun` says what they are.
pub(crate) fn named<T: Copy>(
    typed: &str,
    noun: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, Error> {
    all.iter().copied().find(|&known| name(known).eq_ignore_ascii_case(typed.trim())).ok_or_else(|| {
        let hint = suggest(typed, all.iter().copied().map(name));
        Error::InvalidArgument(format!("unknown {noun} \"{}\": {hint}", clip(typed)))
    })
}

/// "1, 2 and 3", with `last` before the final item.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", items.join(", ")),
        end => end.unwrap_or_default(),
    }
}
