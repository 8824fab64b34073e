//! An input is a game record. It reads back as it prints, or is refused with its line.

use nimatron::{
    Bot, Budget, Error, Forfeit, Game, GameRecord, Seat,
    scene::{Detail, Scene},
};

use crate::{
    Target, moves, notation,
    promises::{CELLS, assert_is_a_sentence, in_little_memory, within_budget},
};

pub const TARGET: Target = Target { name: "records", check, seeds, words, mutate: None };

fn seeds() -> Vec<Vec<u8>> {
    let seed = |(notation, seed): (&str, u64)| {
        let mut game = Game::new(notation.parse().unwrap(), Seat::by_coin_flip(seed));
        game.play_bots([Some(Bot::Greedy), None], seed, &Budget::default()).unwrap();
        while let Some(mv) = game.position().legal_moves().next().filter(|_| game.moves().len() < 6) {
            game.play(&mv).unwrap();
        }
        let (winner, forfeit) =
            (game.turn().other(), [Forfeit::Resignation, Forfeit::Timeout][seed as usize % 2]);
        let record = GameRecord::new(game, ["Zoë", "greedy"]).unwrap();
        record.clone().with_forfeit(winner, forfeit).unwrap_or(record).to_string().into()
    };
    notation::examples().zip(0..).map(seed).collect()
}

fn words() -> Vec<String> {
    let words =
        "start: |seat 0|seat 1: |first: |result: | wins| by resignation| on time|\r|\n#|1. |2) |\u{85}";
    words.split('|').map(String::from).chain(moves::words()).collect()
}

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let record = match in_little_memory(|| GameRecord::read_within(&text, CELLS)) {
        Ok(record) => record,
        Err(Error::InvalidPosition(why) | Error::IllegalMove(why) | Error::InvalidArgument(why)) => {
            assert_is_a_sentence(&why);
            let line = why.strip_prefix("line ").and_then(|rest| rest.split_once(':')?.0.parse().ok());
            match line {
                Some(line) => assert!((1..=text.split(['\n', '\r']).count()).contains(&line), "{why}"),
                None => assert!(why.contains("start:"), "{why}"),
            }
            return false;
        }
        Err(error) => panic!("{error:?}"),
    };
    assert_eq!(record.to_string().parse().as_ref(), Ok(&record));
    let game = record.game();
    let replayed = game.moves().iter().try_fold(game.start().clone(), |position, mv| position.play(mv));
    assert_eq!(replayed.as_ref(), Ok(game.position()));
    assert_eq!(record.winner().is_some(), game.position().is_over() != record.forfeit().is_some());
    in_little_memory(|| Scene::of_game(game, [None; 2], Detail::Terminal).to_text());
    if let Some(review) = within_budget(|budget| game.review(budget)) {
        assert!(review.blunders().all(|ply| ply < game.moves().len()));
    }
    true
}
