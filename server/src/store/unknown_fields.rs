//! During a deploy, an old instance rewrites objects to which a new one has added optional fields.

use std::collections::HashMap;

use serde_json::Value;

use super::Stored;

/// `new`, with the fields of `stored` that `T` does not know. Gives nothing if there are none.
pub(super) fn carried_over<T: Stored>(stored: &str, new: &str) -> Option<String> {
    let as_known = |json: &str| serde_json::to_string(&serde_json::from_str::<T>(json).ok()?).ok();
    let known = as_known(stored).filter(|known| known != stored)?;
    let [stored, known, mut merged] =
        [stored, &known, new].map(|it| serde_json::from_str(it).unwrap_or(Value::Null));
    let wanted = merged.clone();
    let mut items = HashMap::new();
    collect_items(&stored, &known, &mut items);
    carry(&stored, &known, &mut merged, &items);
    // A field that `T` reads under another name would come back to life.
    let merged = merged.to_string();
    let read_back = serde_json::from_str(&as_known(&merged)?).ok()?;
    (unordered(read_back) == unordered(wanted)).then_some(merged)
}

/// A set is written in another order each time.
fn unordered(value: Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<_> = items.into_iter().map(unordered).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(mut fields) => {
            fields.sort_keys();
            fields.into_iter().map(|(name, field)| (name, unordered(field))).collect()
        }
        other => other,
    }
}

/// Each array item that has unknown fields, by its known part. It may move to any other array.
fn collect_items<'a>(
    stored: &'a Value,
    known: &'a Value,
    items: &mut HashMap<&'a Value, &'a Value>,
) {
    match (stored, known) {
        (Value::Object(stored), Value::Object(known)) => {
            let both = known.iter().filter_map(|(name, field)| Some((stored.get(name)?, field)));
            both.for_each(|(stored, known)| collect_items(stored, known, items));
        }
        (Value::Array(stored), Value::Array(known)) if stored.len() == known.len() => {
            for (stored, known) in
                stored.iter().zip(known).filter(|(stored, known)| stored != known)
            {
                items.insert(known, stored);
                collect_items(stored, known, items);
            }
        }
        _ => {}
    }
}

fn carry(stored: &Value, known: &Value, new: &mut Value, items: &HashMap<&Value, &Value>) {
    match (stored, known, new) {
        (_, _, new) if new == known => new.clone_from(stored),
        (Value::Object(stored), Value::Object(known), Value::Object(new)) => {
            for (name, field) in stored {
                match (known.get(name), new.get_mut(name)) {
                    (Some(known), Some(new)) => carry(field, known, new, items),
                    (None, None) => _ = new.insert(name.clone(), field.clone()),
                    _ => {}
                }
            }
        }
        (Value::Array(stored), Value::Array(known), Value::Array(new))
            if stored.len() == known.len() =>
        {
            let by_id: HashMap<_, _> = known
                .iter()
                .enumerate()
                .filter_map(|(index, item)| Some((item.get("id")?, index)))
                .collect();
            let is_as_long = new.len() == known.len();
            for (index, item) in new.iter_mut().enumerate() {
                // An item that has changed is known by its id or, if it has none, by its place.
                let before = match item.get("id") {
                    Some(id) => by_id.get(id).copied(),
                    None => is_as_long.then_some(index),
                };
                match (before, items.get(item)) {
                    (Some(before), unchanged) if unchanged.is_none() || known[before] == *item => {
                        carry(&stored[before], &known[before], item, items);
                    }
                    (_, Some(unchanged)) => item.clone_from(unchanged),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
