//! Numbers that JSON does not carry as they are.

use ciborium::Value as Exact;
use serde::Serialize;
use serde_json::Value;

/// JSON Schema counts `6.0` as an integer, some clients send it so, and serde does not take it.
pub(crate) fn whole_floats_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(whole_floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(whole_floats_to_integers),
        Value::Number(number) if number.is_f64() => {
            let is_exact = |it: &f64| it.fract() == 0.0 && it.abs() < 2_f64.powi(53);
            if let Some(whole) = number.as_f64().filter(is_exact) {
                *number = (whole as i64).into();
            }
        }
        _ => {}
    }
}

/// Names an integer that JavaScript, and so most hosts, would round.
pub(crate) fn inexact_integer(value: &Value) -> Option<String> {
    const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;
    let is_inexact = |it: &Value| {
        it.as_number()
            .and_then(|it| it.as_i128())
            .is_some_and(|it| it.unsigned_abs() > MAX_SAFE_INTEGER)
    };
    let path = find(value, &is_inexact)?;
    Some(named(&path, "is an integer past 2^53, which JSON does not carry exactly"))
}

/// Names a NaN or an infinity in `value`, which its `json` has as null.
pub(crate) fn non_finite(value: &impl Serialize, json: &Value) -> Option<String> {
    find(json, &Value::is_null)?;
    let path = find_non_finite(&Exact::serialized(value).ok()?)?;
    Some(named(&path, "is NaN or infinite, which JSON cannot carry"))
}

fn find(value: &Value, is_it: &impl Fn(&Value) -> bool) -> Option<String> {
    match value {
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some(format!("[{index}]{}", find(item, is_it)?))),
        Value::Object(fields) => {
            fields.iter().find_map(|(key, item)| Some(format!(".{key}{}", find(item, is_it)?)))
        }
        _ => is_it(value).then(String::new),
    }
}

fn find_non_finite(value: &Exact) -> Option<String> {
    match value {
        Exact::Float(number) => (!number.is_finite()).then(String::new),
        Exact::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some(format!("[{index}]{}", find_non_finite(item)?))),
        Exact::Map(fields) => fields.iter().find_map(|(key, item)| {
            let rest = find_non_finite(item)?;
            Some(format!(".{}{rest}", key.as_text().unwrap_or("?")))
        }),
        _ => None,
    }
}

fn named(path: &str, fault: &str) -> String {
    format!("`{}` {fault}", path.trim_start_matches('.'))
}
