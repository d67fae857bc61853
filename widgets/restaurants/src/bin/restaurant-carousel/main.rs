use widget_protocol::widget;

/// A card for each restaurant, in a row that scrolls.
#[widget(view = Cards, tools = restaurants::tools, border = true)]
mod view;
