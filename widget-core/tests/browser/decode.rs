//! Decoding agrees with serde_json.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::Json;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f64),
    Pair(u8, i16),
    Named { name: String },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    Count { count: u64 },
    Nothing,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Id(i64);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct All {
    #[serde(alias = "was")]
    flag: bool,
    #[serde(default)]
    letter: Option<char>,
    id: Id,
    shapes: Vec<Shape>,
    tagged: Tagged,
    map: BTreeMap<String, Option<u32>>,
    any: Value,
}

fn sample() -> Value {
    json!({
        "was": true, "letter": "é", "id": -9_007_199_254_740_991_i64, "unknown": 1,
        "shapes": ["Dot", { "Circle": 1.5 }, { "Pair": [255, -3] }, { "Named": { "name": "🎲" } }],
        "tagged": { "type": "Count", "count": 4 }, "map": { "a": 1, "b": null }, "any": [{ "x": [1, -2, 0.5, null, "s"] }],
    })
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(index, it)| (index.to_string(), it));
    fields
        .chain(items)
        .flat_map(|(step, it)| pointers(it, &format!("{at}/{step}")))
        .chain([at.into()])
        .collect()
}

fn decode(value: &Value) -> Result<All, String> {
    Json::encode(value).unwrap().decode().map_err(|error| error.to_string())
}

#[wasm_bindgen_test]
fn every_value_in_every_place_decodes_as_in_serde_json() {
    assert!(decode(&sample()).is_ok());
    let others = json!([null, false, 0, -1, 256, 0.5, 4_294_967_296_u64, "", "Dot", "xy", {}, { "Dot": null }, { "a": 1, "b": 2 }]);
    for pointer in pointers(&sample(), "") {
        for other in others.as_array().unwrap() {
            let mut changed = sample();
            *changed.pointer_mut(&pointer).unwrap() = other.clone();
            assert_eq!(
                decode(&changed).ok(),
                serde_json::from_value(changed).ok(),
                "{other} at {pointer}"
            );
        }
    }
}

#[wasm_bindgen_test]
fn an_error_says_where_and_what() {
    let mut changed = sample();
    changed["shapes"][3]["Named"]["name"] = json!(7);
    assert!(
        decode(&changed)
            .unwrap_err()
            .ends_with("`shapes[3].Named.name`: found 7, expected a string")
    );
}
