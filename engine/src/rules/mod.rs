//! What a ruleset is: its rules of play, and apart from them the abilities that it declares.
//!
//! The games themselves are in [`crate::rulesets`].

mod abilities;
pub(crate) mod coin_game;
pub(crate) mod heap_game;
pub(crate) mod move_rules;
pub(crate) mod valuation;

use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

pub(crate) use abilities::{
    Abilities, Definition, FiniteCode, Flow, GameLength, GrundyValues, OutcomeFormula, Parts, Sink, Stop,
    Strategy, TabledValue, define,
};
pub use move_rules::HeapMoves;
pub(crate) use move_rules::{MoveRules, Moves, Rng, State, random_below};
pub(crate) use valuation::{Tables, Valuation};

use crate::custom::Custom;
use crate::error::{clip, suggest};
use crate::rulesets::NIM;
use crate::{BoardKind, Error, rulesets};

/// A family of games, such as all subtraction games. With its parameters it makes [`Rules`].
#[derive(Debug)]
pub struct Ruleset {
    /// Its name in the notation: `subtraction`.
    pub name: &'static str,
    /// Its name for people: "Moore's Nim".
    pub title: &'static str,
    /// How a position is written: `subtraction(AMOUNTS) HEAPS`.
    pub syntax: &'static str,
    /// What a move does: "takes one of the listed amounts from one heap".
    pub summary: &'static str,
    /// A small position in notation.
    pub example: &'static str,
    /// What it is played on.
    pub layout: BoardKind,
    pub(crate) build: Build,
}

impl Ruleset {
    /// The game of a ruleset without parameters, for another whose parameters spell the same game.
    pub(crate) fn plain_definition(&self) -> Definition {
        let Build::Plain(build) = self.build else { panic!("{} takes parameters", self.name) };
        build()
    }
}

/// What stands in brackets after a ruleset's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Parameters {
    /// The ruleset has none.
    None,
    /// The amounts of a subtraction game, or how many coins a move may turn.
    Amounts(Vec<u64>),
    /// The amounts of a subtraction game as ranges. [`Rules`] keeps them so, ascending and apart, only where
    /// they are more than the 10,000 that `Amounts` may list.
    Ranges(Vec<RangeInclusive<u64>>),
    /// The k of Moore's Nim.
    Number(u64),
    /// An octal or take-and-break code, such as `0.137`.
    Code(String),
    /// Any other text, such as the arcs of a graph.
    Text(String),
}

pub(crate) type Built = Result<Definition, String>;

/// Makes a ruleset's definition from the parameters that it takes, and leaves them in canonical form.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    Plain(fn() -> Definition),
    Amounts(fn(&mut Vec<u64>) -> Built),
    /// Amounts, or ranges of any length.
    Ranges(fn(&mut Parameters) -> Built),
    Number(fn(u64) -> Built),
    Code(fn(&mut String) -> Built),
    /// A game of the user's own makes it, and notation cannot.
    Custom,
    /// All the text up to the matching bracket.
    Text(fn(&mut String) -> Built),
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
    definition: Definition,
    custom: Option<Custom>,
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
        static RULES: LazyLock<Rules> =
            LazyLock::new(|| Rules::build(&NIM, Parameters::None).expect("Nim has no parameters"));
        RULES.clone()
    }

    pub(crate) fn build(ruleset: &'static Ruleset, mut parameters: Parameters) -> Result<Self, String> {
        let definition = match (ruleset.build, &mut parameters) {
            (Build::Plain(build), Parameters::None) => build(),
            (Build::Amounts(build), Parameters::Amounts(amounts)) => build(amounts)?,
            (Build::Ranges(build), amounts @ (Parameters::Amounts(_) | Parameters::Ranges(_))) => {
                build(amounts)?
            }
            (Build::Number(build), Parameters::Number(number)) => build(*number)?,
            (Build::Code(build), Parameters::Code(text)) | (Build::Text(build), Parameters::Text(text)) => {
                build(text)?
            }
            _ => {
                let Ruleset { name, syntax, example, .. } = ruleset;
                return Err(format!("{name} is written {syntax}, as in \"{example}\""));
            }
        };
        Ok(Self(Arc::new(Inner { ruleset, parameters, definition, custom: None })))
    }

    pub(crate) fn of_custom(
        ruleset: &'static Ruleset,
        parameters: Parameters,
        definition: Definition,
        custom: Custom,
    ) -> Self {
        Self(Arc::new(Inner { ruleset, parameters, definition, custom: Some(custom) }))
    }

    /// About the memory that these rules keep alive.
    pub(crate) fn bytes(&self) -> u64 {
        let parameters = match self.parameters() {
            // An arc is a few characters, and some tens of bytes in its graph.
            Parameters::Text(text) => 8 * text.len(),
            Parameters::Amounts(amounts) => 16 * amounts.len(),
            Parameters::Ranges(ranges) => 48 * ranges.len(),
            _ => 0,
        };
        parameters as u64 + self.custom().map_or(0, |custom| custom.game.bytes())
    }

    pub(crate) fn custom(&self) -> Option<&Custom> {
        self.0.custom.as_ref()
    }

    /// The family that these rules belong to.
    pub fn ruleset(&self) -> &'static Ruleset {
        self.0.ruleset
    }

    /// The ruleset's name, without parameters. A game of your own is a "heap-game", "coin-game" or
    /// "state-game", and prints as the name that you gave it.
    pub fn name(&self) -> &'static str {
        self.0.ruleset.name
    }

    /// The parameters, in canonical form.
    pub fn parameters(&self) -> &Parameters {
        &self.0.parameters
    }

    /// What a move does under these very rules: "takes 1, 2 or 3 from one heap".
    pub fn summary(&self) -> String {
        self.moves().summary().unwrap_or_else(|| self.0.ruleset.summary.into())
    }

    /// What these rules are played on.
    pub fn board_kind(&self) -> BoardKind {
        self.0.ruleset.layout
    }

    /// How many heaps the game is played on, where the rules fix that: two in Wythoff's game.
    pub fn heap_count(&self) -> Option<usize> {
        self.moves().heap_count()
    }

    /// The most heaps that one move names: k in Moore's Nim.
    #[doc(hidden)]
    pub fn heaps_per_move(&self) -> u64 {
        self.moves().heaps_per_move()
    }

    /// Whether the game has a [`sequence`](crate::sequence()): in normal play each heap, or each head in a
    /// row of coins, is a game by itself, of known value.
    pub fn has_sequence(&self) -> bool {
        self.abilities().sequence.is_some()
    }

    /// Whether the game has a misère [`quotient`](crate::quotient()): each heap is a game by itself.
    pub fn has_quotient(&self) -> bool {
        self.has_sequence() && self.board_kind() == BoardKind::Heaps
    }

    pub(crate) fn is_nim(&self) -> bool {
        std::ptr::eq(self.0.ruleset, &NIM)
    }

    /// Whether the two are known to have the same moves, as Kayles and octal 0.77 are.
    pub(crate) fn plays_as(&self, other: &Self) -> bool {
        let digits = |rules: &Self| rules.abilities().code.as_ref().map(|code| code.digits());
        self == other || digits(self).is_some_and(|own| Some(own) == digits(other))
    }

    pub(crate) fn moves(&self) -> &dyn MoveRules {
        &*self.0.definition.moves
    }

    pub(crate) fn abilities(&self) -> &Abilities {
        &self.0.definition.abilities
    }

    /// The same moves with no ability declared, but perhaps for their parts.
    #[cfg(test)]
    pub(crate) fn without_theorems(&self, keep_parts: bool) -> Self {
        let Inner { ruleset, parameters, definition, custom } = &*self.0;
        let mut abilities = Abilities::default();
        abilities.parts = definition.abilities.parts.clone().filter(|_| keep_parts);
        let definition = Definition { moves: definition.moves.clone(), abilities };
        Self(Arc::new(Inner { ruleset, parameters: parameters.clone(), definition, custom: custom.clone() }))
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.name(), self.parameters(), self.custom())
                == (other.name(), other.parameters(), other.custom())
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.parameters()).hash(state);
    }
}
