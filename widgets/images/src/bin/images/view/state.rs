//! The pictures in the tray, and how the user has adjusted them.

use images::tools::{HostFile, MIME_TYPES};
use leptos::prelude::*;
use widget_core::{
    Feature, FileId, Host, ModelContext, Result, Saved, WidgetState, use_host, use_widget_state,
};
use widget_protocol::data;

const MAX_BYTES: f64 = 20e6;
const WRONG_KIND: &str = "is not a PNG, JPEG or WebP picture";

/// In percent, as CSS filters take them.
#[data]
#[derive(Copy)]
pub struct Look {
    pub brightness: u8,
    pub contrast: u8,
    pub saturation: u8,
}

impl Default for Look {
    fn default() -> Self {
        Self { brightness: 100, contrast: 100, saturation: 100 }
    }
}

/// Saved state never reaches the model, so the look stays private.
#[data]
#[derive(Default)]
pub struct Private {
    pub look: Look,
    /// What the user added. Pictures that the host does not hold are too large to save.
    pub files: Vec<HostFile>,
}

impl WidgetState for Private {
    const KEY: &str = "tray";
}

#[derive(Clone, PartialEq)]
pub struct Picture {
    pub name: String,
    /// Empty until the host gives one.
    pub url: String,
    pub file: Option<FileId>,
}

#[derive(Clone, Copy)]
pub struct Pictures {
    host: Host,
    pub saved: Saved<Private>,
    pub all: RwSignal<Vec<Picture>>,
    pub open: RwSignal<usize>,
    /// Why the last file was not taken.
    pub complaint: RwSignal<Option<String>>,
    pub uploads: RwSignal<u32>,
}

impl Pictures {
    pub fn new() -> Self {
        let (all, open, complaint, uploads) = Default::default();
        Self { host: use_host(), saved: use_widget_state(), all, open, complaint, uploads }
    }

    /// Adds a picture, opens it, and gives its position.
    pub fn push(self, picture: Picture) -> usize {
        self.all.write().push(picture);
        self.open.set(self.all.read_untracked().len() - 1);
        self.open.get_untracked()
    }

    /// Shows a file that the host holds, unless it is on show already.
    pub fn show(self, HostFile { file_id, name }: HostFile) {
        let file = FileId(file_id);
        if self.all.read_untracked().iter().all(|it| it.file.as_ref() != Some(&file)) {
            let index = self.push(Picture { name, url: String::new(), file: Some(file.clone()) });
            self.host.spawn(async move {
                self.host.file_url(file).await.map(|url| self.all.write()[index].url = url)
            });
        }
    }

    /// Shows a file from the device at once, and uploads it where the host takes files.
    pub async fn add_local(self, file: web_sys::File) -> Result<()> {
        let name = file.name();
        let url = match MIME_TYPES.contains(&file.type_().as_str()) {
            false => Err(WRONG_KIND),
            true if file.size() > MAX_BYTES => Err("is larger than 20 MB"),
            // The default policy allows `data:` pictures, and not `blob:` ones.
            true => gloo_file::futures::read_as_data_url(&file.clone().into())
                .await
                .or(Err("cannot be read")),
        };
        let Ok(url) = url.inspect_err(|why| self.complaint.set(Some(format!("{name} {why}."))))
        else {
            return Ok(());
        };
        let index = self.push(Picture { name: name.clone(), url, file: None });
        if !self.host.supports(Feature::UploadFile) {
            return Ok(());
        }
        *self.uploads.write() += 1;
        let uploaded = self.host.upload_file(file, false).await;
        *self.uploads.write() -= 1;
        self.all.write()[index].file = Some(uploaded.clone()?);
        uploaded.map(|file| self.remember(HostFile { file_id: file.0, name }))
    }

    pub async fn add_from_library(self) -> Result<()> {
        for file in self.host.select_files().await? {
            let name = file.file_name.unwrap_or("Picture".into());
            match file.mime_type.is_none_or(|kind| MIME_TYPES.contains(&kind.as_str())) {
                true => self.remember(HostFile { file_id: file.file_id.0, name }),
                false => self.complaint.set(Some(format!("{name} {WRONG_KIND}."))),
            }
        }
        Ok(())
    }

    /// The view shows each file that is saved.
    fn remember(self, new: HostFile) {
        self.saved.update(move |Private { files, .. }| {
            files.retain(|old| *old != new);
            files.push(new.clone());
        });
    }

    /// Once the user has added a file, the model is shown all that the host holds.
    pub fn describe(self) -> Option<ModelContext> {
        self.saved.get().files.first()?;
        let context = ModelContext::default().text("These pictures are in the user's tray.");
        Some(self.all.read().iter().flat_map(|it| &it.file).fold(context, ModelContext::image))
    }
}
