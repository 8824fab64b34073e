//! Rules. Those of release 0.1 have a message each, and any ruleset goes by its notation.

use nimatron::{BoardKind, Parameters, Rules};
use nimatron_proto::v1::{self as pb, rules::Ruleset};

use super::natural;
use crate::error::{Reason, Result};

/// Writes the mapping both ways, given the rulesets that have no parameters.
macro_rules! plain_rulesets {
    ($($name:literal $message:ident,)*) => {
        fn read(ruleset: &Ruleset) -> Result<Rules> {
            let number = |value: i64, field| natural(value, field, Reason::InvalidPosition);
            let (name, parameters) = match ruleset {
                Ruleset::Notation(notation) => return Ok(notation.parse()?),
                Ruleset::Subtraction(pb::Subtraction { amounts }) => {
                    let amounts = amounts.iter().map(|&amount| number(amount, "an amount"));
                    ("subtraction", Parameters::Amounts(amounts.collect::<Result<_>>()?))
                }
                Ruleset::Moore(pb::Moore { k }) => ("moore", Parameters::Number(number(*k, "k")?)),
                Ruleset::Octal(pb::Octal { code }) => ("octal", Parameters::Code(code.clone())),
                $(Ruleset::$message(_) => ($name, Parameters::None),)*
            };
            Ok(Rules::new(name, parameters)?)
        }

        fn message(name: &str, parameters: &Parameters) -> Option<Ruleset> {
            Some(match (name, parameters) {
                ("subtraction", Parameters::Amounts(amounts)) => Ruleset::Subtraction(pb::Subtraction {
                    amounts: amounts.iter().map(|&amount| amount as i64).collect(),
                }),
                ("moore", Parameters::Number(k)) => Ruleset::Moore(pb::Moore { k: *k as i64 }),
                ("octal", Parameters::Code(code)) => Ruleset::Octal(pb::Octal { code: code.clone() }),
                $(($name, Parameters::None) => Ruleset::$message(pb::$message {}),)*
                _ => return None,
            })
        }
    };
}

plain_rulesets! {
    "nim" Nim,
    "turtles" Turtles,
    "mock-turtles" MockTurtles,
    "ruler" Ruler,
    "kayles" Kayles,
    "dawsons-kayles" DawsonsKayles,
    "dawsons-chess" DawsonsChess,
    "officers" Officers,
    "grundy" Grundy,
    "lasker" Lasker,
    "squares" Squares,
    "half" Half,
    "staircase" Staircase,
    "wythoff" Wythoff,
    "fibonacci" Fibonacci,
}

/// Reads typed rules. A ruleset from a newer protocol arrives as none at all.
pub fn read_rules(rules: Option<&pb::Rules>) -> Result<Rules> {
    let ruleset = rules.and_then(|rules| rules.ruleset.as_ref()).ok_or_else(|| {
        Reason::InvalidPosition
            .because("the rules are missing, or are newer than this server: see ListRulesets")
    })?;
    read(ruleset)
}

/// Writes typed rules.
pub fn write_rules(rules: &Rules) -> pb::Rules {
    let ruleset = message(rules.name(), rules.parameters());
    pb::Rules { ruleset: ruleset.or_else(|| Some(Ruleset::Notation(rules.to_string()))) }
}

/// Writes a board kind.
pub fn write_board_kind(board: BoardKind) -> pb::BoardKind {
    match board {
        BoardKind::Heaps => pb::BoardKind::Heaps,
        BoardKind::Coins => pb::BoardKind::Coins,
        BoardKind::LimitedHeap => pb::BoardKind::LimitedHeap,
        BoardKind::Graph => pb::BoardKind::Graph,
        BoardKind::GroundedGraph => pb::BoardKind::GroundedGraph,
        BoardKind::Tokens => pb::BoardKind::Tokens,
        BoardKind::Grid => pb::BoardKind::Grid,
        BoardKind::Bar => pb::BoardKind::Bar,
        BoardKind::CoinGrid => pb::BoardKind::CoinGrid,
        _ => pb::BoardKind::Unspecified,
    }
}
