//! Walking an array, an object or a variant. Each adds its step to an error's path.

use std::{borrow::Cow, cell::RefCell};

use js_sys::{Array, Object};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor, value::StrDeserializer};
use wasm_bindgen::prelude::*;

use super::{Decoder, Fields, Json, Misfit, Result, key::Key};
use crate::bridge::Payload;

thread_local! {
    /// Each struct's field names in JavaScript. Finding a key there is much faster than copying it.
    static NAMES: RefCell<Vec<(Fields, &'static Array)>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
extern "C" {
    type Indexed;

    #[wasm_bindgen(method, indexing_getter)]
    fn field(this: &Indexed, key: &JsValue) -> JsValue;
}

pub struct Items {
    array: Array,
    read: u32,
    count: u32,
}

impl Items {
    pub fn new(array: JsValue) -> Self {
        let array: Array = array.unchecked_into();
        Self { read: 0, count: array.length(), array }
    }

    fn next(&mut self) -> Option<JsValue> {
        (self.read < self.count).then(|| {
            self.read += 1;
            self.array.get(self.read - 1)
        })
    }

    /// A visitor stops once it has enough, and does not look for more.
    pub fn end(&self) -> Result<()> {
        if self.read < self.count { Err(too_many()) } else { Ok(()) }
    }

    fn blame(&self, misfit: Misfit) -> Misfit {
        misfit.under(&["[", &(self.read - 1).to_string(), "]"])
    }
}

fn too_many() -> Misfit {
    Misfit::new("too many items".into())
}

impl<'de> de::SeqAccess<'de> for Items {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next()
            .map(|item| seed.deserialize(Decoder(Json(item))).map_err(|misfit| self.blame(misfit)))
            .transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some((self.count - self.read) as usize)
    }
}

/// An object's own fields, without those that are `undefined`, as `JSON.stringify` has them.
pub struct Entries {
    object: Indexed,
    keys: Items,
    names: Fields,
    js_names: &'static Array,
    key: Cow<'static, str>,
    value: JsValue,
}

impl Entries {
    /// `names` are the keys to expect.
    pub fn new(object: JsValue, names: Fields) -> Self {
        let js_names = NAMES.with_borrow_mut(|known| {
            let found = known.iter().find(|(other, _)| std::ptr::eq(*other, names));
            found.map(|(_, js_names)| *js_names).unwrap_or_else(|| {
                let js_names = &*Box::leak(Box::new(Array::new()));
                names.iter().for_each(|name| _ = js_names.push(&JsValue::from_str(name)));
                known.push((names, js_names));
                js_names
            })
        });
        let keys = Items::new(Object::keys(object.unchecked_ref::<Object>()).into());
        let object = object.unchecked_into();
        Self { object, keys, names, js_names, key: "".into(), value: JsValue::UNDEFINED }
    }

    fn next(&mut self) -> Option<&str> {
        loop {
            let key = self.keys.next()?;
            self.value = self.object.field(&key);
            if !self.value.is_undefined() {
                self.key = match self.names.get(self.js_names.index_of(&key, 0) as usize) {
                    Some(name) => Cow::Borrowed(name),
                    None => Cow::Owned(key.as_string()?),
                };
                return Some(&self.key);
            }
        }
    }

    fn take(&mut self) -> Decoder {
        Decoder(Json(std::mem::take(&mut self.value)))
    }

    pub fn end(&mut self) -> Result<()> {
        if self.next().is_some() { Err(too_many()) } else { Ok(()) }
    }

    fn blame(&self, misfit: Misfit) -> Misfit {
        misfit.under(&[".", &self.key])
    }
}

impl<'de> de::MapAccess<'de> for Entries {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next().map(|key| seed.deserialize(Key(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.take()).map_err(|misfit| self.blame(misfit))
    }
}

pub struct Variant {
    name: String,
    /// Nothing for a bare name, which only a unit variant may be.
    value: Option<Decoder>,
}

impl Variant {
    /// A variant is its name, or an object whose one key is its name.
    pub fn new(json: &Json) -> Option<Self> {
        if !json.is_object() {
            return Some(Self { name: json.as_string()?, value: None });
        }
        let mut entries = Entries::new(json.0.clone(), &[]);
        let variant = Self { name: entries.next()?.into(), value: Some(entries.take()) };
        entries.next().is_none().then_some(variant)
    }

    fn read<T>(self, read: impl FnOnce(Decoder) -> Result<T>) -> Result<T> {
        let value = self.value.ok_or_else(|| Misfit::new("missing value".into()));
        value.and_then(read).map_err(|misfit| misfit.under(&[".", &self.name]))
    }
}

impl<'de> de::EnumAccess<'de> for Variant {
    type Error = Misfit;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(StrDeserializer::<Misfit>::new(&self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant {
    type Error = Misfit;

    fn unit_variant(self) -> Result<()> {
        if self.value.is_some() { self.read(de::Deserialize::deserialize) } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.read(|value| seed.deserialize(value))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.read(|value| value.deserialize_seq(visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Fields, visitor: V) -> Result<V::Value> {
        self.read(|value| value.visit_entries(names, visitor))
    }
}
