//! Typed views of JSON objects.
//!
//! A view wraps the JSON and reads a field only when asked, so a page carries code only for the
//! fields that it uses, and one field of the wrong type does not cost the reader the others.

use super::Payload;

/// A JSON object whose fields have types.
pub trait Object<P>: Sized {
    /// Views any value as this object. What it lacks reads as absent.
    fn view(json: P) -> Self;
    /// The JSON that it views.
    fn into_json(self) -> P;
}

/// A request or notification. The implementing type is its parameters.
pub trait Message<P: Clone>: Object<P> {
    /// Its method.
    const METHOD: &'static str;

    /// Views `params` as this message, if `method` is its method.
    fn of(method: &str, params: &P) -> Option<Self> {
        (method == Self::METHOD).then(|| Self::view(params.clone()))
    }
}

/// A message that is answered.
pub trait Request<P: Clone>: Message<P> {
    /// What it is answered with.
    type Result: Object<P>;
}

/// A message that is not answered.
pub trait Notification<P: Clone>: Message<P> {}

/// The type of an [`Object`]'s field.
pub trait Field<P> {
    /// What a writer passes.
    type Given<'a>;
    /// What a reader gets, who cannot count on the writer.
    type Read;

    /// Sets the field of `object`.
    fn write(object: &mut P, key: &str, value: Self::Given<'_>);
    /// Reads the field of `object`.
    fn read(object: &P, key: &str) -> Self::Read;
}

/// A field that holds any JSON, such as a tool's arguments.
pub enum Any {}

impl<P: Payload> Field<P> for Any {
    type Given<'a> = &'a P;
    type Read = Option<P>;

    fn write(object: &mut P, key: &str, value: &P) {
        object.insert(key, value);
    }

    fn read(object: &P, key: &str) -> Option<P> {
        object.get(key)
    }
}

/// A field that a writer may leave out.
impl<P, T: Field<P>> Field<P> for Option<T> {
    type Given<'a> = Option<T::Given<'a>>;
    type Read = T::Read;

    fn write(object: &mut P, key: &str, value: Self::Given<'_>) {
        if let Some(value) = value {
            T::write(object, key, value);
        }
    }

    fn read(object: &P, key: &str) -> T::Read {
        T::read(object, key)
    }
}

impl<P: Payload, T: Object<P>> Field<P> for Vec<T> {
    type Given<'a> = Self;
    type Read = Self;

    fn write(object: &mut P, key: &str, items: Self) {
        object.insert(key, &P::array(&items.into_iter().map(T::into_json).collect::<Vec<_>>()));
    }

    fn read(object: &P, key: &str) -> Self {
        object.get(key).unwrap_or_else(P::null).items().into_iter().map(T::view).collect()
    }
}

/// Implements [`Field`] for types that stand for one JSON value each.
macro_rules! fields {
    ($($kind:ty: $given:ty => $read:ty, $to_json:expr, $from_json:expr;)+) => {$(
        impl<P: Payload> Field<P> for $kind {
            type Given<'a> = $given;
            type Read = $read;

            fn write(object: &mut P, key: &str, value: Self::Given<'_>) {
                object.insert(key, &$to_json(value));
            }

            fn read(object: &P, key: &str) -> $read {
                $from_json(object.get(key))
            }
        }
    )+};
}
pub(super) use fields;

fields! {
    String: &'a str => Option<String>, P::string, |it: Option<P>| it?.as_string();
    f64: f64 => Option<f64>, P::number, |it: Option<P>| it?.as_number();
    bool: bool => Option<bool>, P::boolean, |it: Option<P>| it?.as_bool();
}

/// Declares objects. Each gets `new`, which takes its fields in order, and a method for each field.
macro_rules! objects {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty = $key:expr),* $(,)? })+) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<P>(pub P);

        #[allow(missing_docs, clippy::too_many_arguments, clippy::new_without_default)]
        impl<P: Payload> $name<P> {
            pub const KEYS: &[&str] = &[$($key),*];

            pub fn new($($field: <$kind as Field<P>>::Given<'_>),*) -> Self {
                #[allow(unused_mut, reason = "some objects have no fields")]
                let mut object = P::empty();
                $(<$kind as Field<P>>::write(&mut object, $key, $field);)*
                Self(object)
            }

            $(pub fn $field(&self) -> <$kind as Field<P>>::Read {
                <$kind as Field<P>>::read(&self.0, $key)
            })*
        }

        impl<P> Object<P> for $name<P> {
            fn view(json: P) -> Self {
                Self(json)
            }

            fn into_json(self) -> P {
                self.0
            }
        }

        fields! {
            $name<P>: &'a Self => Self, |it: &Self| it.0.clone(),
                |it: Option<P>| Self(it.unwrap_or_else(P::null));
        }
    )+};
}
pub(super) use objects;

/// Binds objects to their methods and, for requests, to their results.
macro_rules! messages {
    ($($name:ident = $method:ident $(-> $result:ident)?;)+) => {$(
        impl<P: Clone> Message<P> for $name<P> {
            const METHOD: &'static str = crate::wire::method::$method;
        }
        messages!(@kind $name $($result)?);
    )+};
    (@kind $name:ident) => {
        impl<P: Clone> Notification<P> for $name<P> {}
    };
    (@kind $name:ident $result:ident) => {
        impl<P: Clone> Request<P> for $name<P> {
            type Result = $result<P>;
        }
    };
}
pub(super) use messages;
