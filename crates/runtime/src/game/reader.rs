//! Gives parsed JSON to serde, as plainly as our own files need. serde_json's reader of values also takes a struct as an array
//! and a name as a number, and the code for that is a tenth of the WebAssembly.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::Value;

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a Value);

impl Reader<'_> {
    #[inline(never)]
    fn taken<T>(self, value: Option<T>, wanted: &str) -> Result<T, Error> {
        value.ok_or_else(|| Error::custom(format_args!("a value is not {wanted}")))
    }
}

impl<'a> IntoDeserializer<'a> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! read {
    ($($($method:ident $(($($more:ty),+))?)|+ => |$it:ident, $visitor:ident| $body:expr;)+) => {$(
        read!(@each $it, $visitor, $body; $($method $($($more),+)?;)+);
    )+};
    (@each $it:ident, $visitor:ident, $body:expr; $($method:ident $($more:ty),*;)+) => {$(
        fn $method<V: Visitor<'a>>(self, $(_: $more,)* $visitor: V) -> Result<V::Value, Error> {
            let $it = self;
            $body
        }
    )+};
}

type Name = &'static str;

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Error;

    read! {
        deserialize_bool => |it, to| to.visit_bool(it.taken(it.0.as_bool(), "a bool")?);
        deserialize_u16 | deserialize_u32 | deserialize_u64 => |it, to| to.visit_u64(it.taken(it.0.as_u64(), "a whole number")?);
        deserialize_f64 => |it, to| to.visit_f64(it.taken(it.0.as_f64(), "a number")?);
        deserialize_string | deserialize_identifier => |it, to| to.visit_str(it.taken(it.0.as_str(), "a text")?);
        deserialize_option => |it, to| if it.0.is_null() { to.visit_none() } else { to.visit_some(it) };
        deserialize_seq | deserialize_tuple(usize) => |it, to| {
            to.visit_seq(SeqDeserializer::new(it.taken(it.0.as_array(), "an array")?.iter().map(Reader)))
        };
        deserialize_struct(Name, &'static [Name]) => |it, to| {
            to.visit_map(MapDeserializer::new(it.taken(it.0.as_object(), "an object")?.iter().map(entry)))
        };
        deserialize_enum(Name, &'static [Name]) => |it, to| to.visit_enum(StrDeserializer::new(it.taken(it.0.as_str(), "a word")?));
        deserialize_ignored_any => |_it, to| to.visit_unit();
        deserialize_any => |it, _to| it.taken(None, "of a type that is stored");
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple_struct map
    }
}

fn entry<'a>((key, value): (&'a String, &'a Value)) -> (&'a str, Reader<'a>) {
    (key, Reader(value))
}
