use widget_protocol::widget;

/// A tray of pictures that the user can add to, adjust and download.
#[widget(
    view = Images,
    tools = images::tools,
    border = true,
    // Where the host serves the files that a user selects.
    resource_domain = "https://*.oaiusercontent.com"
)]
mod view;
