use widget_protocol::widget;

/// A die showing the roll, with a button to roll it again.
#[widget(view = Dice, tools = dice::tools, border = true)]
mod view;
