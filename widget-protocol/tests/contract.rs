#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeMap;

use serde_json::json;
use widget_protocol::{
    FileParam, Manifest, ManifestError, Permission, ToolDefinition, Widget, data, tool,
};

/// Find places.
///
/// Call it first.
#[tool(output = Place, name = "find", title = "Find", app_only, read_only)]
struct FindPlaces {
    /// At most this many.
    #[schemars(range(max = 9))]
    limit: Option<u32>,
    near: Place,
}

#[data]
#[serde(rename_all = "camelCase")]
struct Place {
    post_code: String,
}

#[test]
fn a_definition_comes_from_the_types() {
    let place = json!({
        "type": "object",
        "properties": { "postCode": { "type": "string" } },
        "required": ["postCode"],
    });
    let limit = json!({
        "description": "At most this many.",
        "type": "integer",
        "minimum": 0,
        "maximum": 9,
    });
    let mut output = place.clone();
    output["properties"]["_next"] = json!({ "type": "string", "description": "What to do next." });
    let expected = json!({
        "name": "find",
        "title": "Find",
        "description": "Find places.\n\nCall it first.",
        "inputSchema": {
            "type": "object",
            "properties": { "limit": limit, "near": place },
            "required": ["near"],
        },
        "outputSchema": output,
        "annotations": {
            "readOnlyHint": true,
            "destructiveHint": false,
            "idempotentHint": false,
            "openWorldHint": false,
        },
        "_meta": {
            "ui": { "visibility": ["app"] },
            "openai/widgetAccessible": true,
            "openai/visibility": "private",
        },
    });
    assert_eq!(json!(ToolDefinition::of::<FindPlaces>()), expected);
}

#[test]
fn a_map_with_integer_keys_is_found() {
    /// Count things.
    #[tool(output = Self)]
    struct Count {
        by_name: BTreeMap<String, u32>,
        by_year: Vec<BTreeMap<i32, u32>>,
    }
    let widget = Widget::new("").tool::<FindPlaces>();
    assert_eq!(widget.number_keyed_map(), None);
    assert_eq!(widget.tool::<Count>().number_keyed_map().unwrap(), "count.by_year");
}

#[test]
fn status_texts_files_and_the_data_tool_are_declared_once() {
    /// Show photos.
    #[tool(output = Place, after = FindPlaces, invoking = "Opening", invoked = "Opened")]
    struct ShowPhotos {
        cover: FileParam,
        others: Vec<FileParam>,
        back: Option<FileParam>,
        near: Place,
    }
    let tool = json!(ToolDefinition::of::<ShowPhotos>());
    assert_eq!(tool["description"], "Show photos. Call find first.");
    assert_eq!(tool["_meta"]["openai/toolInvocation/invoking"], "Opening");
    assert_eq!(tool["_meta"]["openai/toolInvocation/invoked"], "Opened");
    assert_eq!(tool["_meta"]["openai/fileParams"], json!(["cover", "others", "back"]));
    let text = json!({ "type": "string" });
    let fields =
        json!({ "download_url": text, "file_id": text, "mime_type": text, "file_name": text });
    assert_eq!(tool["inputSchema"]["properties"]["cover"]["properties"], fields);
}

#[test]
fn a_widgets_metadata_is_written_in_both_forms() {
    use widget_protocol::wire::DisplayMode::{Fullscreen, Inline};
    let widget = Widget::new("A map.")
        .connect_domain("https://c")
        .resource_domain("https://r")
        .frame_domain("https://f")
        .redirect_domain("https://l")
        .permission(Permission::ClipboardWrite)
        .origin("https://o")
        .display_modes(&[Inline, Fullscreen])
        .border(false);
    let expected = json!({
        "ui": {
            "csp": {
                "connectDomains": ["https://c"],
                "resourceDomains": ["https://r"],
                "frameDomains": ["https://f"],
            },
            "permissions": { "clipboardWrite": {} },
            "prefersBorder": false,
            "availableDisplayModes": ["inline", "fullscreen"],
            "preferredDisplayMode": "inline",
        },
        "openai/ui": {
            "availableDisplayModes": ["inline", "fullscreen"],
            "preferredDisplayMode": "inline",
        },
        "openai/widgetDescription": "A map.",
        "openai/widgetPrefersBorder": false,
        "openai/widgetDomain": "https://o",
        "openai/widgetCSP": {
            "connect_domains": ["https://c"],
            "resource_domains": ["https://r"],
            "frame_domains": ["https://f"],
            "redirect_domains": ["https://l"],
        },
    });
    assert_eq!(json!(widget.resource_meta()), expected);
}

#[test]
fn times_ids_and_amounts_have_schemas() {
    /// Record a payment.
    #[tool(output = Self)]
    struct Pay {
        id: uuid::Uuid,
        day: chrono::NaiveDate,
        at: jiff::Timestamp,
        amount: rust_decimal::Decimal,
    }
    let fields = &ToolDefinition::of::<Pay>().output_schema["properties"];
    let formats = ["id", "day", "at"].map(|name| &fields[name]["format"]);
    assert_eq!(formats, ["uuid", "date", "date-time"]);
    assert_eq!(fields["amount"]["type"], "string");
}

const FORMAT_1: &str = include_str!("fixtures/manifest-1.json");

#[test]
fn a_manifest_of_format_1_opens_whole() {
    let stored: serde_json::Value = serde_json::from_str(FORMAT_1).unwrap();
    assert_eq!(json!(Manifest::parse(FORMAT_1).unwrap()), stored);
    let as_windows_saves_it = format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n"));
    assert_eq!(json!(Manifest::parse(&as_windows_saves_it).unwrap()), stored);
}

#[test]
fn a_manifest_of_a_later_format_is_named_as_such() {
    let parsed = Manifest::parse(r#"{ "formatVersion": 99, "widgets": "changed" }"#);
    assert!(matches!(parsed, Err(ManifestError::Newer(99))));
}

#[test]
fn mistakes_point_at_the_authors_code() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
