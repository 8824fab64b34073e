//! Changes a script a field or a call at a time. Changing bytes alone seldom leaves a message that can be read.

use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, ReflectMessage, Value};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use super::{
    names::NAMES,
    script::{self, Encoding, Manner, Request},
};
use crate::{MutateBytes, notation};

const EDGES: [i64; 12] =
    [-1, 64, 400, 10_001, 1 << 24, (1 << 31) - 1, 1 << 31, 1 << 32, 1 << 40, 1 << 62, i64::MAX, i64::MIN];

pub fn script(input: &[u8], encoding: Encoding, seed: u64, mutate_bytes: MutateBytes) -> Option<Vec<u8>> {
    let mut mutator = Mutator { rng: SmallRng::seed_from_u64(seed), mutate_bytes };
    let mut requests = script::read(input);
    let index = mutator.rng.random_range(0..requests.len().max(1));
    let chosen = requests.get_mut(index)?;
    match mutator.rng.random_range(0..16) {
        0 => return None,
        1 => chosen.manner = mutator.pick([Manner::WithKey, Manner::WithoutKey, Manner::Unframed]),
        2 => drop(requests.remove(index)),
        3 | 4 => {
            let call = mutator.pick(script::calls());
            let mut message = DynamicMessage::new(call.input());
            for (name, field) in NAMES.into_iter().filter(|_| mutator.rng.random_ratio(3, 4)) {
                let _ = message.try_set_field_by_name(field, Value::String(name.into()));
            }
            requests.insert(
                index + 1,
                Request { call, manner: Manner::WithKey, body: encoding.encode(&message)? },
            );
        }
        5..=7 => chosen.body = mutator.bytes(&chosen.body),
        _ => {
            let mut message = encoding.decode(chosen)?;
            mutator.message(&mut message);
            chosen.body = encoding.encode(&message)?;
        }
    }
    Some(script::write(requests))
}

struct Mutator {
    rng: SmallRng,
    mutate_bytes: MutateBytes,
}

impl Mutator {
    fn pick<T>(&mut self, among: impl IntoIterator<Item = T>) -> T {
        let mut all = Vec::from_iter(among);
        all.swap_remove(self.rng.random_range(0..all.len()))
    }

    fn bytes(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut buffer = [bytes, &[0; 32]].concat();
        let most = buffer.len();
        let size = (self.mutate_bytes)(&mut buffer, bytes.len(), most);
        buffer.truncate(size);
        buffer
    }

    /// The fields that are set are the likelier to change, so that changes reach deep into a message.
    fn message(&mut self, message: &mut DynamicMessage) {
        let mut fields: Vec<FieldDescriptor> = message.descriptor().fields().collect();
        fields.extend(message.fields().flat_map(|(field, _)| [field.clone(), field]));
        if fields.is_empty() {
            return;
        }
        let field = self.pick(fields);
        if message.has_field(&field) && self.rng.random_ratio(1, 6) {
            return message.clear_field(&field);
        }
        let mut value = message.get_field(&field).into_owned();
        self.value(&mut value, &field.kind());
        message.set_field(&field, value);
    }

    fn value(&mut self, value: &mut Value, kind: &Kind) {
        let number =
            if self.rng.random_ratio(1, 3) { self.pick(EDGES) } else { self.rng.random_range(0..10) };
        match value {
            Value::Bool(flag) => *flag = !*flag,
            Value::I32(value) | Value::EnumNumber(value) => *value = number as i32,
            Value::I64(value) => *value = number,
            Value::String(text) => {
                *text = match self.rng.random_range(0..6) {
                    0 => self.pick(NAMES).0.into(),
                    1 => self.pick(notation::examples()).into(),
                    2 => self.pick(notation::examples()).split(' ').next().unwrap_or_default().into(),
                    _ => String::from_utf8_lossy(&self.bytes(text.as_bytes())).into(),
                }
            }
            Value::Message(message) => self.message(message),
            Value::List(values) => {
                let index = self.rng.random_range(0..=values.len());
                if index == values.len() {
                    values.push(values.last().cloned().unwrap_or_else(|| Value::default_value(kind)));
                }
                self.value(&mut values[index], kind);
            }
            _ => {}
        }
    }
}
