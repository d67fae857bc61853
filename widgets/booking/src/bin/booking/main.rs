use widget_protocol::widget;

/// The steps of a booking. The user chooses a service, a day and a time, and confirms.
#[widget(view = BookingFlow, tools = booking::tools, border = true)]
mod view;
