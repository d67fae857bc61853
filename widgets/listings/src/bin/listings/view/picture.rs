//! A drawing for each home: three kinds of house, in five sets of colours.

const HOUSES: [&str; 3] = [
    include_str!("../../../../pictures/cottage.svg"),
    include_str!("../../../../pictures/loft.svg"),
    include_str!("../../../../pictures/townhouse.svg"),
];

/// Sky, wall and roof. The files are drawn in the first.
const COLOURS: [[&str; 3]; 5] = [
    ["#cfe6f5", "#f6ead6", "#b9573f"],
    ["#fbe3cf", "#7fa3b8", "#34495a"],
    ["#dcebe3", "#c9694c", "#55382f"],
    ["#e4e2f6", "#f1cf72", "#4f6472"],
    ["#fdf0cf", "#9dbb9a", "#7a4a3a"],
];

pub fn of(id: u32) -> String {
    let index = id.saturating_sub(1) as usize;
    let swaps = COLOURS[0].into_iter().zip(COLOURS[index % COLOURS.len()]);
    samples::svg_url(
        &swaps
            .fold(HOUSES[index % HOUSES.len()].to_owned(), |svg, (old, new)| svg.replace(old, new)),
    )
}
