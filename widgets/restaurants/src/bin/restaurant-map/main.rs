use widget_protocol::widget;

/// The restaurants on a map, with the details of the one that is selected.
#[widget(
    view = RestaurantMap,
    tools = restaurants::tools,
    border = true,
    display_modes = [Inline, Fullscreen],
    with = samples::allow_tiles
)]
mod view;
