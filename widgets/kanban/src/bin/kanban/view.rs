mod details;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kanban::tools::{Board, Card, MoveCard, ShowBoard};
use leptos::prelude::*;
use widget_core::{use_hidden_data, use_server_data};
use widget_ui::{
    Badge, Dialog, DisplayModeButton, DragArea, Draggable, DropZone, Moved, Shell, use_dialog,
};

use self::details::{CardDetails, Opened};

#[component]
pub fn Kanban() -> impl IntoView {
    // The model moves cards too.
    let server = use_server_data::<ShowBoard>()
        .refresh_with(|it: &Board| ShowBoard { board: it.board.clone() })
        .poll_every(Duration::from_secs(5))
        .tell_model(|it| format!("Board {} has changed. {}", it.board, it.summary()));
    let (hidden, dialog) = (use_hidden_data::<ShowBoard>(), use_dialog("card"));
    let board_id = move || server.with_untracked(|it| it.board.clone()).unwrap_or_default();

    let drop_card = move |Moved { item, zone, index }| {
        let (Ok(card), Ok(column)) = (item.parse(), zone.parse()) else { return };
        let call = MoveCard { board: board_id(), card, column, position: index as u32 };
        server.mutate(call.clone(), move |board| _ = board.apply(&call));
    };
    let card = move |Card { id, title, tag }| {
        let opened = Opened { board: board_id(), card: id, title: title.clone(), text: None };
        let open = move |_| {
            let all = hidden.read_untracked();
            let details = all.iter().flat_map(|all| &all.details).find(|it| it.card == id);
            dialog.open(Opened { text: details.map(|it| it.text.clone()), ..opened.clone() });
        };
        view! {
            <Draggable id=id.to_string() label=title.clone()>
                <button class="title" dir="auto" on:click=open>{title}</button>
                {tag.map(|tag| view! { <Badge>{tag}</Badge> })}
            </Draggable>
        }
    };
    let column = move |index: usize| {
        let column = move || server.with(|board| board.columns.get(index).cloned())?;
        let name = move || column().map(|it| it.name).unwrap_or_default();
        let cards = move || column().map(|it| it.cards).unwrap_or_default();
        let count = move || match column().and_then(|it| it.limit) {
            Some(limit) => format!("{} / {limit}", cards().len()),
            None => cards().len().to_string(),
        };
        view! {
            <DropZone id=index.to_string() label=name>
                <h2>{name}<span class="ui-muted" dir="ltr">{count}</span></h2>
                <For each=cards key=|card| card.id children=card />
            </DropZone>
        }
    };
    let count = Memo::new(move |_| server.with(|board| board.columns.len()).unwrap_or(0));
    let title = move || server.with(|board| board.title.clone()).unwrap_or("Board".into());

    view! {
        <Shell title loading=server.is_loading() actions=|| view! { <DisplayModeButton /> }>
            <DragArea on_move=drop_card>{move || (0..count.get()).map(column).collect_view()}</DragArea>
            <Dialog dialog title=|card: &Opened| card.title.clone() let:card><CardDetails card /></Dialog>
        </Shell>
    }
}
