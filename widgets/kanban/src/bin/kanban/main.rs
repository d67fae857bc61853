use widget_protocol::widget;

/// The board, with cards that the user can drag and open.
#[widget(view = Kanban, tools = kanban::tools, border = true, display_modes = [Inline, Fullscreen])]
mod view;
