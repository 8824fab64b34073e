//! Whatever a caller sends becomes a value that survives a round trip, or a short, typed error.

use nimatron::Position;
use nimatron_proto::v1::{self as pb, rules::Ruleset};
use nimatron_server::{
    convert::{read_move, read_position, write_move, write_position, write_rules},
    error::Error,
};
use proptest::{collection::vec, option, prelude::*, sample::select, test_runner::RngSeed};
use prost::Message;

const MAX_HEAPS: usize = 12;

fn examples() -> Vec<Position> {
    nimatron::rulesets().map(|ruleset| ruleset.example.parse().unwrap()).collect()
}

fn number() -> impl Strategy<Value = i64> + Clone {
    prop_oneof![12 => 0..9i64, 1 => select(vec![-1, i64::MIN, i64::MAX]), 1 => any::<i64>()]
}

fn index() -> impl Strategy<Value = i32> {
    prop_oneof![6 => Just(0), 4 => 0..4, 1 => select(vec![-1, i32::MIN, i32::MAX])]
}

fn rules() -> impl Strategy<Value = Option<Ruleset>> {
    let known = examples()
        .iter()
        .map(|example| write_rules(example.components()[0].rules()).ruleset)
        .collect::<Vec<_>>();
    prop_oneof![
        12 => select(known),
        2 => vec(number(), 0..4).prop_map(|amounts| Some(Ruleset::Subtraction(pb::Subtraction { amounts }))),
        2 => number().prop_map(|k| Some(Ruleset::Moore(pb::Moore { k }))),
        2 => r"[04]?\.[0-8]{0,4}|\PC{0,6}".prop_map(|code| Some(Ruleset::Octal(pb::Octal { code }))),
        2 => r"nim|moore\([0-3]\)|\PC{0,6}".prop_map(|text| Some(Ruleset::Notation(text))),
        1 => Just(None),
    ]
}

fn position() -> impl Strategy<Value = pb::Position> {
    let coins = prop_oneof![6 => Just(String::new()), 2 => "[HT]{1,6}", 1 => r"\PC{1,3}"];
    let component = (rules(), vec(number(), 0..4), coins, option::weighted(0.1, number())).prop_map(
        |(ruleset, heaps, coins, limit)| pb::Component {
            rules: Some(pb::Rules { ruleset }),
            heaps,
            coins,
            limit,
            ..pb::Component::default()
        },
    );
    (0..4, vec(component, 0..3)).prop_map(|(ending, components)| pb::Position { ending, components })
}

fn any_move() -> impl Strategy<Value = pb::Move> {
    let into = prop_oneof![3 => Just(Vec::new()), 1 => vec(number(), 1..4)];
    let take = (index(), number(), into).prop_map(|(heap, count, into)| pb::Take { heap, count, into });
    let flips = prop_oneof![2 => Just(Vec::new()), 1 => vec(index(), 1..4)];
    (index(), vec(take, 0..3), flips).prop_map(|(component, takes, flips)| pb::Move {
        component,
        takes,
        flips,
        ..pb::Move::default()
    })
}

fn assert_is_the_callers_fault(error: &Error) {
    let code = error.reason.code();
    assert!(matches!(code, tonic::Code::InvalidArgument | tonic::Code::ResourceExhausted), "{error:?}");
    assert!((1..500).contains(&error.message.len()), "{error:?}");
}

/// Games are stored as notation and sent as messages, so both must read back as the same position.
fn assert_round_trips(position: &Position) {
    let typed = read_position("", Some(&write_position(position)), usize::MAX).unwrap();
    let written = read_position(&position.to_string(), None, usize::MAX).unwrap();
    assert_eq!((&typed, &written), (position, position));
}

fn check(typed: &pb::Position, mv: &pb::Move) {
    let position = match read_position("", Some(typed), MAX_HEAPS) {
        Ok(position) => position,
        Err(error) => return assert_is_the_callers_fault(&error),
    };
    assert_round_trips(&position);
    for (sent, read) in typed.components.iter().zip(write_position(&position).components) {
        assert_eq!((&sent.heaps, sent.coins.to_uppercase()), (&read.heaps, read.coins));
    }
    for legal in position.legal_moves().take(5) {
        assert_eq!(read_move(&write_move(&legal)).unwrap(), legal);
        assert_round_trips(&position.play(&legal).unwrap());
    }
    match read_move(mv).and_then(|mv| Ok(position.play(&mv)?)) {
        Ok(after) => assert_round_trips(&after),
        Err(error) => assert_is_the_callers_fault(&error),
    }
}

#[test]
fn every_ruleset_of_the_engine_is_sent_and_read_back() {
    for example in examples() {
        assert_round_trips(&example);
        assert_ne!(
            write_position(&example).components[0].board_kind(),
            pb::BoardKind::Unspecified,
            "{example}"
        );
        example.legal_moves().for_each(|mv| assert_eq!(read_move(&write_move(&mv)).unwrap(), mv));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_position_and_move_are_read_faithfully_or_refused(typed in position(), mv in any_move()) {
        check(&typed, &mv);
    }

    #[test]
    fn a_message_with_a_changed_byte_is_read_faithfully_or_refused(
        example in select(examples()),
        mv in any_move(),
        (place, byte) in any::<(usize, u8)>(),
    ) {
        let mut bytes = write_position(&example).encode_to_vec();
        let place = place % bytes.len();
        bytes[place] = byte;
        if let Ok(typed) = pb::Position::decode(bytes.as_slice()) {
            check(&typed, &mv);
        }
    }
}
