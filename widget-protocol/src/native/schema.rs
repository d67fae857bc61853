//! JSON Schemas: the exact ones that a server checks with, and the plainer ones that every host takes.

use schemars::{
    JsonSchema, Schema,
    generate::SchemaSettings,
    transform::{RecursiveTransform, ReplaceBoolSchemas, Transform},
};
use serde_json::{Value, json};

use super::{JsonObject, object};
use crate::{Tool, wire::NEXT_STEP};

/// A tool's two schemas.
#[derive(Clone, Debug, PartialEq)]
pub struct Schemas {
    /// Of its arguments.
    pub input: JsonObject,
    /// Of its `structuredContent`.
    pub output: JsonObject,
}

impl Schemas {
    /// All that the types of `T` allow, and no more.
    pub fn exact<T: Tool>() -> Self {
        Self {
            input: schema::<T>(SchemaSettings::draft2020_12().for_deserialize()),
            output: schema::<T::Output>(SchemaSettings::draft2020_12().for_serialize()),
        }
    }

    /// The same in words that every host and model provider takes. Doing it twice changes nothing.
    #[must_use]
    pub fn portable(self) -> Self {
        let mut input = simplified(self.input, true);
        merge_variants(&mut input);
        // OpenAI refuses an object that lacks this.
        input.entry("properties").or_insert(json!({}));

        let mut output = simplified(self.output, false);
        output.entry("properties").or_insert(json!({}))[NEXT_STEP] =
            json!({ "type": "string", "description": "What to do next." });
        Self { input, output }
    }
}

fn schema<T: JsonSchema>(mut settings: SchemaSettings) -> JsonObject {
    // Several hosts' models cannot follow a `$ref`. Only recursive types keep theirs.
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    let settings = settings.with_transform(RecursiveTransform(drop_number_format));
    let mut schema = object(settings.into_generator().into_root_schema_for::<T>().to_value());
    // These repeat the tool's own name and description, at the cost of the model's tokens.
    schema.shift_remove("title");
    schema.shift_remove("description");
    schema
}

/// Formats such as `uint32` are not JSON Schema's, and validators warn about them.
fn drop_number_format(schema: &mut Schema) {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    if ["int", "uint", "float", "double"].iter().any(|number| format.starts_with(number)) {
        schema.remove("format");
    }
}

fn simplified(schema: JsonObject, is_input: bool) -> JsonObject {
    let mut schema = Schema::from(schema);
    // Version 1 of the TypeScript SDK drops the whole list of tools over one schema that is `true`.
    let mut booleans = ReplaceBoolSchemas::default();
    booleans.skip_additional_properties = true;
    booleans.transform(&mut schema);
    let simplify = move |schema: &mut Schema| {
        let Some(schema) = schema.as_object_mut() else { return };
        split_types(schema);
        if is_input {
            drop_null_from_optional_fields(schema);
            use_plain_keywords(schema);
        }
    };
    RecursiveTransform(simplify).transform(&mut schema);
    object(schema.to_value())
}

/// A model can leave such a field out.
fn drop_null_from_optional_fields(schema: &mut JsonObject) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten();
    for (_, field) in fields.filter(|(name, _)| !required.contains(&name.as_str().into())) {
        let Some(field) = field.as_object_mut() else { continue };
        for (keyword, null) in
            [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))]
        {
            if let Some(Value::Array(choices)) = field.get_mut(keyword) {
                choices.retain(|choice| *choice != null);
            }
        }
        field.retain(|keyword, value| keyword != "default" || !value.is_null());
        if let Some([Value::Object(only)]) = list(field, "anyOf") {
            let only = only.clone();
            field.shift_remove("anyOf");
            only.into_iter().for_each(|(keyword, value)| _ = field.entry(keyword).or_insert(value));
        }
    }
}

/// Gemini knows neither `const` nor `oneOf`, and OpenAI refuses an array with no `items`.
fn use_plain_keywords(schema: &mut JsonObject) {
    if let Some(value) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([value]));
    }
    if !schema.contains_key("anyOf")
        && let Some(variants) = schema.shift_remove("oneOf")
    {
        schema.insert("anyOf".into(), variants);
    }
    if schema.get("type").is_some_and(|it| it == "array") {
        schema.entry("items").or_insert(json!({}));
    }
}

/// Gemini takes one `type`, and not a list of them.
fn split_types(schema: &mut JsonObject) {
    let Some(types) = list(schema, "type").map(<[Value]>::to_vec) else { return };
    if let [only] = &types[..] {
        schema["type"] = only.clone();
        return;
    }
    let is_about_value = |keyword: &str| !["description", "default", "title"].contains(&keyword);
    let (rules, notes): (JsonObject, JsonObject) =
        std::mem::take(schema).into_iter().partition(|(keyword, _)| is_about_value(keyword));
    let variant = |kind: &Value| {
        let mut variant = if kind == "null" { JsonObject::new() } else { rules.clone() };
        variant.insert("type".into(), kind.clone());
        if let Some(Value::Array(choices)) = variant.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
        variant
    };
    *schema = notes;
    schema.insert("anyOf".into(), types.iter().map(variant).collect());
}

/// OpenAI and Anthropic refuse alternatives at the top, which a flattened enum makes. So each
/// variant's fields become optional fields, and the server still checks the exact schema.
fn merge_variants(schema: &mut JsonObject) {
    for keyword in ["allOf", "anyOf", "oneOf"] {
        let Some(Value::Array(variants)) = schema.shift_remove(keyword) else { continue };
        for mut variant in variants.into_iter().map(object) {
            merge_variants(&mut variant);
            let fields = schema.entry("properties").or_insert(json!({}));
            for (name, field) in object(variant.shift_remove("properties").unwrap_or_default()) {
                let known = &mut fields[name];
                if known.is_null() || *known == field {
                    *known = field;
                } else if let Some(more) = field["enum"].as_array()
                    && let Some(Value::Array(choices)) = known.get_mut("enum")
                {
                    let new: Vec<_> = more.iter().filter(|it| !choices.contains(it)).collect();
                    choices.extend(new.into_iter().cloned());
                } else {
                    *known = json!({ "anyOf": [known.take(), field] });
                }
            }
        }
        schema.shift_remove("unevaluatedProperties");
    }
}

fn list<'a>(schema: &'a JsonObject, keyword: &str) -> Option<&'a [Value]> {
    Some(schema.get(keyword)?.as_array()?)
}
