//! An object's key, which may spell a number or a boolean.

use std::str::FromStr;

use serde::de::{self, Expected, Visitor, value::StrDeserializer};

use super::{Decoder, Fields, Json, Misfit, Result};
use crate::bridge::Payload;

pub struct Key<'a>(pub &'a str);

impl Key<'_> {
    fn is_not(&self, expected: &dyn Expected) -> Misfit {
        Decoder(Json::string(self.0)).is_not(expected)
    }

    /// Rust also reads `+1` and `01`, which JSON does not.
    fn exactly<T: FromStr + ToString>(&self, expected: &dyn Expected) -> Result<T> {
        let value = self.0.parse().ok().filter(|it: &T| it.to_string() == self.0);
        value.ok_or_else(|| self.is_not(expected))
    }

    fn float(&self, expected: &dyn Expected) -> Result<f64> {
        let number = Json::parse(self.0).and_then(|it| it.as_number());
        let number = number.filter(|it| it.is_finite() && self.0.trim_ascii() == self.0);
        number.ok_or_else(|| self.is_not(expected))
    }
}

/// Writes the methods that read a key in one way, and give it to one method of the visitor.
macro_rules! spell {
    ($($($method:ident)+ => $read:ident, $visit:ident;)+) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.$read(&visitor).and_then(|it| visitor.$visit(it))
        }
    )+)+};
}

impl<'de> de::Deserializer<'de> for Key<'_> {
    type Error = Misfit;

    spell! {
        deserialize_bool => exactly, visit_bool;
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => exactly, visit_i64;
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => exactly, visit_u64;
        deserialize_i128 => exactly, visit_i128;
        deserialize_u128 => exactly, visit_u128;
        deserialize_f32 deserialize_f64 => float, visit_f64;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: Fields, visitor: V) -> Result<V::Value> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    serde::forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}
