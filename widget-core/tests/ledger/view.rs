//! What the hooks give the ledger, for data that is plain JSON.

use std::{any::Any, rc::Rc};

use serde_json::{Value, json};
use widget_core::{
    Result,
    ledger::{Change, Shape, Snapshot, Standing},
};
use widget_protocol::wire::message::CallTool;

pub struct List {
    pub interval: Option<f64>,
}

impl Shape<Value> for List {
    fn decode(&self, data: &Value) -> Result<Snapshot> {
        Ok(Rc::new(data.clone()))
    }

    fn read_call(&self, data: Option<&dyn Any>, _: Option<&Value>) -> Option<CallTool<Value>> {
        let list = &data?.downcast_ref::<Value>()?["list"];
        Some(CallTool::new("show", &json!({ "list": list }), None))
    }

    fn interval(&self, _: &dyn Any) -> Option<f64> {
        self.interval
    }

    fn show(&self, _: Standing<Value>) {}
}

/// A write to the list of this name.
pub struct Tick(pub Value);

impl Change<Value> for Tick {
    fn guess(&self, data: &mut dyn Any) {
        assert_eq!(data.downcast_ref::<Value>().unwrap()["list"], self.0, "shown in another list");
    }

    fn is_shown_by(&self, _: &dyn Any) -> bool {
        false
    }

    fn settle(&self, _: Option<&dyn Any>, result: &Value) -> Result<Option<Snapshot>> {
        Ok(Some(Rc::new(result.clone())))
    }

    fn saved(&self, _: &dyn Any) {}
}
