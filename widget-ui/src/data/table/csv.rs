//! Rows as a file for a spreadsheet.

use super::Column;

/// The rows as CSV, for [`Host::download`](widget_core::Host::download).
///
/// Text that a spreadsheet would run as a formula gets an apostrophe in front. The file starts with
/// a byte order mark, by which Excel knows UTF-8.
pub fn csv<'a, T: 'a>(columns: &[Column<T>], rows: impl IntoIterator<Item = &'a T>) -> String {
    let mut file = String::from('\u{feff}');
    let mut line = |cell: &dyn Fn(&Column<T>, &mut String)| {
        for (index, column) in columns.iter().enumerate() {
            file.extend((index > 0).then_some(','));
            cell(column, &mut file);
        }
        file += "\r\n";
    };
    line(&|column, file| push_text(&column.title.get(), file));
    for row in rows {
        line(&|column, file| match column.number {
            Some(_) => *file += &(column.text)(row),
            None => push_text(&(column.text)(row), file),
        });
    }
    file
}

fn push_text(text: &str, file: &mut String) {
    // Spreadsheets in East Asian locales take the full-width signs too.
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    // Where the list separator is a semicolon or a tab, a cell can also start after one, or after a line break.
    const SEPARATORS: [char; 4] = [';', '\t', '\r', '\n'];
    file.push('"');
    for part in text.split_inclusive(SEPARATORS) {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        file.extend(start.starts_with(FORMULA).then_some('\''));
        for c in part.chars() {
            file.extend((c == '"').then_some('"'));
            file.push(c);
        }
    }
    file.push('"');
}
