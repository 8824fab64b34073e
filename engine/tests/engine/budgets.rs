//! The engine never guesses: it answers, or names the budget.

use std::ops::ControlFlow;

use nimatron::{Bot, Budget, Error, Game, Resource, Seat};

use crate::brute_force::small_positions;
use crate::position;

#[test]
fn a_position_beyond_the_budget_names_what_ran_out() {
    let hard = position("misere kayles 40");
    let work = hard.outcome(&Budget::default().with_work(1000)).unwrap_err();
    assert_eq!(work, Error::BudgetExceeded { resource: Resource::Work, limit: 1000 });
    assert!(work.to_string().contains("work budget of 1000 steps"));
    let memory = hard.outcome(&Budget::default().with_memory(10_000)).unwrap_err();
    assert_eq!(memory, Error::BudgetExceeded { resource: Resource::Memory, limit: 10_000 });
}

#[test]
fn huge_searches_are_refused() {
    let huge = [
        "misere kayles 1000000000000000000 + squares 1",
        "wythoff 9000000000 7 + nim 1",
        "misere ruler H + nim 99999999999",
    ];
    for notation in huge {
        let refusal = position(notation).analyse(1, &Budget::default());
        assert!(matches!(refusal, Err(Error::BudgetExceeded { .. })), "{notation}");
    }
}

#[test]
fn formulas_need_no_budget() {
    let none = Budget::default().with_work(0).with_memory(0);
    for notation in ["misere nim 3 5 7", "moore(2) 3 5 7", "wythoff 7 10", "lasker 7 + ruler HTH"] {
        assert!(position(notation).explain(&none).unwrap().analysis.best_move.is_some(), "{notation}");
    }
}

#[test]
fn a_monitor_cancels_a_search() {
    let budget = Budget::default().with_monitor(|_| ControlFlow::Break(()));
    assert_eq!(position("misere kayles 60 + squares 1").outcome(&budget), Err(Error::Cancelled));
}

#[test]
fn an_instant_position_spends_nothing() {
    let none = Budget::default().with_work(0).with_memory(0);
    let instant: Vec<_> = small_positions().into_iter().filter(|position| position.is_instant()).collect();
    assert!(instant.len() > 500);
    for position in instant {
        assert_eq!(position.analyse(100, &none), position.analyse(100, &Budget::default()), "{position}");
    }
}

#[test]
fn a_game_that_passes_the_check_can_be_finished_on_that_budget() {
    let games = [
        "misere kayles 14 1 1",
        "misere dawsons-kayles 20 19 18 17 16 + nim 2",
        "misere grundy 17 + nim 3",
        "wythoff 9 12 + moore(2) 3 3 2",
        "misere staircase 2 3 2 + ruler THTH",
        "officers 3000 + fibonacci 12",
    ];
    let tightest =
        |fits: &dyn Fn(u64) -> bool| (0..400).map(|n| 1.1f64.powi(n) as u64).find(|&n| fits(n)).unwrap();
    for start in games.map(position) {
        let work = tightest(&|work| start.check_playable(&Budget::default().with_work(work)).is_ok());
        let memory = tightest(&|memory| start.check_playable(&Budget::default().with_memory(memory)).is_ok());
        let budget = Budget::default().with_work(work).with_memory(memory);
        for seed in 0..10 {
            let mut game = Game::new(start.clone(), Seat::Zero);
            while let Some(mv) =
                Bot::Easy.choose(game.position(), seed, game.moves().len() as u64, &budget).unwrap()
            {
                game.play(&mv).unwrap();
            }
            assert!(game.winner().is_some());
        }
    }
}

#[test]
fn the_check_refuses_a_game_whose_first_move_is_easy_and_whose_later_moves_are_not() {
    let start = position("wythoff 165580140 267914295 + nim 5");
    assert!(start.best_move(&Budget::default()).is_ok());
    let refusal = start.check_playable(&Budget::default().with_work(500));
    assert_eq!(refusal, Err(Error::BudgetExceeded { resource: Resource::Work, limit: 500 }));
}

#[test]
fn an_endless_game_between_bots_stops_at_the_budget() {
    let mut game = Game::new(position("nim 1000000000000 1000000000000"), Seat::Zero);
    let stopped = game.play_bots([Some(Bot::Perfect); 2], 0, &Budget::default().with_work(100_000));
    assert!(matches!(stopped, Err(Error::BudgetExceeded { resource: Resource::Work, .. })));
}

#[test]
fn what_release_0_1_solved_on_a_budget_is_still_solved() {
    let budget = Budget::default().with_work(1_000_000);
    let mut game = Game::new(position(&format!("misere turtles {}", "HT".repeat(1500))), Seat::Zero);
    assert_eq!(game.play_bots([Some(Bot::Perfect); 2], 1, &budget), Ok(()));
    assert!(
        position("misere grundy 13 + subtraction(1,2) 100 100").outcome(&budget.with_work(2_090_000)).is_ok()
    );
}

#[test]
fn a_call_that_is_cancelled_after_its_first_method_was_refused_ends_as_cancelled() {
    let sum = position("wythoff 9000000000 7 + octal(0.6001) 1000000");
    let impatient = Budget::default().with_monitor(|_| ControlFlow::Break(()));
    assert_eq!(sum.analyse(1, &impatient), Err(Error::Cancelled));
}
