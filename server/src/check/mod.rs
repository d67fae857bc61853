//! Holds a call to its schemas, which say more than the types do, such as ranges.

mod explain;
mod lenient;
pub(crate) mod numbers;

use jsonschema::Validator;
use serde::de::DeserializeOwned;
use serde_json::Value;
use widget_protocol::{JsonObject, Schemas};

use self::explain::mistakes;
use crate::ToolError;

/// Arguments with more fields than this are not searched for the one that serde did not name.
const MAX_SEARCHED_FIELDS: usize = 50;

pub(crate) struct Checker {
    schema: Value,
    input: Validator,
    /// Only explains what serde has refused, since a type may take more than its format says.
    formats: Validator,
    output: Validator,
}

impl Checker {
    pub fn new(Schemas { input, output }: Schemas) -> Result<Self, String> {
        let validator = |schema: &JsonObject, has_formats| {
            if schema.get("type") != Some(&"object".into()) {
                return Err("most clients take only objects. Wrap the value in a struct".into());
            }
            let options = jsonschema::options().should_validate_formats(has_formats);
            options.build(&schema.clone().into()).map_err(|error| error.to_string())
        };
        Ok(Self {
            formats: validator(&input, true)?,
            output: validator(&output, false)?,
            input: validator(&input, false)?,
            schema: input.into(),
        })
    }

    pub fn decode<T: DeserializeOwned>(&self, mut arguments: Value) -> Result<T, ToolError> {
        if !self.input.is_valid(&arguments) {
            lenient::mend(&mut arguments, &self.schema);
            if let Some(mistakes) = mistakes(&self.input, &arguments) {
                return Err(ToolError::invalid_arguments(mistakes));
            }
        }
        numbers::whole_floats_to_integers(&mut arguments);
        if let Some(mistake) = numbers::inexact_integer(&arguments) {
            return Err(ToolError::invalid_arguments(mistake));
        }
        let decode = |arguments: &Value| serde_path_to_error::deserialize::<_, T>(arguments);
        decode(&arguments).map_err(|error| {
            let named = mistakes(&self.formats, &arguments).unwrap_or_else(|| {
                let why = error.inner().to_string();
                let is_same =
                    |less: &Value| decode(less).is_err_and(|it| it.inner().to_string() == why);
                let path = match error.path().iter().next() {
                    Some(_) => Some(error.path().to_string()),
                    None => field_at_fault(&arguments, &is_same),
                };
                path.map_or(why.clone(), |path| format!("`{path}`: {why}"))
            });
            ToolError::invalid_arguments(named)
        })
    }

    pub fn check_output(&self, output: &Value) -> Result<(), ToolError> {
        match mistakes(&self.output, output) {
            Some(why) => {
                Err(ToolError::internal(format_args!("the result breaks its schema: {why}")))
            }
            None => Ok(()),
        }
    }
}

/// serde loses its place under `flatten`. The field at fault is the one without which the error changes.
fn field_at_fault(arguments: &Value, fails_alike: &dyn Fn(&Value) -> bool) -> Option<String> {
    let fields = arguments.as_object().filter(|it| it.len() <= MAX_SEARCHED_FIELDS)?;
    let mut less = arguments.clone();
    let mut is_at_fault = |name: &&String| {
        let Some(value) = less.as_object_mut().and_then(|it| it.shift_remove(*name)) else {
            return false;
        };
        let is_needed = !fails_alike(&less);
        less[*name] = value;
        is_needed
    };
    // A required field outside the flattened part changes it too, and those come first.
    fields.keys().rev().find(&mut is_at_fault).cloned()
}
