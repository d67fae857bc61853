//! All that the preview page can ask about: a server, local pages that stand in for its own, and a build's state.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::sync::{RwLock, watch};
use widget_protocol::wire::{method, widget_name};

use super::{Remote, cases};
use crate::{dist::Page, page};

pub struct Stage {
    name: String,
    /// Held for writing while the server restarts, so that requests wait and do not fail.
    pub remote: RwLock<Option<Remote>>,
    cases: PathBuf,
    pub state: watch::Sender<State>,
}

/// The maps are by widget, but for `errors`.
#[derive(Default)]
pub struct State {
    revision: u32,
    /// Raised to make the page list the tools again, or read its widget again.
    pub server_revision: u32,
    pub page_revision: u32,
    pub pages: Vec<Page>,
    /// The scripts of quick builds.
    pub drafts: BTreeMap<String, String>,
    pub styles: BTreeMap<String, String>,
    /// By what failed.
    pub errors: BTreeMap<String, String>,
    pub last_read: Option<String>,
}

impl Stage {
    pub fn new(name: &str, remote: Option<Remote>, pages: Vec<Page>, cases: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            remote: RwLock::new(remote),
            cases,
            state: watch::Sender::new(State { pages, ..State::default() }),
        })
    }

    /// Changes the state, and tells the page.
    pub fn update(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|state| {
            change(state);
            state.revision += 1;
        });
    }

    pub fn cases(&self) -> Result<Vec<cases::Case>> {
        cases::read(&self.cases).into_iter().collect()
    }

    pub(super) fn save(&self, case: Value) -> Result<Value> {
        cases::save(&self.cases, serde_json::from_value(case)?)?;
        self.update(|_| {});
        Ok(Value::Null)
    }

    /// Waits until the state is not the revision `after`.
    pub(super) async fn state_after(&self, after: &Value) -> Result<Value> {
        // A page that outlives this program must not take the next one's revisions for these.
        let revision = |number: u32| format!("{}-{number}", std::process::id());
        let mut changes = self.state.subscribe();
        let state = changes.wait_for(|state| *after != revision(state.revision)).await?;
        let (cases, unreadable): (Vec<_>, Vec<_>) =
            cases::read(&self.cases).into_iter().partition(Result::is_ok);
        let unreadable =
            unreadable.into_iter().filter_map(Result::err).map(|error| format!("{error:#}"));
        let mut errors: Vec<String> = state.errors.values().cloned().chain(unreadable).collect();
        errors.dedup();
        Ok(json!({
            "revision": revision(state.revision),
            "serverRevision": revision(state.server_revision),
            "pageRevision": revision(state.page_revision),
            "server": self.name,
            "styles": state.styles,
            "errors": errors,
            "cases": cases.into_iter().flatten().collect::<Vec<_>>(),
            "canSave": true,
        }))
    }

    pub(super) async fn request(&self, name: &str, mut params: Value) -> Result<Value> {
        if name == method::READ_RESOURCE {
            let meta = params.as_object_mut().and_then(|it| it.remove("_meta")).unwrap_or_default();
            if let Some(read) = self.read_local(&params["uri"], meta["widget/draft"] == true)? {
                return Ok(read);
            }
        }
        match (&*self.remote.read().await, name) {
            (None, method::LIST_TOOLS) => Ok(json!({ "tools": self.with_local_tools(None) })),
            (Some(remote), method::LIST_TOOLS) => {
                Ok(json!({ "tools": self.with_local_tools(Some(remote.tools().await?)) }))
            }
            (Some(remote), _) => remote.request(name, params).await,
            (None, _) => bail!("There is no server."),
        }
    }

    /// The server's tools, pointed at the local pages that show them. Without a server, those pages' own.
    fn with_local_tools(&self, listed: Option<Vec<Value>>) -> Vec<Value> {
        let state = self.state.borrow();
        let (has_server, mut tools) = (listed.is_some(), listed.unwrap_or_default());
        for local in state.pages.iter().flat_map(|page| &page.entry.tools).map(|tool| json!(tool)) {
            let uri = &local["_meta"]["ui"]["resourceUri"];
            match tools.iter_mut().find(|tool| tool["name"] == local["name"]) {
                Some(tool) if uri.is_string() => tool["_meta"]["ui"] = local["_meta"]["ui"].clone(),
                None if !has_server => tools.push(local),
                _ => {}
            }
        }
        tools
    }

    fn read_local(&self, uri: &Value, may_be_draft: bool) -> Result<Option<Value>> {
        let is_asked_for = |Page { entry, .. }: &&Page| {
            *uri == entry.uri || uri.as_str().and_then(widget_name) == Some(&entry.name)
        };
        self.state.send_if_modified(|state| {
            if let Some(page) = state.pages.iter().find(is_asked_for) {
                state.last_read = Some(page.entry.name.clone());
            }
            false
        });
        let state = self.state.borrow();
        let Some(Page { entry, html }) = state.pages.iter().find(is_asked_for) else {
            return Ok(None);
        };
        let name = &entry.name;
        let html =
            html.as_ref().with_context(|| format!("the folder has no readable {}", entry.file))?;
        let draft = state
            .drafts
            .get(name)
            .filter(|_| may_be_draft)
            .and_then(|scripts| page::rescripted(html, scripts));
        let html = draft.as_ref().unwrap_or(html);
        let restyled = state.styles.get(name).and_then(|css| page::restyled(html, css));
        let resource = json!({ "uri": uri, "mimeType": entry.mime_type, "_meta": entry.meta, "text": restyled.as_ref().unwrap_or(html), "draft": draft.is_some() });
        Ok(Some(json!({ "contents": [resource] })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_page_stands_in_for_its_own_builds_only() {
        let uri = "ui://widget/0123456789abcdef.html";
        let entry = json!({ "name": "widget", "file": "", "uri": uri, "mimeType": "", "description": "", "_meta": {}, "tools": [] });
        let page =
            Page { entry: serde_json::from_value(entry).unwrap(), html: Some(String::new()) };
        let stage = Stage::new("", None, vec![page], PathBuf::new());
        let is_local = |uri: &str| stage.read_local(&uri.into(), false).unwrap().is_some();
        let uris = [uri, "ui://widget/fedcba9876543210.html", "ui://widget/other.html"];
        assert_eq!(uris.map(is_local), [true, true, false]);
    }
}
