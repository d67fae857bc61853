use widget_protocol::{FileParam, data, tool};

/// Open a tray in which the user can add pictures, adjust them and download them. You are told
/// which pictures they add, and not how they adjust them.
#[tool(output = Tray, title = "Show pictures", widget = "images", read_only, idempotent)]
pub struct ShowImages {
    /// Pictures from the conversation to start with.
    #[serde(default)]
    #[schemars(length(max = 12))]
    pub pictures: Vec<FileParam>,
}

#[data]
pub struct Tray {
    pub files: Vec<HostFile>,
}

/// A picture that the host holds.
#[data]
pub struct HostFile {
    pub file_id: String,
    pub name: String,
}

pub const MIME_TYPES: [&str; 3] = ["image/png", "image/jpeg", "image/webp"];
