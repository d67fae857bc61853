use widget_protocol::{data, tool};

/// Search the sample homes to rent in Larkhaven, an invented town. Search broadly, then pick the
/// homes that suit the user from their descriptions.
#[tool(output = Homes, title = "Search homes", invoking = "Searching homes", model_only, read_only, idempotent)]
pub struct Search {
    /// The most rent a month, in US dollars.
    pub max_rent: Option<u32>,
    pub min_bedrooms: Option<u32>,
}

/// Show chosen homes as cards and on a map. The user can shortlist them there.
#[tool(output = Homes, title = "Show homes", widget = "listings", after = Search, read_only, idempotent)]
pub struct RenderListingsWidget {
    /// The `id`s of the homes to show, best first.
    #[schemars(length(max = 50))]
    pub ids: Vec<u32>,
}

#[data]
pub struct Homes {
    pub homes: Vec<Home>,
}

#[data]
pub struct Home {
    pub id: u32,
    pub name: String,
    pub district: String,
    /// US dollars a month.
    pub rent: u32,
    pub bedrooms: u32,
    pub square_metres: u32,
    pub description: String,
    pub latitude: f64,
    pub longitude: f64,
}
