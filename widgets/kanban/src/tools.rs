use widget_protocol::{data, tool};

/// Create a board of cards, which is kept for a year after its last change.
#[tool(output = Board, title = "Create a board", invoking = "Making the board", model_only)]
pub struct CreateBoard {
    #[schemars(length(min = 1, max = 200))]
    pub title: String,
    #[schemars(length(min = 1, max = 12))]
    pub columns: Vec<NewColumn>,
}

/// Show a board as it now stands. The user can drag its cards.
#[tool(output = Board, hidden = AllDetails, title = "Show a board", widget = "kanban", after = CreateBoard, read_only, idempotent)]
pub struct ShowBoard {
    /// The `board` that create_board gave.
    pub board: String,
}

/// Move a card to a place in a column.
#[tool(output = Board, title = "Move a card", idempotent)]
pub struct MoveCard {
    /// The `board` that create_board gave.
    pub board: String,
    /// The card's `id`.
    pub card: u32,
    /// The column's index, from 0.
    pub column: u32,
    /// The card's new index in that column, from 0. Past the end means last.
    pub position: u32,
}

/// Read the long description of a card.
#[tool(output = Details, title = "Read a card", read_only, idempotent)]
pub struct GetCardDetails {
    /// The `board` that create_board gave.
    pub board: String,
    /// The card's `id`.
    pub card: u32,
}

#[data]
pub struct NewColumn {
    #[schemars(length(min = 1, max = 100))]
    pub name: String,
    /// The most cards that can be moved into it.
    pub limit: Option<u32>,
    #[schemars(length(max = 500))]
    pub cards: Vec<NewCard>,
}

#[data]
pub struct NewCard {
    #[schemars(length(min = 1, max = 200))]
    pub title: String,
    /// One word for its kind, such as Design.
    pub tag: Option<String>,
    /// A longer description.
    #[serde(default)]
    pub details: String,
}

#[data]
pub struct Board {
    /// Names this board. Without sign-in, whoever has it can read and change the board.
    pub board: String,
    pub title: String,
    pub columns: Vec<Column>,
}

#[data]
pub struct Column {
    pub name: String,
    pub limit: Option<u32>,
    pub cards: Vec<Card>,
}

#[data]
#[derive(Eq, Hash)]
pub struct Card {
    pub id: u32,
    pub title: String,
    pub tag: Option<String>,
}

#[data]
pub struct Details {
    pub card: u32,
    pub text: String,
}

/// The descriptions would crowd the model's context, so they go to the widget alone.
#[data]
pub struct AllDetails {
    pub details: Vec<Details>,
}

impl Board {
    /// For the model: each column, with the cards at its top.
    pub fn summary(&self) -> String {
        self.columns.iter().fold(self.title.clone(), |text, Column { name, cards, .. }| {
            let titles: Vec<&str> = cards.iter().take(50).map(|card| &*card.title).collect();
            format!("{text}\n{name} ({}): {}", cards.len(), titles.join("; "))
        })
    }

    /// Makes a move, in the view's guess and on the server alike. `None` if the card or column is not there.
    pub fn apply(&mut self, &MoveCard { card, column, position, .. }: &MoveCard) -> Option<()> {
        self.columns.get(column as usize)?;
        let take = |from: &mut Column| {
            Some(from.cards.remove(from.cards.iter().position(|it| it.id == card)?))
        };
        let card = self.columns.iter_mut().find_map(take)?;
        let cards = &mut self.columns[column as usize].cards;
        cards.insert(cards.len().min(position as usize), card);
        Some(())
    }
}
