//! JSON that stays on the JavaScript side until an author's type is asked for.

use std::cell::Cell;

use js_sys::{Array, Function, JSON, Object, Reflect};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::{JsCast, JsValue};

use super::decode::{Decoder, Misfit};
use crate::{HostError, Result, bridge::Payload};

/// An untyped JSON value, for what has no type yet. Clones share it.
#[derive(Clone)]
pub struct Json(pub(crate) JsValue);

impl Json {
    pub(crate) const NULL: Self = Self(JsValue::NULL);

    /// Converts a value. An integer past 2^53 is an error, since JSON would round it.
    pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        let encoded = value.serialize(&Serializer::json_compatible());
        encoded
            .map(Self)
            .map_err(|error| HostError::Unencodable(Self(error.into()).thrown_message()))
    }

    /// Converts to a type. The error says where the value does not fit.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(Decoder(self.clone())).map_err(undecodable)
    }

    pub(crate) fn set(&self, key: &str, value: &Json) {
        _ = Reflect::set(&self.0, &key.into(), &value.0);
    }

    /// A copy of this object with the fields of `patch` laid over it.
    pub(crate) fn merged(&self, patch: &Json) -> Self {
        let copy = Object::new();
        for fields in [self, patch] {
            Object::assign(&copy, fields.0.unchecked_ref());
        }
        Self(copy.into())
    }

    /// A copy of this object with one field set.
    pub(crate) fn with(&self, key: &str, value: &Json) -> Self {
        self.merged(&Self::object(&[(key, value)]))
    }

    /// An object with one field, a string.
    pub(crate) fn field(key: &str, text: &str) -> Self {
        Self::object(&[(key, &Self::string(text))])
    }

    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(|value| value.0.as_bool()) == Some(true)
    }

    /// The value at a dotted path, such as `styles.css.fonts`.
    pub(crate) fn at(&self, path: &str) -> Option<Self> {
        let Some(dot) = path.bytes().position(|byte| byte == b'.') else { return self.get(path) };
        self.get(path.get(..dot)?)?.at(path.get(dot + 1..)?)
    }

    /// Takes an array's first item out of it.
    pub(crate) fn shift(&self) -> Option<Json> {
        let first = self.0.is_array().then(|| self.0.unchecked_ref::<Array>().shift())?;
        (!first.is_undefined()).then_some(Self(first))
    }

    /// An object's keys; none for anything else.
    pub(crate) fn keys(&self) -> Vec<String> {
        if self.is_object() { self.all_keys() } else { Vec::new() }
    }

    /// An object's keys, or an array's indices.
    fn all_keys(&self) -> Vec<String> {
        let keys = Self(Object::keys(self.0.unchecked_ref::<Object>()).into());
        keys.items().iter().filter_map(Json::as_string).collect()
    }

    /// Calls a method. It gives nothing if there is none, or if that throws.
    pub(crate) fn invoke(&self, method: &str, arguments: &[Json]) -> Option<Json> {
        let method: Function = self.get(method)?.0.dyn_into().ok()?;
        method.apply(&self.0, Self::array(arguments).0.unchecked_ref()).ok().map(Self)
    }

    /// The message of something that JavaScript threw.
    pub(crate) fn thrown_message(&self) -> String {
        self.get_string("message").or_else(|| self.as_string()).unwrap_or_default()
    }
}

/// A place for a value, null at first. A `RefCell` would add a panic to the page at each use.
pub(crate) struct JsonCell(Cell<Json>);

impl Default for JsonCell {
    fn default() -> Self {
        Self(Cell::new(Json::NULL))
    }
}

impl JsonCell {
    pub(crate) fn get(&self) -> Json {
        let value = self.0.replace(Json::NULL);
        self.set(value.clone());
        value
    }

    pub(crate) fn set(&self, value: Json) {
        self.0.set(value);
    }

    /// Lays the fields of `patch` over the object that it holds.
    pub(crate) fn merge(&self, patch: &Json) {
        self.set(self.get().merged(patch));
    }
}

fn undecodable(misfit: Misfit) -> HostError {
    HostError::Undecodable(misfit.to_string())
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl std::fmt::Debug for Json {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.to_text().unwrap_or_default())
    }
}

impl Payload for Json {
    fn null() -> Self {
        Self::NULL
    }

    fn boolean(value: bool) -> Self {
        value.into()
    }

    fn string(text: &str) -> Self {
        Self(text.into())
    }

    fn number(number: f64) -> Self {
        Self(number.into())
    }

    fn array(items: &[Self]) -> Self {
        Self(items.iter().map(|item| &item.0).collect::<Array>().into())
    }

    fn empty() -> Self {
        Self(Object::new().into())
    }

    fn parse(text: &str) -> Option<Self> {
        JSON::parse(text).ok().map(Self)
    }

    fn insert(&mut self, key: &str, value: &Self) {
        self.set(key, value);
    }

    fn without(&self, key: &str) -> Self {
        let copy = self.merged(&Self::NULL);
        _ = Reflect::delete_property(copy.0.unchecked_ref::<Object>(), &key.into());
        copy
    }

    fn get(&self, key: &str) -> Option<Self> {
        if !self.0.is_object() {
            return None;
        }
        let value = Reflect::get(&self.0, &key.into()).ok()?;
        (!value.is_null_or_undefined()).then_some(Self(value))
    }

    fn items(&self) -> Vec<Self> {
        let array: &Array = self.0.unchecked_ref();
        let length = if self.0.is_array() { array.length() } else { 0 };
        (0..length).map(|index| Self(array.get(index))).collect()
    }

    fn as_bool(&self) -> Option<bool> {
        self.0.as_bool()
    }

    fn as_string(&self) -> Option<String> {
        self.0.as_string()
    }

    fn as_number(&self) -> Option<f64> {
        self.0.as_f64()
    }

    fn is_object(&self) -> bool {
        self.0.is_object() && !self.0.is_array()
    }

    fn same_as(&self, other: &Json) -> bool {
        if self.0 == other.0 {
            return true;
        }
        // The text settles nearly every case, and is much faster than a walk.
        let (Some(ours), Some(theirs)) = (self.to_text(), other.to_text()) else { return false };
        // Not `get`, to which a null field and a missing one are alike.
        let at =
            |json: &Json, key: &str| Self(Reflect::get(&json.0, &key.into()).unwrap_or_default());
        let same_at = |key: &String| at(self, key).same_as(&at(other, key));
        let is_comparable = ours.len() == theirs.len() && self.0.is_object() && other.0.is_object();
        ours == theirs || is_comparable && self.all_keys().iter().all(same_at)
    }

    fn to_text(&self) -> Option<String> {
        JSON::stringify(&self.0).ok()?.as_string()
    }
}

/// Lets a struct have a field of any JSON, such as a schema.
impl Serialize for Json {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_wasm_bindgen::preserve::serialize(&self.0, serializer)
    }
}
