//! Variables that are given twice. An apply refuses two of one name, and the kubelet expands a `$(NAME)` only
//! from the variables before it, so the one that stays must stand before those that referred to the other.

use std::collections::HashMap;

use serde_json::Value;

/// A value that refers to itself again and again would otherwise double each time.
const LONGEST_VALUE: usize = 1 << 20;

/// Of variables with one name the last. It moves only if another needs that, since a new order rolls the pods.
pub fn without_overridden(mut env: Vec<Value>) -> Vec<Value> {
    // The first and the last position of each name.
    let mut places = HashMap::<Value, (usize, usize)>::new();
    for index in 0..env.len() {
        let (_, last) = places.entry(env[index]["name"].clone()).or_insert((index, index));
        let former = std::mem::replace(last, index);
        if former != index
            && let Some(value) = building_on(&env[former], &env[index])
        {
            env[index]["value"] = value.into();
        }
    }
    if places.len() == env.len() {
        return env;
    }

    let needs = |index: usize| {
        let names = references(env[index]["value"].as_str().unwrap_or_default());
        let known = names.into_iter().rev().filter_map(|(_, name)| places.get(&Value::from(name)));
        known.filter(move |(first, _)| *first < index).map(|(_, last)| (*last, false))
    };
    // Each entry is a position, and whether what it needs has been placed.
    let staying = (0..env.len()).rev().filter(|index| places[&env[*index]["name"]].1 == *index);
    let mut waiting: Vec<_> = staying.map(|index| (index, false)).collect();
    let mut is_met = vec![false; env.len()];
    let mut order = Vec::new();
    while let Some((index, is_ready)) = waiting.pop() {
        if is_ready {
            order.push(index);
        } else if !std::mem::replace(&mut is_met[index], true) {
            waiting.push((index, true));
            waiting.extend(needs(index));
        }
    }
    order.into_iter().map(|index| env[index].take()).collect()
}

/// The value of `later`, with that of its `former` namesake wherever it refers to that.
fn building_on(former: &Value, later: &Value) -> Option<String> {
    let (name, former, later) =
        (later["name"].as_str()?, former["value"].as_str()?, later["value"].as_str()?);
    let (mut value, mut copied) = (String::new(), 0);
    for (start, _) in references(later).into_iter().filter(|(_, it)| *it == name) {
        value.extend([&later[copied..start], former]);
        copied = start + "$()".len() + name.len();
        if value.len() > LONGEST_VALUE {
            return None;
        }
    }
    Some(value + &later[copied..])
}

/// The offset and the name of each `$(NAME)`. `$$` is an escaped dollar sign.
fn references(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('$').map(|offset| from + offset) {
        let rest = &text[start + 1..];
        from = start + 1 + usize::from(rest.starts_with('$'));
        if let Some(rest) = rest.strip_prefix('(') {
            let Some((name, _)) = rest.split_once(')') else { break };
            found.push((start, name));
            from = start + "$()".len() + name.len();
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Takes and gives words of the form `NAME=value`.
    fn staying(given: &str) -> String {
        let pairs = given.split(' ').filter_map(|word| word.split_once('='));
        let env =
            without_overridden(pairs.map(|(name, value)| json!({ "name": name, "value": value })).collect());
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        env.iter().map(|it| text(&it["name"]) + "=" + &text(&it["value"])).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_override_stands_before_what_refers_to_it() {
        assert_eq!(staying("HOST=db URL=$(HOST)/shop HOST=replica"), "HOST=replica URL=$(HOST)/shop");
    }

    #[test]
    fn it_takes_along_what_it_refers_to_itself() {
        assert_eq!(staying("A=1 B=$(A) C=3 D=4 A=$(C)"), "C=3 A=$(C) B=$(A) D=4");
    }

    #[test]
    fn nothing_moves_without_need() {
        assert_eq!(staying("A=1 B=2 A=$(B)"), "B=2 A=$(B)");
        assert_eq!(staying("A=1 B=$$(A) C=$(A D=é$ A=2"), "B=$$(A) C=$(A D=é$ A=2");
        assert_eq!(staying("B=$(A) A=1 A=2"), "B=$(A) A=2");
    }

    #[test]
    fn an_override_may_build_on_the_value_that_it_replaces() {
        assert_eq!(staying("A=x A=$(A):y A=$$(A):$(A):z"), "A=$$(A):x:y:z");
    }

    #[test]
    fn a_circle_ends_and_a_value_stops_growing() {
        assert_eq!(staying("A=1 B=$(A) A=$(B)"), "A=$(B) B=$(A)");
        assert!(staying(&format!("A=x{}", " A=$(A)$(A)".repeat(100))).len() < 2 * LONGEST_VALUE);
    }
}
