use widget_protocol::tool;

/// No output.
#[tool(read_only)]
struct NoOutput {}

#[tool(output = Self)]
struct NoDescription {}

/// A misspelt option.
#[tool(output = Self, readonly)]
struct Misspelt {}

/// Input that is not an object.
#[tool(output = Self)]
struct Tuple(u32);

/// A status text that ChatGPT would refuse.
#[tool(output = Self, invoking = "Working on it, and on much else besides, for a good while longer yet")]
struct Wordy {}

#[widget_protocol::widget(view = View)]
mod undescribed {}
