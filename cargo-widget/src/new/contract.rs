//! Rust types from a server's `tools/list`.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use heck::{ToSnakeCase, ToUpperCamelCase};
use serde_json::Value;

/// Stands for whatever has no one Rust type.
const ANY: &str = "serde_json::Value";
const MAX_DEPTH: usize = 32;

pub struct Contract {
    /// `tools.rs`.
    pub source: String,
    /// The type of the tool that the widget shows.
    pub shown: String,
    /// A label and a text for each field of that tool's `output`.
    pub rows: String,
    /// An expression for a value of that output.
    pub sample: &'static str,
}

pub fn is_keyword(word: &str) -> bool {
    "abstract as async await become box break const continue crate do dyn else enum extern false final fn for gen if impl \
     in let loop macro match mod move mut override priv pub ref return self static struct super trait true try type \
     typeof unsafe unsized use virtual where while yield"
        .split(' ')
        .any(|keyword| keyword == word)
}

pub fn generate(tools: &[Value], wanted: Option<&str>) -> Result<Contract> {
    let names =
        || tools.iter().filter_map(|tool| tool["name"].as_str()).collect::<Vec<_>>().join(", ");
    let shown = match wanted {
        Some(name) => tools
            .iter()
            .find(|it| it["name"] == name)
            .with_context(|| format!("the server has no tool `{name}`. It has: {}", names()))?,
        None => tools
            .iter()
            .find(|it| it["outputSchema"].is_object())
            .or(tools.first())
            .context("the server has no tools")?,
    };
    let taken = "Box Default Err None Ok Option Result Self Some String  Vec"
        .split(' ')
        .map(String::from)
        .collect();
    let mut writer = Writer {
        items: Vec::new(),
        taken,
        references: HashMap::new(),
        root: &Value::Null,
        depth: 0,
    };
    let mut contract = Contract {
        source: String::new(),
        shown: String::new(),
        rows: String::new(),
        sample: "Default::default()",
    };
    for tool in tools {
        let (wire_name, position) = (tool["name"].as_str().unwrap_or_default(), writer.items.len());
        let name = unique(wire_name.to_upper_camel_case(), "Tool", &mut writer.taken);
        let output_name = format!("{name}Output");
        let output = writer.within(&tool["outputSchema"]).kind(&tool["outputSchema"], &output_name);
        if tool == shown {
            if output == ANY {
                // Its default is null, which is no result.
                contract.sample = "serde_json::json!({})";
            }
            (contract.shown, contract.rows) =
                (name.clone(), rows(&tool["outputSchema"], output == output_name));
        }
        let hints = [
            ("readOnlyHint", "read_only"),
            ("destructiveHint", "destructive"),
            ("idempotentHint", "idempotent"),
            ("openWorldHint", "open_world"),
        ];
        // MCP ignores `destructiveHint` on a read-only tool.
        let is_on = |hint: &str| {
            tool["annotations"][hint] == true
                && (hint != "destructiveHint" || tool["annotations"]["readOnlyHint"] != true)
        };
        let mut options: String = hints
            .iter()
            .filter(|(hint, _)| is_on(hint))
            .map(|(_, option)| format!(", {option}"))
            .collect();
        options += if tool == shown { ", widget = \"widget\"" } else { "" };
        let description =
            Some(docs(tool, "")).filter(|it| !it.is_empty()).unwrap_or(format!("/// {name}.\n"));
        let fields = writer.within(&tool["inputSchema"]).fields(&tool["inputSchema"], &name);
        writer.items.insert(position, format!("{description}#[tool(name = {wire_name:?}, output = {output}{options})]\npub struct {name} {{\n{fields}}}\n"));
    }
    let imports = if writer.items.len() > tools.len() { "{data, tool}" } else { "tool" };
    contract.source = format!(
        "//! The server's tools, as its `tools/list` described them.\n\nuse widget_protocol::{imports};\n\n{}",
        writer.items.join("\n")
    );
    Ok(contract)
}

fn rows(schema: &Value, is_struct: bool) -> String {
    match is_struct {
        true => field_names(schema)
            .map(|(key, _, name)| format!("\n        ({key:?}, json!(output.{name})),"))
            .collect(),
        false => "\n        (\"result\", json!(output)),".into(),
    }
}

/// Each property's key and schema, and its name in Rust.
fn field_names(schema: &Value) -> impl Iterator<Item = (&String, &Value, String)> {
    let mut taken = HashSet::new();
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(move |(key, it)| (key, it, unique(key.to_snake_case(), "field", &mut taken)))
}

/// An identifier like `wanted`, which is not in `taken` and then is.
fn unique(wanted: String, prefix: &str, taken: &mut HashSet<String>) -> String {
    let plain: String = wanted.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    let base = match plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        true if is_keyword(&plain) => plain + "_",
        true => plain,
        false => format!("{prefix}{plain}"),
    };
    let numbered = (2..).map(|number| format!("{base}{number}"));
    [base.clone()]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}

/// One line, so that no part of a server's text can be code, or a doctest.
fn docs(schema: &Value, indent: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || ('\u{202a}'..='\u{202e}').contains(&c)
            || ('\u{2066}'..='\u{2069}').contains(&c)
    };
    let words: Vec<&str> = schema["description"]
        .as_str()
        .unwrap_or_default()
        .split(is_gap)
        .filter(|it| !it.is_empty())
        .collect();
    let text = words.join(" ");
    if text.is_empty() {
        text
    } else {
        format!("{indent}/// {}\n", text.replace("```", "`").replace("~~~", "~"))
    }
}

struct Writer<'a> {
    items: Vec<String>,
    taken: HashSet<String>,
    /// The type of each `$ref` in this schema. It is [`ANY`] while it is being written, which ends a cycle.
    references: HashMap<&'a str, String>,
    root: &'a Value,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn within(&mut self, root: &'a Value) -> &mut Self {
        (self.root, self.references) = (root, [("#", ANY.into())].into());
        self
    }

    /// The Rust type of a schema. A struct or an enum that it needs is called `name`.
    fn kind(&mut self, schema: &'a Value, name: &str) -> String {
        self.depth += 1;
        let kind = if self.depth > MAX_DEPTH { ANY.into() } else { self.nested_kind(schema, name) };
        self.depth -= 1;
        kind
    }

    fn nested_kind(&mut self, schema: &'a Value, name: &str) -> String {
        if let Some(reference) = schema["$ref"].as_str() {
            if !self.references.contains_key(reference) {
                self.references.insert(reference, ANY.into());
                let target =
                    self.root.pointer(reference.trim_start_matches('#')).unwrap_or(&Value::Null);
                let kind = self.kind(
                    target,
                    &reference.rsplit('/').next().unwrap_or(name).to_upper_camel_case(),
                );
                self.references.insert(reference, kind);
            }
            return self.references[reference].clone();
        }
        let list = |key: &str| schema[key].as_array().map_or(&[][..], Vec::as_slice);
        let (nulls, choices): (Vec<_>, Vec<_>) =
            list("anyOf").iter().chain(list("oneOf")).partition(|it| it["type"] == "null");
        let types: Vec<&str> =
            list("type").iter().chain([&schema["type"]]).filter_map(Value::as_str).collect();
        let words: Vec<&str> = list("enum").iter().filter_map(Value::as_str).collect();
        let kind = match (
            &choices[..],
            &types.iter().copied().filter(|it| *it != "null").collect::<Vec<_>>()[..],
        ) {
            ([one], []) => self.kind(one, name),
            (_, ["string"] | [])
                if !words.is_empty()
                    && list("enum").iter().all(|it| it.is_string() || it.is_null()) =>
            {
                self.words(&words, name)
            }
            (_, ["string"]) => "String".into(),
            (_, ["integer"]) => "i64".into(),
            (_, ["number"]) => "f64".into(),
            (_, ["boolean"]) => "bool".into(),
            (_, ["array"]) if schema["prefixItems"].is_null() => {
                format!("Vec<{}>", self.kind(&schema["items"], &format!("{name}Item")))
            }
            ([], ["object"])
                if schema["properties"].as_object().is_some_and(|it| !it.is_empty()) =>
            {
                let name = unique(name.into(), "Type", &mut self.taken);
                let fields = self.fields(schema, &name);
                self.items.push(format!(
                    "#[data]\n#[derive(Default)]\npub struct {name} {{\n{fields}}}\n"
                ));
                name
            }
            ([], ["object"]) => format!(
                "std::collections::BTreeMap<String, {}>",
                self.kind(&schema["additionalProperties"], &format!("{name}Value"))
            ),
            _ => return ANY.into(),
        };
        if nulls.is_empty() && !types.contains(&"null") && !list("enum").contains(&Value::Null) {
            kind
        } else {
            optional(kind)
        }
    }

    fn words(&mut self, words: &[&str], name: &str) -> String {
        let (name, mut taken) =
            (unique(name.into(), "Type", &mut self.taken), HashSet::from(["Self".into()]));
        let variant = |word: &&str| {
            format!(
                "    #[serde(rename = {word:?})]\n    {},\n",
                unique(word.to_upper_camel_case(), "Is", &mut taken)
            )
        };
        self.items.push(format!(
            "#[data]\n#[derive(Default)]\npub enum {name} {{\n    #[default]\n{}}}\n",
            words.iter().map(variant).collect::<String>()
        ));
        name
    }

    fn fields(&mut self, schema: &'a Value, owner: &str) -> String {
        let field = |(key, field, name): (&String, &'a Value, String)| {
            let (mut text, mut kind) = (
                docs(field, "    "),
                self.kind(field, &format!("{owner}{}", key.to_upper_camel_case())),
            );
            if *key != name {
                text += &format!("    #[serde(rename = {key:?})]\n");
            }
            if !schema["required"]
                .as_array()
                .is_some_and(|required| required.iter().any(|it| it == key))
            {
                text += "    #[serde(skip_serializing_if = \"Option::is_none\")]\n";
                kind = optional(kind);
            }
            text + &format!("    pub {name}: {kind},\n")
        };
        field_names(schema).map(field).collect()
    }
}

fn optional(kind: String) -> String {
    if kind.starts_with("Option<") { kind } else { format!("Option<{kind}>") }
}
