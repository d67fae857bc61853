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

fn main() {}
