//! Arguments as models really write them. A value is changed only if it can mean just one thing.

use serde_json::Value;

use crate::message::check_shape;

/// No more text than this is parsed for one call, since its values were not counted with the request's.
const MAX_REREAD_BYTES: usize = 500_000;

/// Mends what the schema would refuse: JSON in a string, a choice in the wrong case, and null for a
/// field that could have been left out.
pub(super) fn mend(arguments: &mut Value, schema: &Value) {
    mend_value(arguments, &[schema], schema, &mut { MAX_REREAD_BYTES });
}

/// `schemas` are all that might apply to the value.
fn mend_value(value: &mut Value, schemas: &[&Value], root: &Value, room: &mut usize) {
    let mut forms = Vec::new();
    schemas.iter().for_each(|schema| add_forms(schema, root, &mut forms));
    if let Some(mended) =
        value.as_str().filter(|text| text.len() <= *room).and_then(|text| reread(text, &forms))
    {
        if mended.is_array() || mended.is_object() {
            *room -= value.as_str().map_or(0, str::len);
        }
        *value = mended;
    }
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let own =
                    forms.iter().filter_map(|it| it["prefixItems"].get(index).or(it.get("items")));
                mend_value(item, &own.collect::<Vec<_>>(), root, room);
            }
        }
        Value::Object(fields) => fields.retain(|name, field| {
            let own = forms.iter().filter_map(|it| {
                it["properties"]
                    .get(name)
                    .or(it.get("additionalProperties").filter(|it| it.is_object()))
            });
            let own: Vec<_> = own.collect();
            mend_value(field, &own, root, room);
            let is_required = |form: &&Value| listed(&form["required"]).any(|it| it == name);
            let mut own_forms = Vec::new();
            own.iter().for_each(|schema| add_forms(schema, root, &mut own_forms));
            !field.is_null()
                || own.is_empty()
                || takes(&own_forms, "null")
                || forms.iter().any(is_required)
        }),
        _ => {}
    }
}

/// A schema with all its alternatives.
fn add_forms<'a>(schema: &'a Value, root: &'a Value, forms: &mut Vec<&'a Value>) {
    if forms.iter().any(|known| std::ptr::eq(*known, schema)) {
        return;
    }
    forms.push(schema);
    let target = schema["$ref"].as_str().and_then(|it| root.pointer(it.strip_prefix('#')?));
    let variants = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|it| listed(&schema[it]));
    variants.chain(target).for_each(|variant| add_forms(variant, root, forms));
}

fn reread(text: &str, forms: &[&Value]) -> Option<Value> {
    if takes(forms, "string") {
        let mut choices = Vec::new();
        for form in forms.iter().filter(|form| takes(&[form], "string")) {
            // Any text will do for a form that names no choices.
            choices
                .extend(listed(form.get("enum").or(form.get("const"))?).filter_map(Value::as_str));
        }
        choices.sort_unstable();
        choices.dedup();
        let lower = text.to_lowercase();
        choices.retain(|choice| choice.to_lowercase() == lower);
        return if let [only] = choices[..] { Some(only.into()) } else { None };
    }
    check_shape(text.as_bytes()).ok()?;
    let parsed: Value = serde_json::from_str(text).ok()?;
    let fits = match parsed {
        Value::Null => takes(forms, "null"),
        Value::Bool(_) => takes(forms, "boolean"),
        Value::Number(_) => takes(forms, "integer") || takes(forms, "number"),
        Value::Array(_) => takes(forms, "array"),
        Value::Object(_) => takes(forms, "object"),
        Value::String(_) => false,
    };
    fits.then_some(parsed)
}

fn takes(forms: &[&Value], kind: &str) -> bool {
    let leaves_it_to_others =
        |form: &Value| ["$ref", "allOf", "anyOf", "oneOf"].iter().any(|it| form.get(it).is_some());
    forms.iter().any(|form| match form.get("type") {
        Some(types) => listed(types).any(|it| it == kind),
        None => !leaves_it_to_others(form),
    })
}

/// An array's items, or a single value.
fn listed(value: &Value) -> std::slice::Iter<'_, Value> {
    match value {
        Value::Array(items) => items.iter(),
        Value::Null => [].iter(),
        single => std::slice::from_ref(single).iter(),
    }
}
