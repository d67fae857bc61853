//! Two lists, which count their changes.

use std::collections::HashMap;

use serde_json::{Value, json};

pub const LISTS: [&str; 2] = ["A", "B"];

#[derive(Default)]
pub struct Server {
    versions: HashMap<String, u64>,
    /// How often each write has run, by its id.
    pub runs: HashMap<u64, u32>,
}

impl Server {
    pub fn read(&self, list: &str) -> Value {
        json!({ "list": list, "version": self.versions.get(list).unwrap_or(&0) })
    }

    pub fn change(&mut self, list: &str) {
        *self.versions.entry(list.into()).or_default() += 1;
    }

    /// `show` reads, `add` is a write, and `set` is an idempotent one.
    pub fn run(&mut self, call: &Value) -> Value {
        let list = call["arguments"]["list"].as_str().unwrap();
        if let Some(id) = write_id(call) {
            let runs = self.runs.entry(id).or_default();
            *runs += 1;
            match *runs {
                1 => self.change(list),
                _ => assert_eq!(call["name"], "set", "write {id} was made twice"),
            }
        }
        self.read(list)
    }
}

pub fn write_id(call: &Value) -> Option<u64> {
    call["arguments"]["id"].as_u64()
}
