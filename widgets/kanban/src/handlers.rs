use std::time::Duration;

use widget_protocol::{Tool, data};
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored},
};

use crate::tools::*;

pub fn server() -> Server {
    Server::new("kanban")
        .with_store()
        .tool(create_board)
        .tool(show_board)
        .tool(move_card)
        .tool(get_card_details)
}

#[data]
struct Saved {
    board: Board,
    details: Vec<Details>,
}

impl Stored for Saved {
    const KIND: &str = "kanban/board";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(365 * 24));
}

async fn create_board(
    CreateBoard { title, columns }: CreateBoard,
    cx: Context,
) -> Result<CreateBoard> {
    let mut details = Vec::new();
    let mut card = |NewCard { title, tag, details: text }| {
        let id = details.len() as u32 + 1;
        details.push(Details { card: id, text });
        Card { id, title, tag }
    };
    let column = |NewColumn { name, limit, cards }| Column {
        name,
        limit,
        cards: cards.into_iter().map(&mut card).collect(),
    };
    let columns = columns.into_iter().map(column).collect();
    let saved = |key: &str| Saved { board: Board { board: key.into(), title, columns }, details };
    let saved = cx.store().create_with(saved).await?;
    Ok(reply(saved.board).next("Pass `board` to show_board.", "The user cannot see the board yet."))
}

async fn show_board(ShowBoard { board }: ShowBoard, cx: Context) -> Result<ShowBoard> {
    let Saved { board, details } = cx.store().get(&board).await?.ok_or_else(no_such_board)?;
    Ok(reply(board).hidden(AllDetails { details }))
}

async fn move_card(call: MoveCard, cx: Context) -> Result<MoveCard> {
    let change = |saved: &mut Option<Saved>| {
        let board = &mut saved.as_mut().ok_or_else(no_such_board)?.board;
        let Some(Column { name, limit, cards }) = board.columns.get(call.column as usize) else {
            return Err(ToolError::invalid_arguments(format_args!(
                "`column` must be under {}",
                board.columns.len()
            )));
        };
        if limit.is_some_and(|limit| cards.len() >= limit as usize)
            && cards.iter().all(|it| it.id != call.card)
        {
            return Err(ToolError::new(format!("“{name}” is full. Move a card out of it first.")));
        }
        board.apply(&call).ok_or_else(|| no_such_card(call.card))?;
        Ok(board.clone())
    };
    Ok(reply(cx.store().update(&call.board, change).await?))
}

async fn get_card_details(
    GetCardDetails { board, card }: GetCardDetails,
    cx: Context,
) -> Result<GetCardDetails> {
    let Saved { details, .. } = cx.store().get(&board).await?.ok_or_else(no_such_board)?;
    let details =
        details.into_iter().find(|it| it.card == card).ok_or_else(|| no_such_card(card))?;
    let text = format!("Card {card}: {}", details.text);
    Ok(Reply::new(details).text(text))
}

fn no_such_board() -> ToolError {
    ToolError::new("There is no such `board`. Call create_board to make one.")
}

fn no_such_card(card: u32) -> ToolError {
    ToolError::new(format!("This board has no card whose `id` is {card}."))
}

fn reply<T: Tool<Output = Board>>(board: Board) -> Reply<T> {
    let text = board.summary();
    Reply::new(board).text(text)
}
