use nimatron::{Budget, Explanation, Move};

use crate::position;

fn explain(notation: &str) -> Explanation {
    position(notation).explain(&Budget::default()).unwrap()
}

#[test]
fn nim_is_explained_by_its_binary_table() {
    let table = "        size | 4 2 1
A          3 | 0 1 1
B          5 | 1 0 1
C          4 | 1 0 0
nim-sum    2 | 0 1 0";
    let text = explain("nim 3 5 4").to_string();
    assert!(text.contains(table) && text.contains("column 2 is odd"), "{text}");
    assert!(text.contains("\"take 2 from A\" lowers the value of A from 3 to 1"), "{text}");
}

#[test]
fn moore_is_explained_by_column_sums() {
    let table = explain("moore(2) 15 3 8 18").table.unwrap();
    assert_eq!((table.column_sums, table.modulus, table.nim_sum), (vec![1, 2, 1, 3, 2], 3, None));
}

#[test]
fn the_misere_endgame_is_named_when_it_starts() {
    assert!(explain("misere nim 5 1").to_string().contains("misère endgame: only A"));
    assert!(!explain("misere nim 5 2").to_string().contains("misère endgame"));
}

#[test]
fn the_21_game_names_the_heaps_to_leave() {
    let text = explain("twenty-one").to_string();
    assert!(text.contains("17, 13, 9, 5 and 1"), "{text}");
}

#[test]
fn a_period_that_a_far_larger_amount_breaks_is_not_claimed() {
    assert!(explain("subtraction(1) 5000").to_string().contains("period 2"));
    assert!(!explain("subtraction(1,1000000) 5000").to_string().contains("period"));
}

#[test]
fn a_sum_shows_each_value_and_the_nim_position_that_it_equals() {
    let explanation = explain("kayles 12 + nim 3 4 + wythoff 3 4");
    assert_eq!(explanation.component_values, Some(vec![4, 7, 2]));
    assert_eq!(explanation.equivalent, Some(position("nim 4 7 2")));
}

#[test]
fn a_winning_move_may_raise_a_value() {
    let moves = explain("kayles 4 + nim 3").analysis.winning_moves;
    assert!(moves.contains(&Move::take(0, 1)), "kayles 4 is worth 1, and kayles 3 is worth 3: {moves:?}");
}

#[test]
fn a_long_table_keeps_the_row_of_the_best_move() {
    let table = explain(&format!("nim {} 64", "1 ".repeat(100))).table.unwrap();
    assert_eq!((table.rows.len(), table.omitted_rows, table.rows[31].size), (32, 69, Some(64)));
}

#[test]
fn a_blunder_is_shown_with_its_refutation_and_the_right_move() {
    let judgement = position("nim 1 2").judge(&Move::take(1, 2), &Budget::default()).unwrap();
    assert_eq!(
        judgement.to_string(),
        "\"take 2 from B\" throws away the win: the opponent answers \"take 1 from A\". \
         \"take 1 from B\" would have won."
    );
}
