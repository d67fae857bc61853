use widget_protocol::widget;

/// The restaurants in order, each with a button to make it a favourite.
#[widget(view = RankedList, tools = restaurants::tools, border = true)]
mod view;
