//! How the bundler learns which tools a view uses.
//!
//! A tool's name is the middle of a longer, marked string. The compiler keeps all of that string if the
//! view uses the name, and none of it otherwise. So the marks in a compiled view list its tools.

/// Starts and ends a marked string.
const MARK: u8 = 1;

/// The mark and a role of four letters, with its colon.
const LEAD: usize = 6;

/// `$name`, marked for a role: `"tool"` if the server serves the tool, or `"view"` if the view does.
#[doc(hidden)]
#[macro_export]
macro_rules! marked {
    ($role:literal, $name:literal) => {
        $crate::usage::name_within(concat!("\u{1}", $role, ":", $name, "\u{1}"))
    };
}

pub const fn name_within(marked: &str) -> &str {
    let (_, rest) = marked.split_at(LEAD);
    rest.split_at(rest.len() - 1).0
}

/// The names that are marked for `role` in a compiled view.
pub fn names_in<'a>(wasm: &'a [u8], role: &'a str) -> impl Iterator<Item = &'a str> {
    let names = wasm.split(|byte| *byte == MARK).filter_map(move |part| {
        str::from_utf8(part.strip_prefix(role.as_bytes())?.strip_prefix(b":")?).ok()
    });
    // An author's own text may happen to follow a byte that looks like the mark.
    names.filter(|name| !name.contains(|c: char| c.is_control() || c.is_whitespace()))
}
