use widget_protocol::widget;

/// Charts and a table of the orders, with filters that the user can change.
#[widget(
    view = Explorer,
    tools = explorer::tools,
    border = true,
    display_modes = [Inline, Fullscreen]
)]
mod view;
