//! Files, to the user's device and to and from the conversation.

use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use widget_protocol::wire::{
    Content, Feature, member,
    message::{
        DownloadFile, EmbeddedResource, Resource,
        openai::{File, FileUrl, UploadOptions},
    },
};

use super::Host;
use crate::{
    HostError, Json, Result,
    bridge::Payload,
    browser::vault::to_base64,
    session::{DEFAULT_TIMEOUT, Delivery},
};

/// Names a file that the host holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FileId(pub String);

/// A file that the user picked from their library.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SelectedFile {
    /// Its id.
    pub file_id: FileId,
    /// Its name.
    pub file_name: Option<String>,
    /// Its type.
    pub mime_type: Option<String>,
}

impl Host {
    /// Offers the user a file to save, which the frame cannot do by itself.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// let host = use_host();
    /// host.spawn(host.download("rolls.csv", "text/csv", "sides,value\n6,4\n"));
    /// ```
    pub async fn download(
        self,
        name: impl AsRef<str>,
        mime_type: impl AsRef<str>,
        bytes: impl AsRef<[u8]>,
    ) -> Result<()> {
        // Hosts take the name from the URI's last segment.
        let uri = format!("file:///{}", js_sys::encode_uri_component(name.as_ref()));
        let text = str::from_utf8(bytes.as_ref()).ok();
        let too_large = || HostError::TooLarge("the file".into());
        let blob = text.is_none().then(|| to_base64(bytes.as_ref()).ok_or_else(too_large));
        let resource = Resource::new(&uri, mime_type.as_ref(), text, blob.transpose()?.as_ref());
        self.offer(Json::array(&[EmbeddedResource::new("resource", &resource).0])).await
    }

    /// Offers the user resources, or links to resources, to save.
    pub async fn download_contents(self, contents: Vec<Content>) -> Result<()> {
        self.offer(Json::encode(&contents)?).await
    }

    /// Uploads a file to the conversation and, with `to_library`, to the user's library too.
    pub async fn upload_file(self, file: web_sys::File, to_library: bool) -> Result<FileId> {
        let arguments = [Json(file.unchecked_into()), UploadOptions::new(to_library).0];
        let uploaded = File(self.ask_user(member::UPLOAD_FILE, &arguments).await?);
        uploaded.file_id().map(FileId).ok_or_else(|| missing("fileId"))
    }

    /// Lets the user pick files from their library.
    pub async fn select_files(self) -> Result<Vec<SelectedFile>> {
        // A picker that was dismissed may give nothing at all.
        Json::array(&self.ask_user(member::SELECT_FILES, &[]).await?.items()).decode()
    }

    /// A temporary URL for a file.
    pub async fn file_url(self, file: FileId) -> Result<String> {
        let (session, arguments) = (self.session(), [File::new(&file.0).0]);
        let reply = session.call_member(member::GET_FILE_DOWNLOAD_URL, &arguments, DEFAULT_TIMEOUT);
        FileUrl(reply.await?).download_url().ok_or_else(|| missing("downloadUrl"))
    }

    async fn offer(self, contents: Json) -> Result<()> {
        self.require(const { Feature::Download.capability().unwrap() }).await?;
        self.ask(DownloadFile::new(&contents), Delivery::PLAIN).await.map(drop)
    }
}

fn missing(key: &str) -> HostError {
    HostError::Undecodable(format!("the reply has no `{key}`"))
}
