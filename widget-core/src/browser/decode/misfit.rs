//! The decoder's error, which never formats a float.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

/// Why a value does not fit, and the path to it. It is boxed to keep results small.
#[derive(Debug)]
pub struct Misfit(Box<(String, String)>);

pub type Result<T> = std::result::Result<T, Misfit>;

impl Misfit {
    pub(super) fn new(why: String) -> Self {
        Self(Box::new((why, String::new())))
    }

    pub(super) fn under(mut self, step: &[&str]) -> Self {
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
