//! Building and editing MessagePack values.

use rmpv::Value;

/// The entries of a map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map(pub Vec<(Value, Value)>);

impl Map {
    pub fn with_capacity(entries: usize) -> Self {
        Self(Vec::with_capacity(entries))
    }

    /// The key must be new.
    pub fn add(&mut self, key: &str, value: impl Into<Value>) {
        self.0.push((key.into(), value.into()));
    }

    pub fn add_some(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.add(key, value);
        }
    }
}

impl From<Map> for Value {
    fn from(Map(entries): Map) -> Self {
        Self::Map(entries)
    }
}

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::Array(items.into_iter().map(Into::into).collect())
}

/// The entries of a map. A value that is still nil becomes a map; `None` for any other.
pub fn entries(map: &mut Value) -> Option<&mut Vec<(Value, Value)>> {
    if map.is_nil() {
        *map = Value::Map(Vec::new());
    }
    if let Value::Map(entries) = map { Some(entries) } else { None }
}

/// The value of a key, which is added with nil if the map lacks it.
pub fn slot(map: &mut Value, key: impl Into<Value>) -> Option<&mut Value> {
    let (entries, key) = (entries(map)?, key.into());
    let place = entries.iter().rposition(|entry| entry.0 == key).unwrap_or_else(|| {
        entries.push((key, Value::Nil));
        entries.len() - 1
    });
    Some(&mut entries[place].1)
}

/// Orders the keys of every map, numbers before strings. Of equal keys the last stays.
pub fn sort(value: &mut Value) {
    fn rank(key: &Value) -> (Option<&str>, Option<u64>, Option<i64>) {
        (key.as_str(), key.as_u64(), key.as_i64())
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(sort),
        Value::Map(entries) => {
            if !entries.is_sorted_by(|left, right| rank(&left.0) < rank(&right.0)) {
                entries.reverse();
                entries.sort_by(|left, right| rank(&left.0).cmp(&rank(&right.0)));
                entries.dedup_by(|left, right| left.0 == right.0);
            }
            entries.iter_mut().for_each(|(_, value)| sort(value));
        }
        _ => {}
    }
}
