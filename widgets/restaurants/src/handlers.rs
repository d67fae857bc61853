use base64::{Engine, prelude::BASE64_STANDARD};
use widget_protocol::Tool;
use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::*;

const CLIP: &[u8] = include_bytes!("../clip/pizza.webm");

pub fn server() -> Server {
    Server::new("restaurants")
        .tool(find_restaurants)
        .tool(async |ShowRestaurantList { ids }| show(ids))
        .tool(async |ShowRestaurantCarousel { ids }| show(ids))
        .tool(async |ShowRestaurantMap { ids }| show(ids))
        .tool(async |ShowRestaurantAlbum { ids }| show(ids))
        .tool(show_restaurant_video)
        .tool(get_clip)
}

async fn find_restaurants(
    FindRestaurants { max_price }: FindRestaurants,
) -> Result<FindRestaurants> {
    let found = restaurants().filter(|it| it.price <= max_price.unwrap_or(u8::MAX)).collect();
    let step = "Pass `id`s to whichever show_restaurant tool suits the question.";
    Ok(reply(found).next(step, "The user cannot see any yet."))
}

fn show<T: Tool<Output = Restaurants>>(ids: Vec<u32>) -> Result<T> {
    let mut chosen = Vec::new();
    for restaurant in ids.into_iter().map(find) {
        chosen.extend(Some(restaurant?).filter(|it| !chosen.contains(it)));
    }
    Ok(reply(chosen))
}

async fn show_restaurant_video(
    ShowRestaurantVideo { id }: ShowRestaurantVideo,
) -> Result<ShowRestaurantVideo> {
    let chapters = [
        (0, "Dough", "The dough rests for two days, and is stretched by hand."),
        (3, "Sauce", "Crushed tomatoes and salt, with nothing cooked first."),
        (6, "Cheese", "Mozzarella is torn over the top."),
        (9, "Basil", "After 90 seconds in the oven, it gets fresh basil."),
    ];
    let (restaurant, title) = (with_video(id)?, "How a margherita is made");
    let text = format!(
        "{title}, a sample clip from {}. {}",
        restaurant.name,
        chapters.map(|it| it.2).join(" ")
    );
    let chapters = chapters.map(|(second, title, caption)| Chapter {
        second,
        title: title.into(),
        caption: caption.into(),
    });
    Ok(Reply::new(Video { restaurant, title: title.into(), chapters: chapters.into() }).text(text))
}

async fn get_clip(GetClip { id }: GetClip) -> Result<GetClip> {
    with_video(id)?;
    Ok(Reply::new(Clip { url: format!("data:video/webm;base64,{}", BASE64_STANDARD.encode(CLIP)) }))
}

fn find(id: u32) -> std::result::Result<Restaurant, ToolError> {
    let unknown = || {
        ToolError::new(format!(
            "No restaurant has the `id` {id}. Use those that find_restaurants gave."
        ))
    };
    restaurants().find(|it| it.id == id).ok_or_else(unknown)
}

fn with_video(id: u32) -> std::result::Result<Restaurant, ToolError> {
    let found = find(id)?;
    if found.has_video {
        Ok(found)
    } else {
        Err(ToolError::new(format!("{} has no clip.", found.name)))
    }
}

fn reply<T: Tool<Output = Restaurants>>(restaurants: Vec<Restaurant>) -> Reply<T> {
    let mut text = format!("Sample restaurants in Larkhaven: {}.", restaurants.len());
    for Restaurant { name, cuisine, district, rating, dish, hours, .. } in &restaurants {
        text += &format!(
            "\n{name} ({cuisine}, {district}), rated {rating}. Known for: {dish}. Open {hours}."
        );
    }
    Reply::new(Restaurants { restaurants }).text(text)
}

fn restaurants() -> impl Iterator<Item = Restaurant> {
    #[rustfmt::skip]
    let rows = [
        (["Ember & Crust", "Pizza", "Market Hill", "Margherita", "12:00–23:00",
            "One wood oven, six pizzas, and a queue that moves quickly."], 4.8, 2, (54, 28)),
        (["Slow Kettle", "Ramen", "Old Quay", "Shoyu ramen", "11:30–21:00",
            "Twelve stools at a counter, and broth that simmers overnight."], 4.7, 1, (78, 44)),
        (["Nine Tides", "Sushi", "The Point", "Salmon set", "17:30–22:30",
            "The morning's catch, served in a quiet room over the water."], 4.6, 3, (88, 84)),
        (["Three Limes", "Tacos", "Millbank", "Tacos al pastor", "11:00–01:00",
            "Tortillas pressed to order, with tables along the towpath."], 4.5, 1, (26, 72)),
        (["Greenhouse", "Salads", "Elm Park", "Harvest bowl", "08:00–16:00",
            "Lunch under glass, mostly from the gardens next door."], 4.4, 2, (18, 24)),
        (["Butter Lane", "Bakery", "Southfield", "Berry tart", "07:00–15:00",
            "Tarts, loaves and strong coffee, until they run out."], 4.3, 1, (56, 80)),
    ];
    (1..).zip(rows).map(|(id, (words, rating, price, (east, south)))| {
        let [name, cuisine, district, dish, hours, description] = words.map(String::from);
        let (latitude, longitude) = samples::locate(east, south);
        Restaurant {
            id,
            name,
            cuisine,
            district,
            rating,
            price,
            dish,
            description,
            hours,
            latitude,
            longitude,
            has_video: id == 1,
        }
    })
}
