//! Sorting rows by a column.

use std::collections::HashMap;

use js_sys::{Array, Function};
use wasm_bindgen::prelude::*;

use super::Column;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Intl)]
    type Collator;

    #[wasm_bindgen(constructor, js_namespace = Intl)]
    fn new(locale: &str, options: &JsValue) -> Collator;

    #[wasm_bindgen(method, getter)]
    fn compare(this: &Collator) -> Function;

    type Sortable;

    #[wasm_bindgen(method)]
    fn sort(this: &Sortable, compare: &Function);
}

/// The rows' indices in the column's order. Equal rows keep theirs.
pub fn sorted<T>(rows: &[T], column: &Column<T>, descending: bool, locale: &str) -> Vec<usize> {
    let keys = match &column.number {
        Some(number) => rows.iter().map(|row| number(row)).collect(),
        None => ranks(rows.iter().map(|row| (column.text)(row)).collect(), locale),
    };
    by_key(keys, descending)
}

fn by_key(keys: Vec<f64>, descending: bool) -> Vec<usize> {
    let sign = if descending { -1.0 } else { 1.0 };
    let keyed =
        keys.into_iter().map(|key| if key.is_nan() { f64::INFINITY } else { key * sign + 0.0 });
    let mut keyed: Vec<(f64, usize)> = keyed.zip(0..).collect();
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    keyed.into_iter().map(|(_, index)| index).collect()
}

/// Each text's place among them all. The browser has the collation tables, and sorts each distinct text once.
fn ranks(texts: Vec<String>, locale: &str) -> Vec<f64> {
    let mut ranks: HashMap<&str, f64> = texts.iter().map(|text| (text.as_str(), 0.0)).collect();
    let distinct: Array = ranks.keys().map(|text| JsValue::from_str(text)).collect();
    let options = js_sys::JSON::parse(r#"{"numeric":true}"#).unwrap_throw();
    distinct.unchecked_ref::<Sortable>().sort(&Collator::new(locale, &options).compare());
    for (rank, text) in distinct.iter().enumerate() {
        if let Some(slot) = text.as_string().and_then(|text| ranks.get_mut(text.as_str())) {
            *slot = rank as f64;
        }
    }
    texts.iter().map(|text| ranks[text.as_str()]).collect()
}
