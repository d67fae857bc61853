//! Fields made from a JSON Schema, which edit one JSON value.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::{Value, json};
use widget_ui::{Bound, Button, Input, InputKind, Select, Variant, choice, icons};

use crate::{
    example::{MAX_DEPTH, example, is_required, kind, listed, resolve},
    items, text,
};

/// A place in the value.
#[derive(Clone)]
struct Place {
    whole: RwSignal<Value>,
    root_schema: Arc<Value>,
    /// Keys and indices.
    path: Vec<Value>,
}

impl Place {
    fn inside(&self, step: impl Into<Value>) -> Self {
        Self { path: self.path.iter().cloned().chain([step.into()]).collect(), ..self.clone() }
    }

    fn get(&self) -> Value {
        let step = |value: Value, step: &Value| {
            step.as_u64()
                .map_or_else(|| value[text(step)].clone(), |index| value[index as usize].clone())
        };
        self.path.iter().fold(self.whole.get_untracked(), step)
    }

    /// `None` takes a field away.
    fn set(&self, new: Option<Value>) {
        put(&mut self.whole.write(), &self.path, new);
    }
}

fn put(value: &mut Value, path: &[Value], new: Option<Value>) {
    match (path, value) {
        ([], value) => *value = new.unwrap_or_default(),
        ([Value::String(key)], Value::Object(fields)) if new.is_none() => {
            _ = fields.shift_remove(key)
        }
        ([Value::String(key), rest @ ..], value) => {
            if !value.is_object() {
                *value = json!({});
            }
            put(&mut value[key], rest, new);
        }
        ([index, rest @ ..], value) => {
            _ = value
                .get_mut(index.as_u64().unwrap_or_default() as usize)
                .map(|item| put(item, rest, new))
        }
    }
}

pub fn fields(schema: Value, whole: RwSignal<Value>) -> AnyView {
    let place = Place { whole, root_schema: Arc::new(schema), path: Vec::new() };
    members(resolve(&place.root_schema, &place.root_schema), &place, true)
}

/// The fields of an object that need not be there are not required either.
fn members(schema: &Value, place: &Place, is_there: bool) -> AnyView {
    let fields = schema["properties"].as_object().into_iter().flatten();
    let member = |(name, it): (&String, &Value)| {
        field(name.clone(), it, place.inside(name.clone()), is_there && is_required(schema, name))
    };
    fields.map(member).collect_view().into_any()
}

fn field(label: String, given: &Value, place: Place, required: bool) -> AnyView {
    let root = place.root_schema.clone();
    let (schema, hint) = (resolve(given, &root), text(&given["description"]));
    let listed = listed(schema, &root).unwrap_or_default();
    match kind(schema) {
        _ if !listed.is_empty() => {
            let current = RwSignal::new(place.get());
            let set = move |new: Value| {
                place.set(Some(new.clone()).filter(|it| !it.is_null()));
                current.set(new);
            };
            let named = listed
                .into_iter()
                .filter(|it| !it.is_null())
                .map(|it| choice(it.clone(), it.as_str().map_or(it.to_string(), String::from)));
            let options =
                (!required).then(|| choice(Value::Null, "")).into_iter().chain(named).collect();
            view! { <Select label hint options value=Bound::new(move || current.get(), set) /> }
                .into_any()
        }
        _ if place.path.len() >= MAX_DEPTH => typed(label, "JSON".into(), "", place, required),
        "object" if schema["properties"].is_object() => {
            group(label, members(schema, &place, required))
        }
        "array" if schema["items"].is_object() => list(label, schema["items"].clone(), place),
        kind @ ("string" | "integer" | "number") => typed(label, hint, kind, place, required),
        _ => typed(label, format!("JSON. {hint}"), "", place, required),
    }
}

/// Bounds are left to the server, so that its refusals can be previewed too.
fn typed(label: String, hint: String, kind: &str, place: Place, required: bool) -> AnyView {
    let is_text = kind == "string";
    let typed = RwSignal::new(match place.get() {
        Value::Null => String::new(),
        Value::String(text) if is_text => text,
        other => other.to_string(),
    });
    let parse = move |typed: &str| match typed {
        "" if !(is_text && required) => Ok(None),
        _ if is_text => Ok(Some(typed.into())),
        _ => serde_json::from_str(typed).map(Some).or_else(|error| {
            typed
                .parse::<f64>()
                .map(|it| Some(it.into()))
                .or(Err(format!("This is not JSON: {error}.")))
        }),
    };
    let set = move |new: String| {
        _ = parse(&new).map(|value| place.set(value));
        typed.set(new);
    };
    let kind =
        if matches!(kind, "integer" | "number") { InputKind::Number } else { InputKind::Text };
    let validate = move |typed: String| parse(&typed).err();
    view! { <Input label hint kind validate required=required && !is_text value=Bound::new(move || typed.get(), set) /> }.into_any()
}

fn list(label: String, item_schema: Value, place: Place) -> AnyView {
    // Each change of length makes every item's fields anew, since the indices move.
    let generation = RwSignal::new(0);
    let (schema, place) = (StoredValue::new(item_schema), StoredValue::new(place));
    let change = move |change: &dyn Fn(&mut Vec<Value>)| {
        let mut list = items(&place.read_value().get());
        change(&mut list);
        place.read_value().set(Some(list.into()));
        *generation.write() += 1;
    };
    let name = label.clone();
    let item = move |(_, index): (u32, usize)| {
        let title = format!("{name} {}", index + 1);
        view! {
            <div class="item">
                {field(title.clone(), &schema.get_value(), place.read_value().inside(index), true)}
                <Button variant=Variant::Quiet icon=icons::LuX label=format!("Remove {title}") on_press=move || change(&|list| _ = list.remove(index)) />
            </div>
        }
    };
    let indices = move || {
        let generation = generation.get();
        (0..items(&place.read_value().get()).len()).map(move |index| (generation, index))
    };
    let add = move || {
        change(&|list| list.push(example(&schema.read_value(), &place.read_value().root_schema)))
    };
    let add_label = format!("Add to {label}");
    group(label, view! { <For each=indices key=|key| *key children=item /><Button icon=icons::LuPlus label=add_label on_press=add>"Add"</Button> }.into_any())
}

fn group(label: String, content: AnyView) -> AnyView {
    view! { <fieldset><legend>{label}</legend>{content}</fieldset> }.into_any()
}
