//! Payloads as text, which `loader.js` reads back.

use std::num::NonZeroU64;

use anyhow::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Least,
    Most,
}

/// Deflates `bytes`, and writes them in base 85, which is a sixteenth shorter than base64.
pub fn pack(bytes: &[u8], effort: Effort) -> Result<String> {
    if effort == Effort::Least {
        return Ok(base85(&miniz_oxide::deflate::compress_to_vec(bytes, 1)));
    }
    // More rounds gain about a thousandth.
    const ROUNDS: NonZeroU64 = NonZeroU64::new(3).unwrap();
    let options =
        zopfli::Options { iteration_count: ROUNDS, maximum_block_splits: 64, ..Default::default() };
    let mut deflated = Vec::new();
    zopfli::compress(options, zopfli::Format::Deflate, bytes, &mut deflated)?;
    Ok(base85(&deflated))
}

/// Five digits for each little-endian word, and then one that says how many bytes were padding.
///
/// No standard alphabet will do. The digits run from `%` to `{` without `<` and `\`, so they make no
/// tag and no `$` pattern, and JSON need not escape them.
fn base85(bytes: &[u8]) -> String {
    let digits: Vec<char> = ('%'..='{').filter(|c| !"<\\".contains(*c)).collect();
    let mut text = String::new();
    for chunk in bytes.chunks(4) {
        let word = chunk.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
        text.extend(
            [52_200_625, 614_125, 7225, 85, 1].map(|place| digits[(word / place % 85) as usize]),
        );
    }
    text.push(digits[bytes.len().next_multiple_of(4) - bytes.len()]);
    text
}
