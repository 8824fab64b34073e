//! Who played what, in the words that every view of a game uses. A seat without a bot is a person's.

use crate::{Bot, Game};

/// What the seats are called when there is no one person to call "You".
pub const NUMBERED_PLAYERS: [&str; 2] = ["Player 1", "Player 2"];

/// Whether `seat` is the one person in a game against a bot.
fn is_you(bots: [Option<Bot>; 2], seat: usize) -> bool {
    bots[seat].is_none() && bots[1 - seat].is_some()
}

/// What to call the two seats.
pub fn player_names(bots: [Option<Bot>; 2]) -> [String; 2] {
    [0, 1].map(|seat| match bots[seat] {
        _ if is_you(bots, seat) => "You".into(),
        Some(bot) if is_you(bots, 1 - seat) => format!("The {bot} bot"),
        _ => NUMBERED_PLAYERS[seat].into(),
    })
}

/// Who is to move, or who has won.
pub fn status(game: &Game, bots: [Option<Bot>; 2]) -> String {
    let winner = game.winner();
    let seat = winner.unwrap_or(game.turn()).index();
    match (winner, is_you(bots, seat)) {
        (Some(_), true) => "You win!".into(),
        (Some(_), false) => format!("{} wins.", player_names(bots)[seat]),
        (None, true) => "Your move.".into(),
        (None, false) => format!("{} to move.", player_names(bots)[seat]),
    }
}

/// A line for each move from the ply `since` on, saying who played what. `names` are by seat.
pub fn named_history(game: &Game, names: &[String; 2], since: usize) -> Vec<String> {
    let (mut position, mut lines) = (game.start().clone(), Vec::new());
    for (ply, mv) in game.moves().iter().enumerate() {
        if ply >= since {
            lines.push(format!("{}: {}", names[game.first().after(ply).index()], position.describe(mv)));
        }
        position.apply(mv);
    }
    lines
}
