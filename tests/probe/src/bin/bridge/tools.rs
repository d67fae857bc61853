use widget_protocol::{data, tool};

/// Read a note.
#[tool(output = Note, hidden = Extra, widget = "bridge", read_only)]
pub struct ReadNote {
    pub id: u32,
}

/// Write a note.
#[tool(output = Note, app_only)]
pub struct WriteNote {
    pub text: String,
}

/// Highlight a row. Row 0 never finishes.
#[tool(output = Note, read_only)]
pub struct Highlight {
    pub row: u32,
}

#[data]
#[derive(Default)]
pub struct Note {
    pub text: String,
}

#[data]
pub struct Extra {
    pub extra: String,
}
