//! Mutations that keep a document well-formed. Most changes of bytes end at the syntax check.

use highstate_k8s_native::yaml;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// Some value in `value`, or `value` itself.
    fn node<'a>(&mut self, value: &'a mut Value) -> &'a mut Value {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len())).unwrap_or(0);
        if count == 0 || self.below(5) == 0 {
            return value;
        }
        let index = self.below(count);
        match value {
            Value::Array(items) => self.node(&mut items[index]),
            Value::Object(members) => self.node(members.values_mut().nth(index).unwrap()),
            scalar => scalar,
        }
    }
}

/// A libFuzzer mutator that half of the time changes one node of the document, with a word of `dictionary`.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32, dictionary: &str) -> usize {
    let mut random = Random(seed.into());
    let text = str::from_utf8(&data[..size]).ok().filter(|_| random.below(2) == 0);
    if let Some(mut document) = text.and_then(|text| yaml::read(text).ok()) {
        change(&mut document, &mut random, dictionary);
        let text = document.to_string();
        if text.len() <= max_size {
            data[..text.len()].copy_from_slice(text.as_bytes());
            return text.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

fn change(document: &mut Value, random: &mut Random, dictionary: &str) {
    let words: Vec<_> = dictionary.lines().collect();
    let word = words[random.below(words.len())].trim_matches('"');
    let value = match random.below(4) {
        0 => word.parse().unwrap_or_else(|_| word.into()),
        1 => [json!(null), json!([]), json!({}), json!(true), json!("")][random.below(5)].clone(),
        _ => random.node(document).clone(),
    };
    match (random.node(document), random.below(4)) {
        (Value::Array(items), 0) => drop(items.pop()),
        (Value::Array(items), 1 | 2) => items.push(value),
        (Value::Object(members), 1) => drop(members.insert(word.to_owned(), value)),
        (Value::Object(members), choice @ (0 | 2)) if !members.is_empty() => {
            let key = members.keys().nth(random.below(members.len())).unwrap().clone();
            let removed = members.shift_remove(&key);
            members.extend(removed.filter(|_| choice == 2).map(|removed| (word.to_owned(), removed)));
        }
        (node, _) => *node = value,
    }
}
