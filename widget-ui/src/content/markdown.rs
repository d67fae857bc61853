use leptos::{html::custom, prelude::*};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::{CodeBlock, Link, support::style::use_style};

/// Deeper elements are flattened, since views are built and dropped by recursion.
const MAX_DEPTH: usize = 24;

/// CommonMark, with tables, task lists and strikethrough.
///
/// Raw HTML stays text. Links open through the host, and an image becomes a link, so that text
/// from a model cannot make the page fetch anything.
#[component]
pub fn Markdown(
    /// The Markdown.
    #[prop(into)]
    source: TextProp,
) -> impl IntoView {
    use_style(include_str!("markdown.css"));
    let blocks = |source: Oco<'static, str>| {
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        children(&mut Parser::new_ext(source.trim_start_matches('\u{feff}'), options), "td", 0)
    };
    // Keyed, since an element that is rebuilt in place would keep its old tag.
    view! { <div class="ui-markdown" dir="auto"><For each=move || [source.get()] key=Clone::clone children=blocks /></div> }
}

/// The views up to the end of the current element. `cell` is the tag of a table's cell here.
fn children(events: &mut Parser, cell: &'static str, depth: usize) -> Vec<AnyView> {
    let mut views = Vec::new();
    while let Some(event) = events.next() {
        views.push(match event {
            Event::End(_) => break,
            Event::Start(_) if depth == MAX_DEPTH => plain_text(events).into_any(),
            Event::Start(tag) => element(tag, events, cell, depth + 1),
            Event::Code(code) => wrap("code", vec![code.into_string().into_any()]),
            Event::HardBreak => wrap("br", Vec::new()),
            Event::Rule => wrap("hr", Vec::new()),
            other => text_of(&other).to_owned().into_any(),
        });
    }
    views
}

fn element(tag: Tag, events: &mut Parser, cell: &'static str, depth: usize) -> AnyView {
    let mut inner = |cell| children(events, cell, depth);
    let name = match tag {
        Tag::CodeBlock(_) => {
            return view! { <CodeBlock code=plain_text(events).trim_end().to_owned() /> }
                .into_any();
        }
        Tag::Link { dest_url, link_type, .. } | Tag::Image { dest_url, link_type, .. } => {
            let scheme = if link_type == pulldown_cmark::LinkType::Email { "mailto:" } else { "" };
            // Plain, so that a linked image is not a link within a link.
            let (href, words) = ([scheme, &dest_url].concat(), plain_text(events));
            return view! { <Link href>{words}</Link> }.into_any();
        }
        Tag::List(Some(start)) => {
            return view! { <ol start=start.to_string()>{inner(cell)}</ol> }.into_any();
        }
        Tag::TableHead => return wrap("tr", inner("th")),
        // The widget's own heading is the `h1`.
        Tag::Heading { level, .. } => ["h2", "h3", "h4", "h5", "h6", "h6"][level as usize - 1],
        Tag::Paragraph | Tag::HtmlBlock => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableRow => "tr",
        Tag::TableCell => cell,
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        _ => "span",
    };
    wrap(name, inner(cell))
}

fn wrap(name: &'static str, children: Vec<AnyView>) -> AnyView {
    custom(name).child(children).into_any()
}

/// The text up to the end of the current element.
fn plain_text(events: &mut Parser) -> String {
    let (mut text, mut open) = (String::new(), 1);
    while let Some(event) = (open > 0).then(|| events.next()).flatten() {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) => open -= 1,
            other => text += text_of(&other),
        }
    }
    text
}

fn text_of<'a>(event: &'a Event) -> &'a str {
    match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text,
        Event::TaskListMarker(true) => "☑ ",
        Event::TaskListMarker(false) => "☐ ",
        _ => "\n",
    }
}
