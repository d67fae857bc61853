//! Puts functions that are alike next to each other.
//!
//! Generic Rust makes many near copies, and deflate sees only 32 KB back. The translation to
//! JavaScript keeps the order, so both engines shrink.

use std::collections::{HashMap, HashSet, VecDeque};

use walrus::Module;

/// The Binaryen pass that puts named functions in order.
pub const SORT: &str = "--reorder-functions-by-name";

/// Bodies are compared by their runs of this many bytes.
const RUN: usize = 6;
/// A run that more bodies have than this tells nothing about any.
const COMMON: usize = 200;
/// The next body is the one most like this many bytes before it.
const WINDOW: usize = 4000;

/// Names each function after its place, for Binaryen to sort by. `wasm` is what `module` was parsed from.
pub fn name_by_likeness(module: &mut Module, wasm: &[u8]) {
    let functions: Vec<_> = module.funcs.iter_local().map(|(id, _)| id).collect();
    let bodies = wasmparser::Parser::new(0).parse_all(wasm).filter_map(|payload| match payload {
        Ok(wasmparser::Payload::CodeSectionEntry(body)) => Some(body.as_bytes()),
        _ => None,
    });
    for (place, index) in by_likeness(&bodies.collect::<Vec<_>>()).into_iter().enumerate() {
        module.funcs.get_mut(functions[index]).name = Some(format!("f{place:07}"));
    }
}

/// Keeps the order that a module was parsed in, which walrus would not.
pub fn name_by_position(module: &mut Module) {
    for (place, function) in module.funcs.iter_mut().enumerate() {
        function.name = Some(format!("f{place:07}"));
    }
}

fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    // Runs are numbered in the order found, so that the result is the same every time.
    let (mut numbers, mut holders) = (HashMap::new(), Vec::<Vec<usize>>::new());
    let mut runs = vec![Vec::new(); bodies.len()];
    for (body, bytes) in bodies.iter().enumerate() {
        let mut seen = HashSet::new();
        for run in bytes.windows(RUN).filter(|run| seen.insert(*run)) {
            let number = *numbers.entry(run).or_insert(holders.len());
            holders.resize_with(holders.len().max(number + 1), Vec::new);
            holders[number].push(body);
            runs[body].push(number);
        }
    }

    let (mut in_window, mut scores) = (vec![0; holders.len()], vec![0_i64; bodies.len()]);
    let mut count = |body: usize, change: i64, scores: &mut [i64]| {
        for &run in runs[body].iter().filter(|run| holders[**run].len() < COMMON) {
            in_window[run] += change;
            if in_window[run] == i64::from(change > 0) {
                let worth = (1_000_000 / holders[run].len() as i64).isqrt();
                holders[run].iter().for_each(|holder| scores[*holder] += change * worth);
            }
        }
    };
    let (mut left, mut order, mut window): (Vec<usize>, Vec<usize>, VecDeque<usize>) =
        ((0..bodies.len()).collect(), vec![], [].into());
    while let Some(best) =
        (0..left.len()).max_by_key(|at| scores[left[*at]] * 64 / (runs[left[*at]].len() as i64 + 8))
    {
        let body = left.swap_remove(best);
        order.push(body);
        window.push_back(body);
        count(body, 1, &mut scores);
        while window.len() > 1 && window.iter().map(|it| bodies[*it].len()).sum::<usize>() > WINDOW
        {
            window.pop_front().into_iter().for_each(|oldest| count(oldest, -1, &mut scores));
        }
    }
    order
}
