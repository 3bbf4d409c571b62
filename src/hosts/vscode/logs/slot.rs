//! Fills the few fields that matter from JSON of any size and shape, and passes over the rest.
//!
//! Derived structs would do for a snapshot, but a mutation addresses a field by its path. One
//! trait serves both, and a value of an unexpected type is left out rather than an error.

use std::cell::Cell;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use smol_str::SmolStr;

use crate::sessions::json::MOST_ITEMS;

/// A place for one JSON value.
pub trait Slot {
    fn clear(&mut self);

    /// The place for a member of an object, if that member is kept.
    fn field(&mut self, _key: &str, _line: usize) -> Option<&mut dyn Slot> {
        None
    }

    fn list(&mut self) -> Option<&mut dyn List> {
        None
    }

    fn put(&mut self, _value: Scalar<'_>) {}

    /// Whether it takes its whole value as JSON text.
    fn is_verbatim(&self) -> bool {
        false
    }
}

pub enum Scalar<'a> {
    Text(&'a str),
    Number(u64),
    Flag(bool),
}

pub trait List {
    fn count(&self) -> usize;
    /// Removes the items from `start` up to `end`, as far as there are any.
    fn remove(&mut self, start: usize, end: usize);
    fn grow(&mut self) -> &mut dyn Slot;
    fn item(&mut self, index: usize) -> Option<&mut dyn Slot>;
}

/// Reads a value into `slot`; a list is appended to what the slot holds.
pub struct Fill<'a> {
    pub slot: &'a mut dyn Slot,
    /// The line that is being read.
    pub line: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Fill<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.slot.is_verbatim() {
            self.slot.put(Scalar::Text(Box::<RawValue>::deserialize(json)?.get()));
            return Ok(());
        }
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Fill<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<SmolStr>()? {
            match self.slot.field(&key, self.line.get()) {
                Some(slot) => map.next_value_seed(Fill { slot, line: self.line })?,
                None => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Some(list) = self.slot.list() else { return IgnoredAny.visit_seq(items).map(drop) };
        while items.next_element_seed(Append { list, line: self.line })?.is_some() {}
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.slot.put(Scalar::Text(text));
        Ok(())
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.slot.put(Scalar::Number(number));
        Ok(())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<(), E> {
        self.slot.put(Scalar::Flag(flag));
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }
}

/// Grows the list only once another item is known to follow.
struct Append<'a> {
    list: &'a mut dyn List,
    line: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Append<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        if self.list.count() >= MOST_ITEMS {
            return Err(serde::de::Error::custom("too many items"));
        }
        Fill { slot: self.list.grow(), line: self.line }.deserialize(json)
    }
}

impl<T: Slot + Default> Slot for Vec<T> {
    fn clear(&mut self) {
        Vec::clear(self);
    }

    fn list(&mut self) -> Option<&mut dyn List> {
        Some(self)
    }
}

impl<T: Slot + Default> List for Vec<T> {
    fn count(&self) -> usize {
        self.len()
    }

    fn remove(&mut self, start: usize, end: usize) {
        let end = end.min(self.len());
        self.drain(start.min(end)..end);
    }

    fn grow(&mut self) -> &mut dyn Slot {
        self.push_mut(T::default())
    }

    fn item(&mut self, index: usize) -> Option<&mut dyn Slot> {
        Some(self.get_mut(index)?)
    }
}

impl Slot for Option<SmolStr> {
    fn clear(&mut self) {
        *self = None;
    }

    fn put(&mut self, value: Scalar<'_>) {
        if let Scalar::Text(text) = value {
            *self = (!text.is_empty()).then(|| text.into());
        }
    }
}

/// A small code. Flags that later became codes read as 0 and 1.
impl Slot for Option<u8> {
    fn clear(&mut self) {
        *self = None;
    }

    fn put(&mut self, value: Scalar<'_>) {
        *self = match value {
            Scalar::Number(number) => number.try_into().ok(),
            Scalar::Flag(flag) => Some(flag.into()),
            Scalar::Text(_) => None,
        };
    }
}

/// Declares an object by the members that are kept of it.
macro_rules! object {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $key:literal => $field:ident: $kind:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub struct $name {
            $($(#[$about])* pub $field: $kind,)+
        }

        impl Slot for $name {
            fn clear(&mut self) {
                *self = Self::default();
            }

            fn field(&mut self, key: &str, _line: usize) -> Option<&mut dyn Slot> {
                match key {
                    $($key => Some(&mut self.$field),)+
                    _ => None,
                }
            }
        }
    };
}
pub(super) use object;

/// A slot that remembers the line on which it was last written; 0 if it never was.
#[derive(Default)]
pub struct Placed<T> {
    pub value: T,
    pub line: usize,
}

impl<T: Slot> Slot for Placed<T> {
    fn clear(&mut self) {
        self.value.clear();
        self.line = 0;
    }

    fn field(&mut self, key: &str, line: usize) -> Option<&mut dyn Slot> {
        let slot = self.value.field(key, line)?;
        self.line = line;
        Some(slot)
    }
}
