//! A serde deserializer over JavaScript's JSON values.
//!
//! serde-wasm-bindgen has one, whose errors bring Rust's float formatting into every page and do not
//! say where a value failed. This one keeps all that it can out of generic code, for the same reason.

use std::{
    cell::{Cell, RefCell},
    fmt::{self, Display},
};

use serde::de::{self, DeserializeSeed, Expected, Unexpected, Visitor, value::StrDeserializer};
use wasm_bindgen::prelude::*;

use super::Json;
use crate::bridge::Payload;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
/// More of a wrong value than this would bury the message.
const MAX_QUOTED_CHARS: usize = 60;
/// The name by which a [`Json`] field asks for its value as it is.
const AS_IS: &str = "$Json";

type Fields = &'static [&'static str];

thread_local! {
    static HANDED_OVER: Cell<Option<Json>> = const { Cell::new(None) };
    /// Each struct's field names as JavaScript strings, which are slow to make.
    static KEYS: RefCell<Vec<(Fields, &'static [JsValue])>> = const { RefCell::new(Vec::new()) };
}

#[wasm_bindgen]
extern "C" {
    type Indexed;

    #[wasm_bindgen(method, indexing_getter)]
    fn field(this: &Indexed, key: &JsValue) -> JsValue;
}

/// Why a value does not fit, and the path to it. It is boxed to keep results small.
#[derive(Debug)]
pub struct Misfit(Box<(String, String)>);

type Result<T> = std::result::Result<T, Misfit>;

impl Misfit {
    fn new(why: String) -> Self {
        Self(Box::new((why, String::new())))
    }

    fn under(mut self, step: &[&str]) -> Self {
        self.0.1 = step.concat() + &self.0.1;
        self
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            (why, path) if path.is_empty() => f.write_str(why),
            (why, path) => write!(f, "`{}`: {why}", path.strip_prefix('.').unwrap_or(path)),
        }
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: Display>(why: T) -> Self {
        Self::new(why.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::new(format!("invalid type, expected {expected}"))
    }

    fn invalid_value(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::new(format!("invalid value, expected {expected}"))
    }
}

pub struct Decoder(pub Json);

impl Decoder {
    fn is_not(&self, expected: &dyn Expected) -> Misfit {
        let text: String =
            self.0.to_text().unwrap_or_default().chars().take(MAX_QUOTED_CHARS).collect();
        let found = match text.as_bytes().first() {
            Some(b'{') => "an object",
            Some(b'[') => "an array",
            _ => &text,
        };
        Misfit::new(format!("found {found}, expected {expected}"))
    }

    fn boolean(self, expected: &dyn Expected) -> Result<bool> {
        self.0.0.as_bool().ok_or_else(|| self.is_not(expected))
    }

    fn number(self, expected: &dyn Expected) -> Result<f64> {
        self.0.as_number().ok_or_else(|| self.is_not(expected))
    }

    fn integer(self, least: f64, expected: &dyn Expected) -> Result<i64> {
        let number = self.0.as_number().filter(|it| *it >= least && is_safe_integer(*it));
        number.map(|it| it as i64).ok_or_else(|| self.is_not(expected))
    }

    fn string(self, expected: &dyn Expected) -> Result<String> {
        self.0.as_string().ok_or_else(|| self.is_not(expected))
    }

    fn items(self, expected: &dyn Expected) -> Result<Items> {
        match self.0.0.dyn_ref::<js_sys::Array>() {
            Some(array) => {
                Ok(Items { next: 0, count: array.length(), array: self.0.0.unchecked_into() })
            }
            None => Err(self.is_not(expected)),
        }
    }

    fn entries(self, expected: &dyn Expected) -> Result<Entries> {
        match self.0.is_object() {
            true => {
                Ok(Entries { keys: self.0.keys().into_iter(), key: String::new(), object: self.0 })
            }
            false => Err(self.is_not(expected)),
        }
    }

    fn members(self, names: Fields, expected: &dyn Expected) -> Result<Members> {
        if !self.0.is_object() {
            return Err(self.is_not(expected));
        }
        let keys = KEYS.with_borrow_mut(|known| {
            let found =
                known.iter().find(|(other, _)| std::ptr::eq(*other, names)).map(|(_, keys)| *keys);
            found.unwrap_or_else(|| {
                let keys = &*Vec::leak(names.iter().map(|name| JsValue::from_str(name)).collect());
                known.push((names, keys));
                keys
            })
        });
        Ok(Members {
            object: self.0.0.unchecked_into(),
            names,
            keys,
            next: 0,
            value: JsValue::UNDEFINED,
        })
    }

    /// A variant is its name, or an object whose one key is its name.
    fn variant(self, expected: &dyn Expected) -> Result<Variant> {
        match (self.0.as_string(), &self.0.keys()[..]) {
            (Some(name), _) => Ok(Variant { name, value: Json::NULL }),
            (None, [name]) => {
                Ok(Variant { name: name.clone(), value: self.0.get(name).unwrap_or(Json::NULL) })
            }
            _ => Err(self.is_not(expected)),
        }
    }
}

fn is_safe_integer(number: f64) -> bool {
    number.abs() <= MAX_SAFE_INTEGER && number.trunc() == number
}

/// Writes the methods that read a value in one way, and give it to the visitor.
macro_rules! read {
    ($($($method:ident)+ => |$from:ident, $visitor:ident| $body:expr;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value> {
            let $from = self;
            $body
        }
    )+)+};
}

impl<'de> de::Deserializer<'de> for Decoder {
    type Error = Misfit;

    read! {
        deserialize_bool => |from, visitor| from.boolean(&visitor).and_then(|it| visitor.visit_bool(it));
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 =>
            |from, visitor| from.integer(f64::MIN, &visitor).and_then(|it| visitor.visit_i64(it));
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 =>
            |from, visitor| from.integer(0.0, &visitor).and_then(|it| visitor.visit_u64(it as u64));
        deserialize_f32 deserialize_f64 => |from, visitor| from.number(&visitor).and_then(|it| visitor.visit_f64(it));
        deserialize_char deserialize_str deserialize_string deserialize_identifier =>
            |from, visitor| from.string(&visitor).and_then(|it| visitor.visit_string(it));
        deserialize_seq deserialize_bytes deserialize_byte_buf =>
            |from, visitor| from.items(&visitor).and_then(|it| visitor.visit_seq(it));
        deserialize_map => |from, visitor| from.entries(&visitor).and_then(|it| visitor.visit_map(it));
        deserialize_ignored_any => |_from, visitor| visitor.visit_unit();
        deserialize_unit => |from, visitor| match from.0.0.is_null_or_undefined() {
            true => visitor.visit_unit(),
            false => Err(from.is_not(&visitor)),
        };
        deserialize_option => |from, visitor| match from.0.0.is_null_or_undefined() {
            true => visitor.visit_none(),
            false => visitor.visit_some(from),
        };
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let value = &self.0.0;
        match value.as_f64() {
            Some(number) if !is_safe_integer(number) => visitor.visit_f64(number),
            Some(number) if number < 0.0 => visitor.visit_i64(number as i64),
            Some(number) => visitor.visit_u64(number as u64),
            None if value.is_null_or_undefined() => visitor.visit_unit(),
            None if value.is_string() => self.deserialize_string(visitor),
            None if value.is_array() => self.deserialize_seq(visitor),
            None if value.is_object() => self.deserialize_map(visitor),
            None => self.deserialize_bool(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == AS_IS {
            HANDED_OVER.set(Some(self.0.clone()));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: Fields,
        visitor: V,
    ) -> Result<V::Value> {
        self.members(names, &visitor).and_then(|it| visitor.visit_map(it))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Fields, visitor: V) -> Result<V::Value> {
        self.variant(&visitor).and_then(|it| visitor.visit_enum(it))
    }
}

struct Items {
    array: js_sys::Array,
    next: u32,
    count: u32,
}

impl Items {
    fn next(&mut self) -> Option<Decoder> {
        self.next += 1;
        (self.next <= self.count).then(|| Decoder(Json(self.array.get(self.next - 1))))
    }

    fn blame(&self, misfit: Misfit) -> Misfit {
        misfit.under(&["[", &(self.next - 1).to_string(), "]"])
    }
}

impl<'de> de::SeqAccess<'de> for Items {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next()
            .map(|item| seed.deserialize(item).map_err(|misfit| self.blame(misfit)))
            .transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count.saturating_sub(self.next) as usize)
    }
}

/// The fields of a struct that an object has. Its other keys are never looked at.
struct Members {
    object: Indexed,
    names: Fields,
    keys: &'static [JsValue],
    next: usize,
    value: JsValue,
}

impl Members {
    fn next(&mut self) -> Option<&'static str> {
        loop {
            self.value = self.object.field(self.keys.get(self.next)?);
            self.next += 1;
            if !self.value.is_undefined() {
                return self.names.get(self.next - 1).copied();
            }
        }
    }

    fn take(&mut self) -> Decoder {
        Decoder(Json(std::mem::take(&mut self.value)))
    }

    fn blame(&self, misfit: Misfit) -> Misfit {
        misfit.under(&[".", self.names[self.next - 1]])
    }
}

impl<'de> de::MapAccess<'de> for Members {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next().map(|name| seed.deserialize(StrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.take()).map_err(|misfit| self.blame(misfit))
    }
}

struct Entries {
    object: Json,
    keys: std::vec::IntoIter<String>,
    key: String,
}

impl<'de> de::MapAccess<'de> for Entries {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some(key) = self.keys.next() else { return Ok(None) };
        self.key = key;
        seed.deserialize(Decoder(Json::string(&self.key))).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        let value = self.object.get(&self.key).unwrap_or(Json::NULL);
        seed.deserialize(Decoder(value)).map_err(|misfit| misfit.under(&[".", &self.key]))
    }
}

struct Variant {
    name: String,
    value: Json,
}

impl Variant {
    fn read<T>(self, read: impl FnOnce(Decoder) -> Result<T>) -> Result<T> {
        read(Decoder(self.value)).map_err(|misfit| misfit.under(&[".", &self.name]))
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
        self.read(de::Deserialize::deserialize)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        self.read(|value| seed.deserialize(value))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.read(|value| de::Deserializer::deserialize_seq(value, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Fields, visitor: V) -> Result<V::Value> {
        self.read(|value| de::Deserializer::deserialize_struct(value, "", names, visitor))
    }
}

/// Lets a struct have a field of any JSON, such as a schema.
impl<'de> de::Deserialize<'de> for Json {
    fn deserialize<D: de::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        struct AsIs;
        impl<'de> Visitor<'de> for AsIs {
            type Value = Json;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a value from the host")
            }

            fn visit_newtype_struct<D: de::Deserializer<'de>>(
                self,
                _: D,
            ) -> std::result::Result<Json, D::Error> {
                HANDED_OVER.take().ok_or_else(|| {
                    de::Error::custom("a `Json` field cannot be flattened or untagged")
                })
            }
        }
        from.deserialize_newtype_struct(AS_IS, AsIs)
    }
}
