//! Reading a JSON value as the schema means it, and saying what is wrong in JSON's terms.
//!
//! serde_json takes `1.0` for no integer, and its errors name Rust's types. It is quicker, though, so it reads a
//! message first, and [`Json`] reads again whatever it refuses.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use serde_json::Error;
use serde_json::value::RawValue;

/// A longer number is not quoted in an error.
const MAX_QUOTED_BYTES: usize = 40;

pub(crate) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// A value whose text is known to be JSON.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a>(pub &'a RawValue);

impl<'a> Json<'a> {
    pub(crate) fn fields(self) -> Result<Fields<'a>, Error> {
        self.parse("an object")
    }

    fn parse<T: Deserialize<'a>>(self, expected: impl Display) -> Result<T, Error> {
        T::deserialize(self.0).map_err(|_| self.is_not(expected))
    }

    fn whole<T: TryFrom<i128> + Display>(self, min: T, max: T) -> Result<T, Error> {
        let number = whole_number(self.0.get()).and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.is_not(format_args!("a whole number from {min} to {max}")))
    }

    fn is_not(self, expected: impl Display) -> Error {
        let text = self.0.get();
        let found = match text.as_bytes() {
            [b'{', ..] => "an object",
            [b'[', ..] => "an array",
            [b'"', ..] => "a string",
            _ if text.len() > MAX_QUOTED_BYTES => "a number so long",
            _ => text,
        };
        Error::custom(format_args!("expected {expected}, not {found}"))
    }

    fn is_string(self) -> bool {
        self.0.get().starts_with('"')
    }
}

/// The exact value of a JSON number, if it is whole. Going through `f64` would round.
fn whole_number(text: &str) -> Option<i128> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(0);
    }
    let zeros = exponent.parse::<i64>().ok()?.checked_add(whole.len() as i64 - significant.len() as i64)?;
    let scale = 10i128.checked_pow(zeros.try_into().ok()?)?;
    significant.parse::<i128>().ok()?.checked_mul(sign * scale)
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            visitor.$visit(self.whole(<$type>::MIN, <$type>::MAX)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Error;

    whole_numbers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let is_number = self.0.get().starts_with(|c: char| c == '-' || c.is_ascii_digit());
        visitor.visit_f64(self.parse(if is_number { "a number from -1e308 to 1e308" } else { "a number" })?)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_bool(self.parse("true or false")?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.is_string() { self.0.deserialize_string(visitor) } else { Err(self.is_not("a string")) }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.get() == "null" { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let items: Vec<&RawValue> = self.parse("an array")?;
        SeqDeserializer::new(items.into_iter().map(Json)).deserialize_any(visitor)
    }

    /// The only arrays of a fixed length are a cell's coordinates.
    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        const EXPECTED: &str = "an array of two numbers";
        let items: Vec<&RawValue> = self.parse(EXPECTED)?;
        if items.len() != length {
            return Err(Error::custom(format_args!("expected {EXPECTED}, not of {}", items.len())));
        }
        SeqDeserializer::new(items.into_iter().map(Json)).deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let fields = self.fields()?.into_iter().map(|(name, value)| (name, Json(value)));
        MapDeserializer::new(fields).deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.is_string() {
            return self.0.deserialize_enum(name, names, visitor);
        }
        let known: Vec<&str> = names.iter().copied().filter(|name| *name != "unknown").collect();
        Err(self.is_not(format_args!("one of {}", known.join(", "))))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct map identifier
    }
}

impl<'de> IntoDeserializer<'de, Error> for Json<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
