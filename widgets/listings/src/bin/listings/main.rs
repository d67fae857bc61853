use widget_protocol::widget;

/// The chosen homes as cards and on a map. The user can shortlist them.
#[widget(view = Listings, tools = listings::tools, border = true, with = samples::allow_tiles)]
mod view;
