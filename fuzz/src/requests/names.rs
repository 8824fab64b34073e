//! Names such as `$game`, by which a script uses what its earlier replies gave, which no fuzzer could guess.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use nimatron::Position;
use nimatron_proto::v1 as pb;
use prost_reflect::{DynamicMessage, Value};

/// Each name, and the field of a request that takes it first.
pub const NAMES: [(&str, &str); 13] = [
    ("$game", "game_id"),
    ("$mover", "seat_token"),
    ("$mover", "token"),
    ("$owner", "owner_token"),
    ("$invitation", "invitation"),
    ("$fresh", "request_id"),
    ("$move", "move_text"),
    ("$page", "page_token"),
    ("$record", "record"),
    ("$waiter", ""),
    ("$spectator", ""),
    ("$rematch", ""),
    ("$again", ""),
];

pub struct Names {
    known: HashMap<&'static str, String>,
    seat_tokens: [String; 2],
}

impl Names {
    pub fn new() -> Self {
        Self { known: HashMap::new(), seat_tokens: Default::default() }
    }

    /// The message with each name replaced. `$fresh` is a new request id, and `$again` the last.
    pub fn filled(&mut self, message: &DynamicMessage) -> DynamicMessage {
        let mut filled = message.clone();
        filled.fields_mut().for_each(|(_, value)| self.fill(value));
        filled
    }

    fn fill(&mut self, value: &mut Value) {
        static IDS: AtomicU64 = AtomicU64::new(0);
        match value {
            Value::String(text) if text == "$fresh" => {
                *text = format!("{:016}", IDS.fetch_add(1, Relaxed));
                self.known.insert("$again", text.clone());
            }
            Value::String(text) => *text = self.known.get(text.as_str()).unwrap_or(text).clone(),
            Value::Message(message) => *message = self.filled(message),
            Value::List(values) => values.iter_mut().for_each(|value| self.fill(value)),
            _ => {}
        }
    }

    pub fn learn(&mut self, reply: &DynamicMessage) {
        for (field, value) in reply.fields() {
            let texts =
                value.as_list().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_str);
            let texts: Vec<String> = texts.map(String::from).collect();
            let name = match field.name() {
                "owner_token" => "$owner",
                "spectator_token" => "$spectator",
                "invitations" => "$invitation",
                "next_page_token" => "$page",
                "record" => "$record",
                "seat_tokens" => {
                    self.seat_tokens = texts.try_into().unwrap();
                    continue;
                }
                "seat_token" => {
                    let seat = reply.get_field_by_name("seat").unwrap().as_i32().unwrap();
                    self.seat_tokens[seat as usize] = texts.concat();
                    continue;
                }
                _ => continue,
            };
            self.known.extend(texts.into_iter().find(|text| !text.is_empty()).map(|text| (name, text)));
        }
        if reply.has_field_by_name("game") {
            let game = reply.get_field_by_name("game").unwrap();
            self.learn_game(game.as_message().unwrap().transcode_to().unwrap());
        }
    }

    fn learn_game(&mut self, game: pb::Game) {
        let position = Position::read(&game.notation).unwrap();
        let mv = position.legal_moves().take(3).last().map(|mv| position.describe(&mv));
        let person = usize::from(self.seat_tokens[0].is_empty());
        let mover = game.turn.map_or(person, |seat| seat as usize);
        self.known.extend([
            ("$game", game.id),
            ("$rematch", game.next_game_id),
            ("$move", mv.unwrap_or_default()),
            ("$mover", self.seat_tokens[mover].clone()),
            ("$waiter", self.seat_tokens[1 - mover].clone()),
        ]);
    }
}
