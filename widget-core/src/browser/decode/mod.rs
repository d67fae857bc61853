//! A serde deserializer over JavaScript's JSON values, which agrees with `serde_json::from_value`.
//!
//! serde-wasm-bindgen has one, whose errors bring Rust's float formatting into every page and do not
//! say where a value failed. This one keeps all that it can out of generic code, for the same reason.

mod access;
mod key;
mod misfit;

use std::{cell::Cell, fmt};

use access::{Entries, Items, Variant};
pub use misfit::Misfit;
use misfit::Result;
use serde::de::{self, Expected, Visitor};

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
        if self.0.0.is_array() { Ok(Items::new(self.0.0)) } else { Err(self.is_not(expected)) }
    }

    fn entries(self, names: Fields, expected: &dyn Expected) -> Result<Entries> {
        match self.0.is_object() {
            true => Ok(Entries::new(self.0.0, names)),
            false => Err(self.is_not(expected)),
        }
    }

    fn visit_entries<'de, V: Visitor<'de>>(self, names: Fields, visitor: V) -> Result<V::Value> {
        let mut entries = self.entries(names, &visitor)?;
        let value = visitor.visit_map(&mut entries)?;
        entries.end()?;
        Ok(value)
    }

    fn variant(self, expected: &dyn Expected) -> Result<Variant> {
        Variant::new(&self.0).ok_or_else(|| self.is_not(expected))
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
        deserialize_bytes deserialize_byte_buf => |from, visitor| match from.0.0.is_string() {
            true => from.deserialize_string(visitor),
            false => from.deserialize_seq(visitor),
        };
        deserialize_map => |from, visitor| from.visit_entries(&[], visitor);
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

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let mut items = self.items(&visitor)?;
        let value = visitor.visit_seq(&mut items)?;
        items.end()?;
        Ok(value)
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
        match self.0.0.is_array() {
            true => self.deserialize_seq(visitor),
            false => self.visit_entries(names, visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Fields, visitor: V) -> Result<V::Value> {
        self.variant(&visitor).and_then(|it| visitor.visit_enum(it))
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
