//! Work on which a translation to JavaScript could differ from wasm, and from native code.

use widget_protocol::{data, tool};

/// Show what the engine makes of these values.
#[tool(output = Values, widget = "engines")]
pub struct Compute {}

#[data]
pub struct Values {
    /// As text, since JSON cannot carry the large ones.
    pub wide: Vec<String>,
    pub safe: Vec<i64>,
    pub floats: Vec<f64>,
    pub texts: Vec<String>,
}

pub fn report(values: &Values) -> String {
    let mut lines = Vec::new();
    let wide = values.wide.iter().map(|text| text.parse::<i64>().unwrap());
    let integers: Vec<i64> = wide.chain(values.safe.iter().copied()).collect();
    for (&a, &b) in integers.iter().zip(integers.iter().cycle().skip(1)) {
        let (x, y) = (a as u64, b as u64);
        let signed =
            (a.wrapping_mul(b), a.checked_div(b), a.checked_rem(b), a.checked_add(b), a >> 7);
        let unsigned =
            (x.checked_div(y), x.rotate_left(b as u32), x.count_ones(), x.leading_zeros());
        let others =
            (u128::from(x) * u128::from(y), a as i8, a as f64, x as f64, a as f32, x as f32);
        lines.push(format!("{a} {b}: {signed:?} {unsigned:?} {others:?}"));
    }

    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0];
    for x in values.floats.iter().copied().chain(special.map(std::hint::black_box)) {
        let y = x as f32;
        let casts = (
            x as i32, x as u32, x as i64, x as u64, x as u8, y as i32, y as u32, y as i64, y as u64,
        );
        let rounded =
            (x.round(), x.round_ties_even(), x.floor(), x.ceil(), x.trunc(), y.round_ties_even());
        let sums = (x.sqrt(), x / 3.0, x % 7.0, x.max(1.0), y * 1.1 + 0.3, (y / 3.0).sqrt());
        lines.push(format!("{x:e} {x:.3}: {casts:?} {rounded:?} {sums:?}"));
    }

    for text in &values.texts {
        let reversed: String = text.chars().rev().collect();
        lines.push(format!("{text} {} {} {reversed}", text.len(), text.to_uppercase()));
    }
    lines.join("\n")
}
