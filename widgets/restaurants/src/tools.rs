use widget_protocol::{data, tool};

/// Find sample restaurants in Larkhaven, an invented town, best rated first.
#[tool(output = Restaurants, title = "Find restaurants", invoking = "Looking for restaurants", model_only, read_only, idempotent)]
pub struct FindRestaurants {
    /// From 1, the cheapest, to 3.
    #[schemars(range(min = 1, max = 3))]
    pub max_price: Option<u8>,
}

/// Show restaurants as a ranked list, where the user can mark favourites.
#[tool(output = Restaurants, title = "Rank restaurants", widget = "restaurant-list", after = FindRestaurants, read_only, idempotent)]
pub struct ShowRestaurantList {
    /// The `id`s to show, best first.
    pub ids: Vec<u32>,
}

/// Show restaurants as cards with pictures, for browsing.
#[tool(output = Restaurants, title = "Browse restaurants", widget = "restaurant-carousel", after = FindRestaurants, read_only, idempotent)]
pub struct ShowRestaurantCarousel {
    /// The `id`s to show.
    pub ids: Vec<u32>,
}

/// Show where restaurants are, on a map.
#[tool(output = Restaurants, title = "Map restaurants", widget = "restaurant-map", after = FindRestaurants, read_only, idempotent)]
pub struct ShowRestaurantMap {
    /// The `id`s to show.
    pub ids: Vec<u32>,
}

/// Show an album of the restaurants' best-known dishes.
#[tool(output = Restaurants, title = "Show dishes", widget = "restaurant-album", after = FindRestaurants, read_only, idempotent)]
pub struct ShowRestaurantAlbum {
    /// The `id`s to show.
    pub ids: Vec<u32>,
}

/// Play the clip of a restaurant that `has_video`.
#[tool(output = Video, title = "Play a clip", widget = "restaurant-video", after = FindRestaurants, read_only, idempotent)]
pub struct ShowRestaurantVideo {
    /// The restaurant's `id`.
    pub id: u32,
}

/// Get the bytes of a restaurant's clip, for the player.
#[tool(output = Clip, title = "Load a clip", app_only, read_only, idempotent)]
pub struct GetClip {
    /// The restaurant's `id`.
    pub id: u32,
}

#[data]
pub struct Restaurants {
    pub restaurants: Vec<Restaurant>,
}

#[data]
pub struct Restaurant {
    pub id: u32,
    pub name: String,
    pub cuisine: String,
    pub district: String,
    /// Out of 5.
    pub rating: f64,
    /// From 1, the cheapest, to 3.
    pub price: u8,
    /// What it is best known for.
    pub dish: String,
    pub description: String,
    pub hours: String,
    pub latitude: f64,
    pub longitude: f64,
    pub has_video: bool,
}

#[data]
pub struct Video {
    pub restaurant: Restaurant,
    pub title: String,
    pub chapters: Vec<Chapter>,
}

#[data]
pub struct Chapter {
    /// When it starts.
    pub second: u32,
    pub title: String,
    pub caption: String,
}

#[data]
pub struct Clip {
    /// A `data:` URL, which plays under the default policy.
    pub url: String,
}
