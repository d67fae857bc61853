//! What the widget's server lists and holds, through the host.

use serde::{Deserialize, de::DeserializeOwned};
use widget_protocol::wire::{
    ResourceContents,
    message::{
        ListPrompts, ListRequest, ListResourceTemplates, ListResources, ListTools, ReadResource,
    },
};

use super::Host;
use crate::{HostError, Json, Result, session::Delivery};

/// A server that never stops giving cursors must not hang the view.
const MAX_PAGES: usize = 1000;

/// A tool of the server.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are those of MCP's `Tool`")]
pub struct ListedTool {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub input_schema: Json,
    #[serde(rename = "_meta")]
    pub meta: Option<Json>,
}

/// A resource, resource template or prompt of the server.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are MCP's")]
pub struct Listed {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub uri: Option<String>,
    pub uri_template: Option<String>,
    pub mime_type: Option<String>,
}

impl Host {
    /// Reads one of the server's resources.
    pub async fn read_resource(self, uri: impl AsRef<str>) -> Result<Vec<ResourceContents>> {
        let read = self.ask(ReadResource::new(uri.as_ref()), Delivery::PLAIN).await?;
        read.contents().unwrap_or(Json::NULL).decode()
    }

    /// All the server's tools. Many hosts do not pass this on.
    pub async fn list_tools(self) -> Result<Vec<ListedTool>> {
        self.list::<ListTools<Json>, _>().await
    }

    /// All the server's resources.
    pub async fn list_resources(self) -> Result<Vec<Listed>> {
        self.list::<ListResources<Json>, _>().await
    }

    /// All the server's resource templates.
    pub async fn list_resource_templates(self) -> Result<Vec<Listed>> {
        self.list::<ListResourceTemplates<Json>, _>().await
    }

    /// All the server's prompts.
    pub async fn list_prompts(self) -> Result<Vec<Listed>> {
        self.list::<ListPrompts<Json>, _>().await
    }

    async fn list<R: ListRequest<Json>, T: DeserializeOwned>(self) -> Result<Vec<T>> {
        let (mut items, mut cursor) = (Vec::new(), None);
        for _ in 0..MAX_PAGES {
            let (page, next) =
                R::split(self.ask(R::page(cursor.as_deref()), Delivery::PLAIN).await?);
            items.append(&mut page.unwrap_or(Json::NULL).decode()?);
            cursor = next;
            if cursor.is_none() {
                return Ok(items);
            }
        }
        Err(HostError::TooLarge(format!("a list may have at most {MAX_PAGES} pages")))
    }
}
