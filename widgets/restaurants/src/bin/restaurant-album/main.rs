use widget_protocol::widget;

/// A picture of the best-known dish of each restaurant.
#[widget(
    view = Album,
    tools = restaurants::tools,
    border = true,
    display_modes = [Inline, Fullscreen]
)]
mod view;
