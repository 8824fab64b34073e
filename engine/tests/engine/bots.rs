use nimatron::{Bot, Budget, Error, MatchResult, Move, Player, Position, play_match};

use crate::{is_win, position};

fn play(start: &str, bots: [Bot; 2], games: u64, seed: u64) -> MatchResult {
    play_match(&position(start), bots.map(Player::<Error>::Bot), games, seed, &Budget::default()).unwrap()
}

#[test]
fn each_bot_beats_the_next() {
    for start in ["classic", "twenty-one", "kayles 9 + turtles HTHH"] {
        for pair in [Bot::Perfect, Bot::Hard, Bot::Medium, Bot::Easy, Bot::Random].windows(2) {
            let wins = play(start, [pair[0], pair[1]], 2000, 1).wins;
            assert!(wins[0] > wins[1] + 100, "{pair:?} in {start}: {wins:?}");
        }
    }
}

#[test]
fn bots_err_at_their_stated_rates() {
    let won = position("nim 3 5 7");
    for (bot, rate) in Bot::ALL.iter().filter_map(|bot| Some((bot, bot.error_rate()?))) {
        let choose = |ply| bot.choose(&won, 9, ply, &Budget::default()).unwrap().unwrap();
        let blunders = (0..10_000).filter(|&ply| is_win(&won.play(&choose(ply)).unwrap())).count();
        assert!((blunders as f64 / 10_000.0 - rate).abs() <= rate / 10.0, "{bot}: {blunders}");
    }
}

#[test]
fn greedy_takes_all_it_can_from_the_largest_heap() {
    let greedy =
        |notation| Bot::Greedy.choose(&position(notation), 0, 0, &Budget::default()).unwrap().unwrap();
    assert_eq!(greedy("nim 3 7 7"), Move::take(1, 7));
    assert_eq!(greedy("subtraction(2,5) 4 9"), Move::take(1, 5));
    assert_eq!(greedy("nim 3 + kayles 9"), Move::take(0, 2).in_component(1));
    assert_eq!(greedy("turtles HHT"), Move::flip([1]));
}

#[test]
fn a_match_repeats_for_its_seed_and_alternates_the_starter() {
    let result = play("classic", [Bot::Random; 2], 101, 5);
    assert_eq!(result, play("classic", [Bot::Random; 2], 101, 5));
    assert_ne!(result, play("classic", [Bot::Random; 2], 101, 6));
    assert_eq!((result.starts, result.games()), ([51, 50], 101));
    assert_eq!(play("standard", [Bot::Perfect; 2], 10, 0).wins_starting, [5, 5]);
}

#[test]
fn an_illegal_move_by_a_function_ends_the_match() {
    let mut cheat = |_: &Position| Ok::<_, Error>(Move::take(0, 9));
    let players = [Player::Function(&mut cheat), Player::Bot(Bot::Random)];
    let result = play_match(&position("standard"), players, 1, 0, &Budget::default());
    assert!(matches!(result, Err(Error::IllegalMove(_))));
}

#[test]
fn a_mistyped_bot_suggests_the_nearest() {
    assert_eq!(" Perfect".parse(), Ok(Bot::Perfect));
    assert!("prefect".parse::<Bot>().unwrap_err().to_string().contains("did you mean \"perfect\""));
}
