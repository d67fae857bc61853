//! A widget's tools, as they follow from the contract and the marks in its compiled view.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::json;
use widget_protocol::{Widget, tool};

/// Find.
#[tool(output = Self)]
struct Find {}

/// Show.
#[tool(output = Self, widget = "map", after = Find)]
struct Show {}

/// Save.
#[tool(output = Self)]
struct Save {}

/// Zoom.
#[tool(output = Self)]
struct Zoom {}

/// One of two.
#[tool(output = Self, name = "twin")]
struct Elder {}

/// The other.
#[tool(output = Self, name = "twin")]
struct Younger {}

/// The names of the server's tools and the view's own, or the error.
fn found(mut widget: Widget, wasm: &str) -> Result<String, String> {
    widget.find_tools("map", wasm.as_bytes()).map_err(|error| error.to_string())?;
    let served = json!(widget.manifest_entry("map", str::to_owned).tools);
    let names = |tools: &serde_json::Value| {
        let tools = tools.as_array().unwrap().iter();
        tools.map(|it| it["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    Ok(format!("{} | {}", names(&served), names(&widget.page_config("map", "1")["viewTools"])))
}

fn declared() -> Widget {
    Widget::new("A map.").with_contract()
}

#[test]
fn a_widget_has_the_tools_that_lead_to_it_and_those_that_it_uses() {
    assert_eq!(found(declared(), "save zoom").unwrap(), "find show | ");
    let wasm = "\u{1}tool:save\u{1}text\u{1}view:zoom\u{1}\u{1}tool: a hammer\u{1}";
    assert_eq!(found(declared(), wasm).unwrap(), "find save show | zoom");
}

#[test]
fn a_declaration_by_hand_has_only_what_it_lists() {
    let widget = Widget::new("A map.").tool::<Show>();
    assert_eq!(found(widget, "\u{1}tool:save\u{1}").unwrap(), "show | ");
}

#[test]
fn a_tool_with_no_one_definition_is_named() {
    assert!(found(declared(), "\u{1}tool:lost\u{1}").unwrap_err().contains("`lost`"));
    let wasm = "\u{1}tool:twin\u{1}";
    assert!(found(declared(), wasm).unwrap_err().contains("two different tools are named `twin`"));
    assert_eq!(found(declared().tool::<Elder>(), wasm).unwrap(), "twin find show | ");
}
