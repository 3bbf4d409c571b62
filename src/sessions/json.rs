//! JSON values that borrow from the line, skip payloads and tolerate unexpected types.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::ids::Id;

/// The most items in an array of a row. Each takes far more memory than its text.
pub const MOST_ITEMS: usize = 100_000;

/// Any value, left as text until it is asked for. Null counts as absent.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(transparent)]
pub struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    /// As the log spells it, with quotes and escapes.
    pub fn raw(self) -> &'a str {
        self.0.map_or("", RawValue::get)
    }

    /// Whether it is there and is not an empty string.
    pub fn is_present(self) -> bool {
        !matches!(self.raw(), "" | "\"\"")
    }

    pub fn flag(self) -> Option<bool> {
        self.raw().parse().ok()
    }

    /// The value as a string, unless it is empty.
    pub fn text(self) -> Option<Cow<'a, str>> {
        let inner = self.raw().strip_prefix('"')?.strip_suffix('"')?;
        if inner.contains('\\') {
            // JavaScript writes half of a surrogate pair where it cuts a string; `String` refuses it.
            let mut json = serde_json::Deserializer::from_str(self.raw());
            json.deserialize_bytes(Lossy).ok().map(Cow::Owned)
        } else {
            (!inner.is_empty()).then_some(inner.into())
        }
    }

    /// The hash of the string value.
    pub fn id(self) -> Option<Id> {
        self.text().as_deref().map(Id::of)
    }

    /// The value as an owned string, unless it is too long for a name.
    pub fn name(self) -> Option<String> {
        const LONGEST: usize = 1024;
        self.text().filter(|text| text.len() <= LONGEST).map(Cow::into_owned)
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    /// The items of an array; none for any other value.
    pub fn items(self) -> Vec<Self> {
        self.parse::<List<Self>>().unwrap_or_default().0
    }

    /// The non-empty strings of an array.
    pub fn texts(self) -> impl Iterator<Item = Cow<'a, str>> {
        self.items().into_iter().filter_map(Self::text)
    }

    /// The member `key` of an object. Each call scans the object.
    pub fn get(self, key: &str) -> Self {
        let Some(raw) = self.0 else { return Self::default() };
        let mut json = serde_json::Deserializer::from_str(raw.get());
        json.deserialize_map(Member(key)).unwrap_or_default()
    }
}

struct Member<'k>(&'k str);

impl<'de> Visitor<'de> for Member<'_> {
    type Value = Field<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Field<'de>, A::Error> {
        let mut found = Field::default();
        while let Some((key, value)) = map.next_entry::<Field, Field>()? {
            if key.text().as_deref() == Some(self.0) {
                found = value;
            }
        }
        Ok(found)
    }
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

/// An object, parsed in the same pass as its row. A value of another type gives the default.
#[derive(Default)]
pub struct Object<T>(pub T);

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(ObjectVisitor(PhantomData)).map(Self)
    }
}

struct ObjectVisitor<T>(PhantomData<T>);

macro_rules! default_for {
    ($($visit:ident($($kind:ty)?)),*) => {$(
        fn $visit<E: Error>(self $(, _: $kind)?) -> Result<Self::Value, E> {
            Ok(Default::default())
        }
    )*};
}

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for ObjectVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| T::default())
    }

    default_for!(visit_unit(), visit_bool(bool), visit_str(&str));
    default_for!(visit_u64(u64), visit_i64(i64), visit_f64(f64));
}

/// An array, parsed in the same pass as its row. A string in its place gives no items.
#[derive(Default)]
pub struct List<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_option(ListVisitor(PhantomData)).map(Self)
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or a string")
    }

    fn visit_some<D: Deserializer<'de>>(self, json: D) -> Result<Vec<T>, D::Error> {
        // Asking for bytes takes an array or a string, and does not check the string's escapes.
        json.deserialize_bytes(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            if list.len() == MOST_ITEMS {
                return Err(Error::custom("too many items"));
            }
            list.push(item);
        }
        Ok(list)
    }

    default_for!(visit_none(), visit_bytes(&[u8]));
}
