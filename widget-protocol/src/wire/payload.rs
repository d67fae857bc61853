//! JSON values, as far as the protocol looks into them.

/// A JSON value: the browser's own in a widget, and `serde_json`'s in a host or a native test.
pub trait Payload: Clone + 'static {
    /// Null.
    fn null() -> Self;
    /// A boolean.
    fn boolean(value: bool) -> Self;
    /// A number.
    fn number(number: f64) -> Self;
    /// A string.
    fn string(text: &str) -> Self;
    /// An array.
    fn array(items: &[Self]) -> Self;
    /// An object with no fields.
    fn empty() -> Self;
    /// The value that JSON text stands for.
    fn parse(text: &str) -> Option<Self>;

    /// Sets a field of an object.
    fn insert(&mut self, key: &str, value: &Self);

    /// A copy of an object without one field.
    #[must_use]
    fn without(&self, key: &str) -> Self;

    /// An object's field, unless it is absent or null.
    fn get(&self, key: &str) -> Option<Self>;
    /// An array's items; none for anything else.
    fn items(&self) -> Vec<Self>;
    /// The value, if it is a boolean.
    fn as_bool(&self) -> Option<bool>;
    /// The value, if it is a number.
    fn as_number(&self) -> Option<f64>;
    /// The value, if it is a string.
    fn as_string(&self) -> Option<String>;
    /// Whether it is an object.
    fn is_object(&self) -> bool;
    /// Whether both are the same JSON, in whatever order their keys are.
    fn same_as(&self, other: &Self) -> bool;
    /// Compact JSON text, unless the value has a cycle or is otherwise not JSON.
    fn to_text(&self) -> Option<String>;

    /// An object.
    fn object(fields: &[(&str, &Self)]) -> Self {
        let mut object = Self::empty();
        fields.iter().for_each(|(key, value)| object.insert(key, value));
        object
    }

    /// An object's field, if it is a string.
    fn get_string(&self, key: &str) -> Option<String> {
        self.get(key)?.as_string()
    }

    /// An object's field, if it is a number.
    fn get_number(&self, key: &str) -> Option<f64> {
        self.get(key)?.as_number()
    }
}

#[cfg(any(not(target_arch = "wasm32"), feature = "serde_json"))]
impl Payload for serde_json::Value {
    fn null() -> Self {
        Self::Null
    }

    fn boolean(value: bool) -> Self {
        value.into()
    }

    /// As in JavaScript, a whole number has no fraction.
    fn number(number: f64) -> Self {
        if number as i64 as f64 == number { (number as i64).into() } else { number.into() }
    }

    fn string(text: &str) -> Self {
        text.into()
    }

    fn array(items: &[Self]) -> Self {
        items.into()
    }

    fn empty() -> Self {
        serde_json::Map::new().into()
    }

    fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    fn insert(&mut self, key: &str, value: &Self) {
        if let Self::Object(fields) = self {
            fields.insert(key.into(), value.clone());
        }
    }

    fn without(&self, key: &str) -> Self {
        let mut fields = self.as_object().cloned().unwrap_or_default();
        fields.retain(|other, _| other != key);
        fields.into()
    }

    fn get(&self, key: &str) -> Option<Self> {
        self.get(key).filter(|value| !value.is_null()).cloned()
    }

    fn items(&self) -> Vec<Self> {
        self.as_array().cloned().unwrap_or_default()
    }

    fn as_bool(&self) -> Option<bool> {
        self.as_bool()
    }

    fn as_number(&self) -> Option<f64> {
        self.as_f64()
    }

    fn as_string(&self) -> Option<String> {
        self.as_str().map(Into::into)
    }

    fn is_object(&self) -> bool {
        self.is_object()
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }

    fn to_text(&self) -> Option<String> {
        Some(self.to_string())
    }
}
