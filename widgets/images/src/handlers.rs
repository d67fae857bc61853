use widget_protocol::FileParam;
use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::{HostFile, MIME_TYPES, ShowImages, Tray};

pub fn server() -> Server {
    Server::new("images").tool(show_images)
}

/// The server never fetches a picture: the view asks the host for it by id.
async fn show_images(ShowImages { pictures }: ShowImages) -> Result<ShowImages> {
    let mut files = Vec::new();
    for FileParam { file_id, file_name, mime_type, .. } in pictures {
        let name = file_name.unwrap_or("Picture".into());
        if mime_type.is_some_and(|kind| !MIME_TYPES.iter().any(|it| it.eq_ignore_ascii_case(&kind)))
        {
            return Err(ToolError::new(format!("{name} is not a PNG, JPEG or WebP picture.")));
        }
        files.push(HostFile { file_id, name });
    }
    let text = match files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>() {
        names if names.is_empty() => {
            "The tray is empty. The user can add pictures to it, or attach them to a message."
                .into()
        }
        names => format!("In the tray: {}.", names.join(", ")),
    };
    Ok(Reply::new(Tray { files }).text(text))
}
