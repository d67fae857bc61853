//! A request that is turned away before a tool runs.

use std::sync::{Arc, Mutex, PoisonError};

use axum::{
    http::{HeaderName, StatusCode, header},
    response::{IntoResponse, Response},
};
use rmcp::model::RequestId;

use crate::message::Fault;

/// An HTTP status with a JSON-RPC error.
pub(crate) struct Refusal {
    status: StatusCode,
    fault: Fault,
    header: Option<(HeaderName, String)>,
    id: Option<RequestId>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self::of(status, Fault::invalid(message))
    }

    pub fn of(status: StatusCode, fault: Fault) -> Self {
        Self { status, fault, header: None, id: None }
    }

    pub fn with_header(self, name: HeaderName, value: String) -> Self {
        Self { header: Some((name, value)), ..self }
    }

    pub fn answering(self, id: Option<RequestId>) -> Self {
        Self { id, ..self }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let error = self.fault.report(self.id);
        (self.status, self.header.map(|header| [header]), json_body(&error)).into_response()
    }
}

pub(crate) fn json_body(value: &serde_json::Value) -> impl IntoResponse + use<> {
    ([(header::CONTENT_TYPE, "application/json")], value.to_string())
}

/// Lets a check that runs inside rmcp set the HTTP response.
#[derive(Clone, Default)]
pub(crate) struct RefusalSlot(Arc<Mutex<Option<Refusal>>>);

impl RefusalSlot {
    pub fn replace(&self, refusal: Option<Refusal>) -> Option<Refusal> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), refusal)
    }
}
