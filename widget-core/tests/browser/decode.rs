//! Decoding agrees with serde_json.

#![expect(dead_code, reason = "decoded values are compared by their `Debug` text")]

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::CString,
    fmt::Debug,
    net::Ipv4Addr,
    num::NonZeroU8,
    ops::Range,
    time::Duration,
};

use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::Json;

#[derive(Debug, Deserialize)]
struct Plain {
    a: u8,
    b: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Strict {
    #[serde(alias = "was")]
    a: bool,
    #[serde(default)]
    b: i8,
    #[serde(skip)]
    c: u8,
}

/// Every JavaScript object inherits these.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Inherited {
    constructor: Option<String>,
    #[serde(default)]
    to_string: u8,
    #[serde(rename = "__proto__")]
    proto: Option<Value>,
}

#[derive(Debug, Deserialize)]
struct Flat {
    c: char,
    #[serde(flatten)]
    plain: Plain,
    #[serde(flatten)]
    rest: BTreeMap<String, f64>,
}

#[derive(Debug, Deserialize)]
struct Unit;

#[derive(Debug, Deserialize)]
struct Empty {}

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Id(i64);

#[derive(Debug, Deserialize)]
struct Pair(u8, #[serde(default)] Option<i16>);

#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
enum External {
    Dot,
    Maybe(Option<u8>),
    Pair(u8, i16),
    Named { name: Option<String> },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "t")]
enum Internal {
    Dot,
    Maybe(Strict),
    Named {
        a: u64,
    },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "t", content = "c", deny_unknown_fields)]
enum Adjacent {
    Dot,
    Maybe(Option<u8>),
    Pair(u8, i16),
    Named { name: String },
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Whole(i32),
    Real(f64),
    Pair(u8, bool),
    Strict(Strict),
    External(External),
    Nothing,
}

/// A float that can be a key.
#[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(from = "f64")]
struct Bits(u64);

impl From<f64> for Bits {
    fn from(number: f64) -> Self {
        Self(number.to_bits())
    }
}

/// Written by hand, to stop after one item or entry.
#[derive(Debug)]
struct One;

impl<'de> Deserialize<'de> for One {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(One)
    }
}

impl<'de> Visitor<'de> for One {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array or object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        items.next_element::<IgnoredAny>().map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        entries.next_entry::<IgnoredAny, IgnoredAny>().map(|_| self)
    }
}

const MAX_SAFE: i64 = (1 << 53) - 1;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "", "a", "b", "c", "t", "was", "name", "é", "🎲", "\0", "Dot", "Maybe", "Pair", "Named",
    "__proto__", "constructor", "toString", "length", "true", "false", "null",
    "0", "1", "-1", "255", "256", "-129", "01", "+1", "-0", " 1", "1 ", "1.0", "1e2", "1e999", "-",
    "18446744073709551615",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % count as u64) as usize
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len())].clone()
    }

    fn word(&mut self) -> String {
        self.pick(WORDS).into()
    }

    /// As in JavaScript, a whole number is an integer up to 2^53, and a float from there on.
    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 6 } else { 8 }) {
            0 => self.pick(&[json!(null), json!(null), json!(true), json!(false)]),
            1 => self.below(3).into(),
            2 => {
                let bound = 1_i64 << self.pick(&[7, 8, 15, 16, 31, 32, 53]);
                let near = bound * self.pick(&[1, -1]) + self.pick(&[-1, 0, 1]);
                near.clamp(-MAX_SAFE, MAX_SAFE).into()
            }
            3 => self.pick(&[0.5, -0.1, 1e-320, 2_f64.powi(53), -1e18, 3.5e38, f64::MAX]).into(),
            4 | 5 => self.word().into(),
            6 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            _ => (0..self.below(3)).map(|_| (self.word(), self.value(depth - 1))).collect(),
        }
    }

    /// Makes one change, at any depth.
    fn change(&mut self, value: &mut Value) {
        match (self.below(8), &mut *value) {
            (0..4, Value::Array(items)) if !items.is_empty() => {
                let index = self.below(items.len());
                self.change(&mut items[index]);
            }
            (0..3, Value::Object(fields)) if !fields.is_empty() => {
                let index = self.below(fields.len());
                self.change(fields.values_mut().nth(index).unwrap());
            }
            (4, Value::Array(items)) => items.push(self.value(1)),
            (5, Value::Array(items)) => _ = items.pop(),
            (3, Value::Object(fields)) => _ = fields.insert(self.word(), self.value(1)),
            (step @ (4 | 5), Value::Object(fields)) if !fields.is_empty() => {
                let key = self.pick(&Vec::from_iter(fields.keys().cloned()));
                let renamed = fields.remove(&key).filter(|_| step == 4);
                fields.extend(renamed.map(|it| (self.word(), it)));
            }
            (6, Value::Object(fields)) => *value = fields.values().cloned().collect(),
            (6, Value::String(name)) => *value = json!({ name.clone(): self.value(1) }),
            _ => *value = self.value(2),
        }
    }
}

/// The value of a JavaScript expression, as a host might post it.
fn posted(value: Result<JsValue, JsValue>) -> Json {
    #[derive(Serialize)]
    struct AsIs(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);
    Json::encode(&AsIs(value.unwrap())).unwrap()
}

fn parsed(value: &Value) -> Json {
    posted(js_sys::JSON::parse(&value.to_string()))
}

/// Tries values near each of `fitting`, and far from them. Describes the first disagreement.
fn disagreement<T: DeserializeOwned + Debug>(fitting: Value) -> Option<String> {
    let (mut random, fitting) = (Random(1), fitting.as_array().unwrap());
    assert!(fitting.iter().all(|it| T::deserialize(it).is_ok()), "{fitting:?} must fit");
    (0..1000).find_map(|round| {
        let mut value = random.pick(fitting);
        (0..[0, 1, 1, 1, 1, 2, 2, 3, 4, 8][round % 10]).for_each(|_| random.change(&mut value));
        let ours = format!("{:?}", parsed(&value).decode::<T>().ok());
        let theirs = format!("{:?}", T::deserialize(&value).ok());
        let name = std::any::type_name::<T>();
        (ours != theirs).then(|| format!("{value} as {name} is {ours}, and should be {theirs}"))
    })
}

#[wasm_bindgen_test]
fn any_value_decodes_as_in_serde_json() {
    macro_rules! each {
        ($($($type:ty),+ => $fitting:tt;)+) => {
            [$($(disagreement::<$type>(json!($fitting))),+),+]
        };
    }
    let found = each! {
        u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, NonZeroU8, f32, f64, Id => [1];
        bool, Value, IgnoredAny => [true];
        char, String, Box<str> => ["é"];
        CString => ["a", [97]];
        Ipv4Addr => ["127.0.0.1"];
        (), Unit, Option<()>, Option<Option<u8>> => [null];
        (u8, u8), [u8; 2], Pair, Vec<u8>, BTreeSet<i8>, Duration, Range<u8> => [[1, 2]];
        [u8; 0], Empty, One => [[]];
        One, Empty => [{ "a": 1 }];
        Plain => [{ "a": 1, "b": "x" }, [1, null]];
        Strict, Option<Box<Strict>> => [{ "a": true, "b": 1 }, { "was": true }, [true]];
        Inherited => [{}, { "constructor": "x", "toString": 1, "__proto__": { "toString": 2 } }];
        Flat => [{ "a": 1, "b": "x", "c": "c", "__proto__": 0.5 }];
        External, Untagged =>
            ["Dot", "Dot", { "Maybe": 1 }, { "Pair": [1, 2] }, { "Named": { "name": "x" } }];
        Internal => [{ "t": "Dot" }, { "t": "Maybe", "a": true }, { "t": "Named", "a": 1 }, ["Named", 1]];
        Adjacent => [
            { "t": "Dot" }, { "t": "Maybe", "c": 1 }, { "t": "Pair", "c": [1, 2] },
            { "t": "Named", "c": { "name": "x" } }, ["Maybe", 1]
        ];
        Untagged => [1, 0.5, [1, true], { "a": true }, null];
        Result<u8, String> => [{ "Ok": 1 }, { "Err": "x" }];
        BTreeMap<String, Option<u8>>, BTreeMap<char, u8>, BTreeMap<u8, u8>, BTreeMap<i8, u8>,
        BTreeMap<u64, u8>, BTreeMap<Id, u8>, BTreeMap<Option<u8>, u8>, BTreeMap<Bits, u8> => [{ "1": 1 }];
        BTreeMap<bool, u8> => [{ "true": 1 }];
        BTreeMap<External, u8> => [{ "Dot": 1 }];
        Vec<(Plain, BTreeMap<String, Vec<External>>)>, Value =>
            [[[{ "a": 1 }, { "b": ["Dot", { "Pair": [1, 2] }] }]]];
    };
    let found: Vec<_> = found.into_iter().flatten().collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[wasm_bindgen_test]
fn an_integer_past_2_to_the_53_is_an_error() {
    assert_eq!(parsed(&json!([MAX_SAFE, -MAX_SAFE])).decode(), Ok((MAX_SAFE as u64, -MAX_SAFE)));
    assert!(parsed(&json!(MAX_SAFE + 2)).decode::<u64>().is_err());
    assert!(parsed(&json!(-MAX_SAFE - 2)).decode::<i128>().is_err());
}

/// `postMessage` keeps what `JSON.stringify` would leave out.
#[wasm_bindgen_test]
fn an_undefined_field_is_absent() {
    let value = posted(js_sys::eval("[{ a: true, z: undefined }, { z: undefined, Maybe: 1 }]"));
    assert!(value.decode::<(Strict, External)>().is_ok());
    assert_eq!(value.decode(), Ok(json!([{ "a": true }, { "Maybe": 1 }])));
}

#[wasm_bindgen_test]
fn an_error_says_where_and_what() {
    #[track_caller]
    fn check<T: DeserializeOwned + Debug>(value: Value, expected: &str) {
        let error = parsed(&json!({ "all": [value] })).decode::<BTreeMap<String, Vec<T>>>();
        let error = error.unwrap_err().to_string();
        assert!(error.ends_with(expected), "{error}");
    }
    let named = json!({ "Named": { "name": 7 } });
    check::<External>(named, "`all[0].Named.name`: found 7, expected a string");
    check::<Plain>(json!([1, 2]), "`all[0][1]`: found 2, expected a string");
    check::<Plain>(json!({}), "`all[0]`: missing field `a`");
    check::<(u8, u8)>(json!([1, 2, 3]), "`all[0]`: too many items");
    check::<BTreeMap<u8, u8>>(json!({ "x": 1 }), "`all[0]`: found \"x\", expected u8");
    check::<Strict>(
        json!({ "z": 1 }),
        "`all[0]`: unknown field `z`, expected one of `a`, `was`, `b`",
    );
}
