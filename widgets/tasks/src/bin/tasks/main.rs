use widget_protocol::widget;

/// The tasks, grouped by category, with a checkbox for each.
#[widget(view = Tasks, tools = tasks::tools, border = true)]
mod view;
