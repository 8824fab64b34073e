//! The rulesets. Each file holds one game's rules beside its theorem, and [`RULESETS`] registers it.

mod coin_game;
mod fibonacci;
mod grundy;
mod half;
mod heap_game;
mod lasker;
mod logic;
mod mock_turtles;
mod moore;
mod nim;
mod octal;
mod ruler;
mod squares;
mod staircase;
mod subtraction;
mod turtles;
mod valuation;
mod wythoff;
mod zeckendorf;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

pub(crate) use logic::{Flow, Logic, Moves, Rng, Sink, State, Stop, random_below};
pub use nim::nim_winning_takes;
pub(crate) use subtraction::MAX_AMOUNTS;
pub(crate) use valuation::{Tables, Valuation};

use crate::Error;
use crate::error::{clip, suggest};

static RULESETS: &[&Ruleset] = &[
    &nim::RULESET,
    &subtraction::RULESET,
    &moore::RULESET,
    &turtles::RULESET,
    &mock_turtles::RULESET,
    &ruler::RULESET,
    &octal::RULESET,
    &octal::KAYLES,
    &octal::DAWSONS_KAYLES,
    &octal::DAWSONS_CHESS,
    &octal::OFFICERS,
    &grundy::RULESET,
    &lasker::RULESET,
    &squares::RULESET,
    &half::RULESET,
    &staircase::RULESET,
    &wythoff::RULESET,
    &fibonacci::RULESET,
];

/// Every ruleset that the notation knows.
pub fn rulesets() -> impl Iterator<Item = &'static Ruleset> + Clone {
    RULESETS.iter().copied()
}

/// A family of games, such as all subtraction games. With its parameters it makes [`Rules`].
#[derive(Debug)]
pub struct Ruleset {
    /// Its name in the notation: `subtraction`.
    pub name: &'static str,
    /// How a position is written: `subtraction(AMOUNTS) HEAPS`.
    pub syntax: &'static str,
    /// What a move does: "takes one of the listed amounts from one heap".
    pub summary: &'static str,
    /// A small position in notation.
    pub example: &'static str,
    /// What it is played on.
    pub layout: Layout,
    pub(crate) build: Build,
}

/// What a ruleset is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// A list of heaps.
    Heaps,
    /// A row of coins.
    Coins,
    /// One heap, and a limit on the next take.
    LimitedHeap,
}

/// What stands in brackets after a ruleset's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parameters {
    /// The ruleset has none.
    None,
    /// The amounts of a subtraction game.
    Amounts(Vec<u64>),
    /// The k of Moore's Nim.
    Number(u64),
    /// An octal code, such as `0.137`.
    Code(String),
}

type Built = Result<Box<dyn Logic>, String>;

/// Makes a ruleset's logic from the parameters that it takes, and leaves them in canonical form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    Plain(fn() -> Box<dyn Logic>),
    Amounts(fn(&mut Vec<u64>) -> Built),
    Number(fn(u64) -> Built),
    Code(fn(&mut String) -> Built),
}

/// A ruleset with its parameters, such as `subtraction(1,2,3)`. Cheap to clone.
///
/// ```
/// use nimatron::{Parameters, Rules};
///
/// let rules = Rules::new("subtraction", Parameters::Amounts(vec![3, 1, 2]))?;
/// assert_eq!(rules, "Subtraction(1-3)".parse()?);
/// assert_eq!(rules.to_string(), "subtraction(1,2,3)");
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules(Arc<Inner>);

struct Inner {
    ruleset: &'static Ruleset,
    parameters: Parameters,
    logic: Box<dyn Logic>,
}

impl Rules {
    /// The rules of the ruleset called `name`.
    ///
    /// # Errors
    /// [`Error::InvalidPosition`] for an unknown name, or parameters that the ruleset does not take.
    pub fn new(name: &str, parameters: Parameters) -> Result<Self, Error> {
        let Some(ruleset) = rulesets().find(|ruleset| ruleset.name == name) else {
            let hint = suggest(name, rulesets().map(|ruleset| ruleset.name));
            return Err(Error::InvalidPosition(format!("unknown game \"{}\": {hint}", clip(name))));
        };
        Self::build(ruleset, parameters).map_err(Error::InvalidPosition)
    }

    /// The rules of Nim.
    pub fn nim() -> Self {
        static NIM: LazyLock<Rules> =
            LazyLock::new(|| Rules::build(&nim::RULESET, Parameters::None).expect("Nim has no parameters"));
        NIM.clone()
    }

    pub(crate) fn build(ruleset: &'static Ruleset, mut parameters: Parameters) -> Result<Self, String> {
        let logic = match (ruleset.build, &mut parameters) {
            (Build::Plain(build), Parameters::None) => build(),
            (Build::Amounts(build), Parameters::Amounts(amounts)) => build(amounts)?,
            (Build::Number(build), Parameters::Number(number)) => build(*number)?,
            (Build::Code(build), Parameters::Code(code)) => build(code)?,
            _ => {
                let Ruleset { name, syntax, example, .. } = ruleset;
                return Err(format!("{name} is written {syntax}, as in \"{example}\""));
            }
        };
        Ok(Self(Arc::new(Inner { ruleset, parameters, logic })))
    }

    /// The family that these rules belong to.
    pub fn ruleset(&self) -> &'static Ruleset {
        self.0.ruleset
    }

    /// The ruleset's name, without parameters.
    pub fn name(&self) -> &'static str {
        self.0.ruleset.name
    }

    /// The parameters, in canonical form.
    pub fn parameters(&self) -> &Parameters {
        &self.0.parameters
    }

    /// What a move does under these very rules: "takes 1, 2 or 3 from one heap".
    pub fn summary(&self) -> String {
        self.logic().summary().unwrap_or_else(|| self.0.ruleset.summary.into())
    }

    pub(crate) fn logic(&self) -> &dyn Logic {
        &*self.0.logic
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.name(), self.parameters()) == (other.name(), other.parameters())
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.parameters()).hash(state);
    }
}
