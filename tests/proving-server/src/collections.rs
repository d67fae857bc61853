//! A stock of items: listed, filtered, counted and moved in transactions.

use std::time::Duration;

use widget_protocol::{data, tool};
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored, sqlx},
};

pub fn server() -> Server {
    Server::new("collections")
        .with_store()
        .tool(add_items)
        .tool(list_items)
        .tool(move_stock)
        .tool(edit_item)
        .tool(use_box)
}

#[data]
#[derive(Default)]
#[serde(default)]
struct Item {
    name: String,
    stock: i32,
    tags: Vec<String>,
    parts: Vec<Part>,
    /// Only a newer server has this.
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
}

#[data]
struct Part {
    id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<String>,
}

impl Stored for Item {
    const KIND: &str = "item";
    const SCOPE: Scope = Scope::Conversation;
    const ORDER: &[&str] = &["-stock", "name"];
    const FILTERS: &[&str] = &["tags", "stock"];
}

/// The same kind as an older server knows it: with no colours, order or filters.
#[data]
struct OldItem {
    name: String,
    stock: i32,
    tags: Vec<String>,
    parts: Vec<OldPart>,
}

#[data]
struct OldPart {
    id: u32,
}

impl Stored for OldItem {
    const KIND: &str = "item";
    const SCOPE: Scope = Scope::Conversation;
}

/// Store items under their names, and this many more under new keys.
#[tool(output = Items)]
struct AddItems {
    items: Vec<Item>,
    more: Option<i32>,
}

/// List items.
#[tool(output = Items, read_only)]
struct ListItems {
    #[serde(default)]
    tags: Vec<String>,
    cursor: Option<String>,
    size: usize,
    #[serde(default)]
    count: bool,
}

/// Move one of the stock from an item to another.
#[tool(output = Items)]
struct MoveStock {
    from: String,
    to: String,
}

/// As an older server, set an item's stock and reverse its parts, or with no `stock` remove it.
#[tool(output = Items)]
struct EditItem {
    name: String,
    stock: Option<i32>,
}

/// Put an item in a box, or with no `item` remove the box. `count` is of all the database's items.
#[tool(output = Items)]
struct UseBox {
    name: String,
    item: Option<Item>,
}

#[data]
#[derive(Default)]
struct Items {
    items: Vec<Item>,
    next: Option<String>,
    count: u64,
}

async fn add_items(AddItems { items, more }: AddItems, cx: Context) -> Result<AddItems> {
    let mut transaction = cx.store().transaction().await?;
    for item in items {
        transaction.put(&item.name, &item).await?;
    }
    for stock in 0..more.unwrap_or(0) {
        transaction.create(&Item {
            stock,
            tags: vec![format!("tag {}", stock % 10)],
            ..Item::default()
        })?;
    }
    transaction.commit().await?;
    Ok(Reply::new(Items::default()))
}

async fn list_items(call: ListItems, cx: Context) -> Result<ListItems> {
    let list =
        call.tags.iter().fold(cx.store().list::<Item>(), |list, tag| list.filter("tags", tag));
    let page = list.page(call.cursor.as_deref(), call.size).await?;
    let count = if call.count { list.count().await? } else { 0 };
    let items = page.objects.into_iter().map(|(_, item)| item).collect();
    Ok(Reply::new(Items { items, next: page.next, count }))
}

async fn move_stock(MoveStock { from, to }: MoveStock, cx: Context) -> Result<MoveStock> {
    let mut transaction = cx.store().transaction().await?;
    for (name, change) in [(from, -1), (to, 1)] {
        let mut item: Item =
            transaction.get(&name).await?.ok_or(ToolError::new("No such item."))?;
        item.stock += change;
        transaction.put(&name, &item).await?;
    }
    transaction.commit().await?;
    Ok(Reply::new(Items::default()))
}

async fn edit_item(EditItem { name, stock }: EditItem, cx: Context) -> Result<EditItem> {
    let edit = |slot: &mut Option<OldItem>| {
        *slot = slot.take().zip(stock).map(|(mut item, stock)| {
            item.parts.reverse();
            OldItem { stock, ..item }
        });
        Ok(Items::default())
    };
    Ok(Reply::new(cx.store().update(&name, edit).await?))
}

#[data]
struct Crate {}

impl Stored for Crate {
    const KIND: &str = "box";
    const SCOPE: Scope = Scope::App;
    const LIFETIME: Option<Duration> = Some(Duration::from_secs(2));
}

async fn use_box(UseBox { name, item }: UseBox, cx: Context) -> Result<UseBox> {
    let (store, mut items) = (cx.store(), Vec::new());
    match item {
        None => store.remove::<Crate>(&name).await?,
        Some(item) => {
            if store.parent::<Crate>(&name).await?.is_none() {
                store.put(&name, &Crate {}).await?;
            }
            let parent =
                store.parent::<Crate>(&name).await?.ok_or(ToolError::new("No such box."))?;
            store.within(&parent).put(&item.name, &item).await?;
            items = store.within(&parent).list().all().await?.into_iter().map(|it| it.1).collect();
        }
    }
    let boxed = sqlx::query_scalar("SELECT COUNT(*) FROM widget_objects WHERE scope LIKE 'in %'");
    let count: i64 = boxed.fetch_one(store.pool()?).await?;
    Ok(Reply::new(Items { items, next: None, count: count.unsigned_abs() }))
}
