//! What is wrong with a value, in words that let a model put it right.

use jsonschema::{
    ValidationError, Validator, error::ValidationErrorKind as Kind, paths::LocationSegment,
};
use serde_json::Value;

/// More would bury the first, which is often the cause of the rest.
const MAX_MISTAKES: usize = 5;
const MAX_CHOICES: usize = 30;
/// All of a value's mistakes are found at once, so in one that is larger only the first is looked for.
const MAX_SEARCHED_VALUES: usize = 2000;

pub(super) fn mistakes(schema: &Validator, value: &Value) -> Option<String> {
    if schema.is_valid(value) {
        return None;
    }
    let errors: Vec<_> = match size(value) > MAX_SEARCHED_VALUES {
        true => schema.validate(value).err().into_iter().collect(),
        false => schema.iter_errors(value).collect(),
    };
    Some(errors.iter().flat_map(explain).take(MAX_MISTAKES).collect::<Vec<_>>().join("; "))
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(fields) => fields.values().map(size).sum(),
        _ => 0,
    }
}

/// The value itself is never quoted, since it may be megabytes long, and must not reach the log.
fn explain(error: &ValidationError) -> Vec<String> {
    let words = match error.kind() {
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            return explain_variants(error, context);
        }
        Kind::Enum { .. } | Kind::Constant { .. } => one_of(&choices(error)),
        Kind::Format { format } => {
            let example = match format.as_str() {
                "date" => ", such as 2026-01-31",
                "date-time" => ", such as 2026-01-31T09:30:00Z",
                "time" => ", such as 09:30:00Z",
                _ => "",
            };
            format!("must have the format \"{format}\"{example}")
        }
        _ => error.masked().to_string(),
    };
    vec![at(error, &words)]
}

/// Finds the variant that was meant: the nearest of those whose type and tag are right.
fn explain_variants(error: &ValidationError, variants: &[Vec<ValidationError>]) -> Vec<String> {
    let depth = |error: &ValidationError| error.instance_path().iter().count();
    let is_wrong_type =
        |it: &ValidationError| matches!(it.kind(), Kind::Type { .. }) && depth(it) == depth(error);
    let is_wrong_tag = |it: &ValidationError| match it.kind() {
        Kind::Constant { .. } => depth(it) <= depth(error) + 1,
        Kind::Enum { .. } => depth(it) == depth(error),
        _ => false,
    };
    let of_right_type: Vec<_> =
        variants.iter().filter(|it| !it.iter().any(is_wrong_type)).collect();
    let possible = || of_right_type.iter().filter(|it| !it.iter().any(is_wrong_tag));
    let fewest = possible().map(|errors| errors.len()).min();
    let nearest: Vec<_> = possible().filter(|errors| Some(errors.len()) == fewest).collect();
    let tags: Vec<_> =
        of_right_type.iter().copied().flatten().filter(|it| is_wrong_tag(it)).collect();

    let words = |errors: &Vec<ValidationError>| -> Vec<String> {
        errors.iter().take(MAX_MISTAKES).flat_map(explain).collect()
    };
    let alternatives = |variants: Vec<&Vec<ValidationError>>| {
        let mut each: Vec<String> =
            variants.into_iter().map(|it| words(it).join(" and ")).collect();
        each.dedup();
        each.truncate(MAX_CHOICES);
        vec![each.join(", or ")]
    };
    match (&nearest[..], tags.first()) {
        ([only], _) => words(only),
        ([], Some(tag)) => {
            vec![at(tag, &one_of(&tags.iter().flat_map(|it| choices(it)).collect::<Vec<_>>()))]
        }
        ([], None) => alternatives(variants.iter().collect()),
        _ => alternatives(nearest.into_iter().copied().collect()),
    }
}

fn choices(error: &ValidationError) -> Vec<String> {
    match error.kind() {
        Kind::Constant { expected_value } => vec![expected_value.to_string()],
        Kind::Enum { options } => {
            options.as_array().into_iter().flatten().map(Value::to_string).collect()
        }
        _ => Vec::new(),
    }
}

fn one_of(choices: &[String]) -> String {
    let (named, rest) = choices.split_at(choices.len().min(MAX_CHOICES));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    format!("must be one of {}{more}", named.join(", "))
}

fn at(error: &ValidationError, words: &str) -> String {
    let path = error.instance_path().iter().map(|segment| match segment {
        LocationSegment::Property(key) => format!(".{key}"),
        LocationSegment::Index(index) => format!("[{index}]"),
    });
    match path.collect::<String>().strip_prefix('.') {
        Some(path) => format!("`{path}`: {words}"),
        None => words.into(),
    }
}
