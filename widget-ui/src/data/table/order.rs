//! Sorting rows by a column.

use std::collections::BinaryHeap;

use js_sys::{Array, Function, Map};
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
        None => ranks(rows.iter().map(|row| (column.text)(row).into()).collect(), locale),
    };
    by_key(keys, descending)
}

fn by_key(keys: Vec<f64>, descending: bool) -> Vec<usize> {
    let sign = if descending { -1.0 } else { 1.0 };
    let as_integer = |key: f64| {
        let bits = (key * sign + 0.0).to_bits() as i64;
        if key.is_nan() { i64::MAX } else { bits ^ ((bits >> 63) & i64::MAX) }
    };
    // A heap sort is a fifth of the code of the standard one.
    let keyed: BinaryHeap<(i64, usize)> = keys.into_iter().map(as_integer).zip(0..).collect();
    keyed.into_sorted_vec().into_iter().map(|(_, index)| index).collect()
}

/// Each text's place among them all. The browser has the collation tables, and sorts each distinct text once.
fn ranks(texts: Vec<JsValue>, locale: &str) -> Vec<f64> {
    let ranks = Map::new();
    texts.iter().for_each(|text| _ = ranks.set(text, &JsValue::NULL));
    let (distinct, options) =
        (Array::from(&ranks.keys()), js_sys::JSON::parse(r#"{"numeric":true}"#).unwrap_throw());
    distinct.unchecked_ref::<Sortable>().sort(&Collator::new(locale, &options).compare());
    (0..distinct.length()).for_each(|rank| _ = ranks.set(&distinct.get(rank), &rank.into()));
    texts.iter().map(|text| ranks.get(text).as_f64().unwrap_or_default()).collect()
}
