use nimatron::{Bot, Budget, Forfeit, Game, GameRecord, Seat, rulesets};

use crate::position;

const RECORD: &str =
    "start: nim 2 1\nseat 0: Zoë\nfirst: seat 1\n1. take 1 from A\nresult: seat 1 wins on time\n";

#[test]
fn every_game_is_read_back_as_it_was_written() {
    let sums = ["misere kayles 5 + turtles HTH + cram 2x3", "nim 0"];
    for (notation, seed) in rulesets().map(|ruleset| ruleset.example).chain(sums).zip(0..) {
        let mut game = Game::new(position(notation), Seat::by_coin_flip(seed));
        game.play_bots([Some(Bot::Random); 2], seed, &Budget::default()).unwrap();
        for plies in [game.moves().len(), 1, 0] {
            game.rewind(plies);
            let record = GameRecord::new(game.clone(), ["# a: b", "x\nresult: seat 0 wins"]).unwrap();
            let resigned = record.clone().with_forfeit(Seat::One, Forfeit::Resignation);
            assert_eq!(resigned.is_ok(), game.winner().is_none());
            for record in resigned.into_iter().chain([record]) {
                assert_eq!(record.to_string().parse(), Ok(record));
            }
        }
    }
}

#[test]
fn a_record_is_read_as_people_type_and_save_it() {
    for text in [
        RECORD.to_owned(),
        format!("\u{feff}{}", RECORD.replace('\n', "\r\n")),
        RECORD.replace('\n', "\r"),
        "# a note\n  Start : 2, 1\n\nFIRST: 1\nSeat  0:\tZoë \n1) a1\nResult: Seat 1 wins on time.".into(),
        RECORD.replace("1. take 1 from A", "A 1"),
        RECORD.replace("1. take 1 from A", "take A: 1"),
    ] {
        assert_eq!(text.parse::<GameRecord>().unwrap().to_string(), RECORD, "{text:?}");
    }
}

#[test]
fn a_wrong_record_is_refused_with_its_line() {
    for (old, new, saying) in [
        ("start: nim 2 1\n", "", "needs a line"),
        ("nim 2 1", "nim x", "line 1: "),
        ("seat 0:", "seet 0:", "line 2: a game record has no field \"seet 0\": did you mean \"seat 0\"?"),
        ("seat 0: Zoë", "start: nim 1", "line 2: \"start\" is given twice"),
        ("first: seat 1", "first: Zoë", "line 3: first is"),
        ("take 1", "take 3", "line 4: "),
        ("1. take", "2. take", "line 4: move 2 stands where move 1 should"),
        (" on time", "", "line 5: the moves do not reach the end"),
        ("1 wins", "0 wins", "line 5: only the seat to move"),
        ("on time", "by luck", "is not a result"),
        ("result: seat 1 wins on time", "A 1\nB 1\nresult: seat 0 wins", "line 7: by the moves, seat 1 wins"),
    ] {
        let error = RECORD.replace(old, new).parse::<GameRecord>().unwrap_err().to_string();
        assert!(error.contains(saying), "{error}");
    }
}
