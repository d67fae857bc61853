use widget_ui::{Place, Shape, Terrain, Tiles};

/// The tiles that `MAP_TILES` names, credited as `MAP_ATTRIBUTION` says.
pub fn tiles() -> Option<Tiles> {
    let attribution = option_env!("MAP_ATTRIBUTION").unwrap_or_default();
    crate::TILES.map(|template| Tiles { template, attribution })
}

/// An SVG file as a URL that the default policy lets a page show.
pub fn svg_url(svg: &str) -> String {
    ["data:image/svg+xml,", &String::from(js_sys::encode_uri_component(svg))].concat()
}

/// The town's streets, parks and water.
pub fn town() -> Vec<Shape> {
    use Terrain::*;
    let shape = |terrain, plan: &[(i16, i16)]| {
        let points = plan.iter().map(|(east, south)| crate::locate(*east, *south));
        Shape {
            terrain,
            points: points.map(|(latitude, longitude)| Place { latitude, longitude }).collect(),
        }
    };
    let mut shapes = Vec::new();
    for at in (-120..220).step_by(7) {
        shapes.push(shape(Street, &[(at - 14, -120), (at, 45), (at + 24 + at % 3 * 2, 220)]));
        shapes.push(shape(
            Street,
            &[(-120, at * 3 / 2 + 50), (45, at * 3 / 2), (220, at * 3 / 2 - 36 + at % 4)],
        ));
    }
    shapes.extend(AREAS.map(|(terrain, plan)| shape(terrain, plan)));
    shapes
}

#[rustfmt::skip]
const AREAS: [(Terrain, &[(i16, i16)]); 9] = [
    (Terrain::Park, &[(20, 20), (34, 15), (37, 34), (30, 39), (22, 40)]),
    (Terrain::Park, &[(54, 72), (68, 68), (71, 86), (57, 91)]),
    (Terrain::Park, &[(-40, 70), (-12, 62), (0, 84), (-6, 120), (-44, 116)]),
    (Terrain::Water, &[(-160, 70), (-60, 44), (-20, 47), (6, 56), (30, 59), (52, 52), (70, 49), (84, 54), (98, 52), (98, 64),
        (83, 61), (70, 55), (53, 58), (30, 64), (5, 61), (-21, 51), (-60, 48), (-160, 74)]),
    (Terrain::Water, &[(124, -400), (112, -40), (104, 0), (96, 18), (97, 34), (91, 48), (90, 62), (95, 76), (104, 88), (106, 110),
        (122, 150), (130, 500), (900, 500), (900, -400)]),
    (Terrain::Road, &[(31, -200), (45, 45), (70, 240)]),
    (Terrain::Road, &[(-160, 66), (-40, 30), (20, 12), (60, 6), (100, -6)]),
    (Terrain::Road, &[(106, -60), (90, 16), (88, 36), (82, 50), (82, 68), (96, 92), (114, 170)]),
    (Terrain::Road, &[(-160, 130), (-10, 100), (40, 76), (82, 68)]),
];
