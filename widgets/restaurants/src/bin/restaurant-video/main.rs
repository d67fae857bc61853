use widget_protocol::widget;

/// A restaurant's clip, with its chapters.
#[widget(
    view = Player,
    tools = restaurants::tools,
    border = true,
    display_modes = [Inline, Fullscreen, Pip]
)]
mod view;
