//! Values in the shape of a JSON Schema.

use serde_json::{Value, json};

/// Deep enough for real data, and an end to recursive types.
pub const MAX_DEPTH: usize = 6;

/// `schema` with a local `$ref` followed, and a choice between null and one type narrowed to that.
pub fn resolve<'a>(mut schema: &'a Value, root: &'a Value) -> &'a Value {
    for _ in 0..MAX_DEPTH {
        let target = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
        schema = match (target, &choices(schema)[..]) {
            (Some(inner), _) | (None, &[inner]) => inner,
            _ => break,
        };
    }
    schema
}

/// The schemas that one with no type of its own is made of, leaving out `null`.
fn choices(schema: &Value) -> Vec<&Value> {
    let lists = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array());
    lists.flatten().filter(|it| it["type"] != "null" && schema["type"].is_null()).collect()
}

/// All the values that a schema allows, if it lists them. An enum with documented variants does so in parts.
pub fn listed(schema: &Value, root: &Value) -> Option<Vec<Value>> {
    let own = |schema: &Value| match (kind(schema), schema.get("const")) {
        (_, Some(only)) => Some(vec![only.clone()]),
        ("boolean", _) => Some(vec![true.into(), false.into()]),
        _ => schema["enum"].as_array().cloned(),
    };
    let parts: Option<Vec<_>> =
        choices(schema).into_iter().map(|it| own(resolve(it, root))).collect();
    own(schema).or(parts.map(|parts| parts.concat())).filter(|values| !values.is_empty())
}

/// The schema's type, leaving out `null`.
pub fn kind(schema: &Value) -> &str {
    let several = schema["type"].as_array().into_iter().flatten().filter_map(Value::as_str);
    schema["type"]
        .as_str()
        .into_iter()
        .chain(several)
        .find(|kind| *kind != "null")
        .unwrap_or_default()
}

pub fn is_required(schema: &Value, field: &str) -> bool {
    schema["required"].as_array().is_some_and(|names| names.iter().any(|name| name == field))
}

/// A plausible value. Fields that need not be there are left out, unless they have a default.
pub fn example(schema: &Value, root: &Value) -> Value {
    example_within(schema, root, MAX_DEPTH)
}

fn example_within(schema: &Value, root: &Value, depth: usize) -> Value {
    let (given, schema) = (schema, resolve(schema, root));
    let stated = [&given["default"], &schema["const"], &schema["examples"][0], &schema["enum"][0]];
    let inner = |schema| example_within(schema, root, depth - 1);
    match (stated.into_iter().find(|it| !it.is_null()), kind(schema)) {
        (Some(stated), _) => stated.clone(),
        (_, "array") if depth == 0 => json!([]),
        _ if depth == 0 => Value::Null,
        (_, "object") => {
            let fields = schema["properties"].as_object().into_iter().flatten();
            let wanted = fields
                .filter(|(name, field)| is_required(schema, name) || !field["default"].is_null());
            Value::Object(wanted.map(|(name, field)| (name.clone(), inner(field))).collect())
        }
        (_, "array") => match schema["prefixItems"].as_array() {
            Some(parts) => parts.iter().map(inner).collect(),
            None => vec![
                inner(&schema["items"]);
                schema["minItems"].as_u64().unwrap_or(1).clamp(1, 4) as usize
            ]
            .into(),
        },
        (_, "integer" | "number") => {
            let bound = |key: &str| schema[key].as_f64();
            let least =
                bound("minimum").or(bound("exclusiveMinimum").map(|it| it + 1.0)).unwrap_or(1.0);
            (least.max(1.0).min(bound("maximum").unwrap_or(f64::MAX)) as i64).into()
        }
        (_, "boolean") => true.into(),
        (_, "string") => "Example".into(),
        _ => choices(schema).first().map_or(Value::Null, |first| inner(first)),
    }
}

/// `value` as a model might have written it so far, from the least to the whole.
pub fn drafts(value: &Value) -> Vec<Value> {
    const STEPS: usize = 12;
    let mut whole = usize::MAX;
    prefix(value, &mut whole);
    (1..=STEPS).map(|step| prefix(value, &mut ((usize::MAX - whole) * step / STEPS))).collect()
}

/// As much of `value` as `budget` pays for: one for each part and each character.
fn prefix(value: &Value, budget: &mut usize) -> Value {
    let mut part = |value| {
        (*budget > 0).then(|| {
            *budget -= 1;
            prefix(value, budget)
        })
    };
    match value {
        Value::Array(items) => items.iter().map_while(part).collect(),
        Value::Object(fields) => Value::Object(
            fields.iter().map_while(|(key, it)| Some((key.clone(), part(it)?))).collect(),
        ),
        Value::String(text) => {
            let written: String = text.chars().take(*budget).collect();
            *budget -= written.chars().count();
            written.into()
        }
        other => other.clone(),
    }
}
