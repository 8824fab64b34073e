//! An input is notation. It reads back as it prints, and its answers agree with those of its options.

use nimatron::{
    Ending, Error, Outcome, PRESETS, Position, Reason, Rules, rulesets,
    scene::{Detail, Scene},
};
use nimatron_server::convert::{read_position, write_position};

use crate::{
    Target,
    promises::{CELLS, assert_is_a_sentence, in_little_memory, within_budget},
};

pub const TARGET: Target = Target { name: "notation", check, seeds, words, mutate: None };

/// A position with no more moves than this has every option solved.
const FEW_MOVES: u128 = 12;

/// A position of each ruleset, and of each other form of notation.
pub fn examples() -> impl Iterator<Item = &'static str> {
    let others = [
        "misere kayles 5 + turtles HTH + cram 2x3",
        "Misère [1, 3; 5]",
        "subtraction(2,5-1000000) 9223372036854775807",
        "take-and-break(C.8[16]) 9",
        "fibonacci 17 limit 6",
        "misere octal(4.7) 3 4",
        "cram ..X./....",
        "chomp 5 5 3",
        "node-kayles [(0, 1), (1, 2)]",
        "tartan(turning(1-3),mock-turtles) HT/TH",
    ];
    rulesets().map(|ruleset| ruleset.example).chain(others)
}

fn seeds() -> Vec<Vec<u8>> {
    examples().chain(PRESETS.iter().map(|preset| preset.0)).map(Vec::from).collect()
}

pub fn words() -> Vec<String> {
    let others = "misere |last-wins | + | limit |[]|-|>|/|x|(|)|0.|é|\u{a0}|\u{feff}|63|64|65|10000|65536|\
                  16777216|4294967295|4294967296|4611686018427387904|9223372036854775807|18446744073709551615";
    rulesets().map(|ruleset| ruleset.name).chain(others.split('|')).map(String::from).collect()
}

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    match in_little_memory(|| text.parse::<Rules>()) {
        Ok(rules) => assert_eq!(rules.to_string().parse(), Ok(rules)),
        Err(error) => assert_is_a_sentence(&error.to_string()),
    }
    let position = match in_little_memory(|| Position::read_within(&text, CELLS)) {
        Ok(position) => position,
        Err(rejection) => {
            if let Reason::Unreadable { column }
            | Reason::UnknownRuleset { column }
            | Reason::TooLarge { column } = rejection.reason
            {
                assert!((1..=text.chars().count() + 1).contains(&column), "{rejection:?}");
            }
            assert_is_a_sentence(&rejection.to_string());
            assert!(matches!(rejection.into(), Error::InvalidPosition(_)));
            return false;
        }
    };
    assert_reads_back(&position);
    check_answers(&position);
    // One more question for each input keeps it quick.
    match input.iter().map(|&byte| usize::from(byte)).sum::<usize>() % 8 {
        0 => drop(within_budget(|budget| position.explain(budget))),
        1 => drop(within_budget(|budget| position.hint(budget))),
        2 => drop(within_budget(|budget| position.genus(budget))),
        3 => drop(within_budget(|budget| position.check_playable(budget))),
        4 => assert!(
            in_little_memory(|| Scene::of_position(&position, Detail::Picture).to_svg()).len() < 1 << 22
        ),
        5 => assert!(
            in_little_memory(|| Scene::of_position(&position, Detail::Terminal).to_text()).len() < 1 << 20
        ),
        _ => {}
    }
    true
}

/// Games are stored as notation and sent as messages, so a position must survive both.
pub fn assert_reads_back(position: &Position) {
    assert_eq!(Position::read(&position.to_string()).as_ref(), Ok(position));
    assert_eq!(&read_position("", Some(&write_position(position)), usize::MAX).unwrap(), position);
}

fn check_answers(position: &Position) {
    let Some(analysis) = within_budget(|budget| position.analyse(3, budget)) else { return };
    let is_win = analysis.outcome == Outcome::Win;
    assert_eq!(analysis.best_move.is_none(), position.is_over());
    assert!(analysis.grundy.is_none_or(|value| (value > 0) == is_win), "{analysis:?}");
    if let Some(best) = &analysis.best_move {
        let after = position.play(best).unwrap();
        assert_ne!(within_budget(|budget| after.outcome(budget)), Some(analysis.outcome), "after {best}");
    }
    if position.is_over() {
        return assert_eq!(is_win, position.ending() == Ending::Misere);
    }
    if position.move_count().is_none_or(|count| count > FEW_MOVES) {
        return;
    }
    let mut values = Vec::new();
    for mv in position.legal_moves() {
        let after = position.play(&mv).unwrap();
        let Some(option) = within_budget(|budget| after.analyse(0, budget)) else { return };
        let (wins, is_listed) = (option.outcome == Outcome::Loss, analysis.winning_moves.contains(&mv));
        assert!(wins == is_listed || (wins && analysis.more_moves), "{mv}: {analysis:?}");
        values.push(option.grundy);
    }
    if analysis.grundy.is_some() && !values.contains(&None) {
        assert_eq!(analysis.grundy, (0..).find(|&value| !values.contains(&Some(value))));
    }
}
