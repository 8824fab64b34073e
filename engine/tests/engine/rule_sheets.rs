//! Claims in popular rule sheets that are false.

use nimatron::{Move, Outcome};

use crate::{analyse, is_win, position};

#[test]
fn the_second_player_wins_1_3_5_7_under_either_ending() {
    assert!(!is_win(&position("nim 1 3 5 7")) && !is_win(&position("classic")));
}

#[test]
fn taking_7_down_to_4_leaves_nim_sum_3() {
    assert_eq!(analyse("nim 1 3 5 4").grundy, Some(3));
}

#[test]
fn in_the_21_game_the_lost_heaps_are_one_above_a_multiple_of_four() {
    let lost = (0..=21).filter(|n| !is_win(&position(&format!("misere subtraction(1,2,3) {n}"))));
    assert_eq!(lost.collect::<Vec<_>>(), [1, 5, 9, 13, 17, 21]);
}

#[test]
fn misere_strategy_changes_a_move_before_all_heaps_are_1() {
    assert_eq!(analyse("nim 2 1").winning_moves, [Move::take(0, 1)]);
    assert_eq!(analyse("misere nim 2 1").winning_moves, [Move::take(0, 2)]);
}

#[test]
fn misere_turning_turtles_is_not_misere_nim() {
    assert_eq!(analyse("misere turtles THH").outcome, Outcome::Loss);
    assert_eq!(analyse("misere nim 2 3").outcome, Outcome::Win);
}

#[test]
fn grundy_values_do_not_decide_misere_kayles() {
    assert_eq!(analyse("kayles 1").grundy, analyse("kayles 8").grundy);
    assert!(!is_win(&position("misere kayles 1")) && is_win(&position("misere kayles 8")));
}
