//! A table that draws only the rows in sight.

mod column;
mod csv;
mod order;

use std::sync::Arc;

pub use column::Column;
pub use csv::csv;
use leptos::{html::Div, prelude::*};
use widget_core::{use_format, use_locale};

use crate::{
    Word,
    support::{
        dom,
        style::use_style,
        text::{attribute, flag, lowercase, text},
    },
};

/// As in table.css.
const ROW: f64 = 36.0;
/// Rows drawn beyond each edge, to cover a scroll until the next draw.
const SPARE_ROWS: usize = 6;
/// Browsers cap an element's height. Past this, a pixel of scrolling passes more than a pixel of rows.
const MAX_HEIGHT: f64 = 8_000_000.0;

/// Rows that sort by a click on a heading, and scroll smoothly however many there are.
#[component]
pub fn Table<T: Send + Sync + 'static>(
    /// Names it for screen readers.
    #[prop(into)]
    label: TextProp,
    /// The rows, in the order that they have until the user sorts them. They are read at each
    /// scroll, so give many as a signal or memo, and not as a closure that makes them.
    #[prop(into)]
    rows: Signal<Vec<T>>,
    /// What to show of each.
    columns: Vec<Column<T>>,
    /// Keeps the rows that have each of these words in some column, in any letter case.
    #[prop(optional, into)]
    filter: TextProp,
    /// Its greatest height, in pixels.
    #[prop(default = 360)]
    height: u32,
) -> impl IntoView {
    use_style(include_str!("table.css"));
    let (format, locale) = (use_format(), use_locale());
    let columns: Arc<[Column<T>]> = columns.into();
    // The column's index, and whether it descends.
    let sort = RwSignal::new(None::<(usize, bool)>);
    let (node, scrolled) = (NodeRef::<Div>::new(), RwSignal::new(0.0));

    let of = columns.clone();
    let sorted = Memo::new(move |_| match sort.get() {
        Some((index, descending)) => {
            order::sorted(&rows.read(), &of[index], descending, &locale.read())
        }
        None => (0..rows.read().len()).collect(),
    });
    // A memo is not computed until it is read, so a table that is never filtered never pays for this.
    let of = columns.clone();
    let searchable = Memo::new(move |_| {
        let line =
            |row| lowercase(&of.iter().map(|column| (column.text)(row) + "\n").collect::<String>());
        rows.read().iter().map(line).collect::<Vec<_>>()
    });
    let query = filter.clone();
    let shown = Memo::new(move |_| {
        let (query, mut shown) = (lowercase(&query.get()), sorted.get());
        for word in query.split_whitespace() {
            let lines = searchable.read();
            shown.retain(|index| lines[*index].contains(word));
        }
        shown
    });
    Effect::new(move || {
        _ = (filter.get(), sort.get());
        node.get_untracked().inspect(|it| it.set_scroll_top(0));
    });

    let heading = |(index, column): (usize, &Column<T>)| {
        let direction =
            move || sort.get().filter(|(by, _)| *by == index).map(|(_, descending)| descending);
        let word = attribute(move || {
            direction().map(|it| if it { "descending" } else { "ascending" }.into())
        });
        let next =
            move |_| sort.set((direction() != Some(true)).then(|| (index, direction().is_some())));
        view! {
            <th scope="col" aria-sort=word data-number=column.number.is_some() style=format!("width:{}px", column.width)>
                <button type="button" on:click=next>{text(column.title.clone())}</button>
            </th>
        }
    };
    let headings = columns.iter().enumerate().map(heading).collect_view();

    let size = dom::use_size(node);
    let window =
        move || Window::new(shown.read().len(), scrolled.get(), size.get().1.max(height.into()));
    let body = move || {
        let (rows, shown, Window { first, end, .. }) = (rows.read(), shown.read(), window());
        let line = |position: usize| {
            let row = &rows[shown[position]];
            let cell = |column: &Column<T>| {
                let content = match (&column.shown, &column.number) {
                    (Some(show), _) => show(row),
                    (None, Some(number)) if number(row).is_finite() => format.number(number(row)),
                    (None, _) => (column.text)(row),
                };
                view! { <td data-number=column.number.is_some() title=content.clone()>{content.clone()}</td> }
            };
            view! { <tr aria-rowindex=(position + 2).to_string()>{columns.iter().map(cell).collect_view()}</tr> }
        };
        (first..end).map(line).collect_view()
    };
    let spacing = move || {
        let Window { above, below, .. } = window();
        format!("--above:{above}px;--below:{below}px;max-height:{height}px")
    };
    view! {
        <div class="ui-table" role="group" tabindex="0" aria-label=text(label) style=spacing node_ref=node
            on:scroll=move |event| scrolled.set(dom::listener(&event).scroll_top().into())>
            <table aria-rowcount=attribute(move || Some((shown.read().len() + 1).to_string()))>
                <thead><tr aria-rowindex="1">{headings}</tr></thead>
                <tbody>{body}</tbody>
            </table>
            <p class="ui-muted" role="status" hidden=flag(move || !shown.read().is_empty())>{text(Word::NoRows.or("No rows"))}</p>
        </div>
    }
}

/// The rows to draw, and the pixels of empty space that stand for the rest.
#[derive(Clone, Copy, PartialEq)]
struct Window {
    first: usize,
    end: usize,
    above: u32,
    below: u32,
}

impl Window {
    fn new(count: usize, scrolled: f64, height: f64) -> Self {
        let (whole, room) = (count as f64 * ROW, height - ROW);
        let laid_out = whole.min(MAX_HEIGHT);
        let range = (laid_out - room).max(1.0);
        let scrolled = scrolled.clamp(0.0, range);
        // So far down, a browser can stop a pixel short, so the end comes a row early.
        let skipped = (scrolled / (range - ROW).max(1.0)).min(1.0) * (whole - laid_out);
        let top = ((scrolled + skipped) / ROW) as usize;
        let first = top.saturating_sub(SPARE_ROWS).max((skipped / ROW).ceil() as usize).min(count);
        let end = (top + (room / ROW) as usize + SPARE_ROWS)
            .min(((laid_out + skipped) / ROW) as usize)
            .max(first);
        let above = first as f64 * ROW - skipped;
        Self {
            first,
            end,
            above: above as u32,
            below: (laid_out - above - (end - first) as f64 * ROW) as u32,
        }
    }
}
