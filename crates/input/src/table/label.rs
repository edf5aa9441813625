//! Finding the column of classes.

use foldhash::HashSet;

use super::kinds::holds_amounts;
use crate::error::{listed, refuse};
use crate::grid::Grid;
use crate::limits::CLASSES;
use crate::vocabulary::key;
use crate::{Note, Result};

/// Headings that mean the label, from the surest to the least sure.
const NAMES: [&[&str]; 3] = [
    &[
        "label",
        "labels",
        "target",
        "classlabel",
        "标签",
        "类标",
        "类标签",
        "类别标签",
        "标记",
        "目标",
    ],
    &["class", "classes", "类别", "分类", "类"],
    &["y", "species", "variety", "diagnosis", "outcome", "survived", "种类", "品种", "好瓜"],
];
/// More different numbers than this are classes only if they count up from 0 or 1.
const FEW: usize = 20;

fn rank(heading: &str) -> Option<usize> {
    let heading = key(heading, false).replace(['_', '-'], "");
    NAMES.iter().position(|names| names.contains(&heading.as_str()))
}

pub(super) fn is_label_name(heading: &str) -> bool {
    rank(heading).is_some()
}

/// The different values in a column that could be classes.
struct Candidate {
    values: HashSet<u64>,
    words: bool,
}

impl Candidate {
    fn of(grid: &Grid, slot: usize, categorical: bool) -> Option<Self> {
        let rows = grid.rows();
        let words = categorical || grid.numbers(slot) * 2 < rows;
        let (mut values, mut whole) = (HashSet::default(), true);
        for cell in grid.column(slot) {
            if values.insert(cell.to_bits()) {
                whole &= words || cell.is_nan() || cell.fract() == 0.0;
                if values.len() > if whole { CLASSES } else { FEW } && !words {
                    return None;
                }
            }
        }
        values.retain(|&bits| !grid.is_missing(f64::from_bits(bits)));
        let count = values.len();
        let repeats = count * 2 <= rows;
        let plausible = if words {
            categorical || count <= 2 || ((repeats || rows <= 10) && !holds_amounts(grid, slot))
        } else {
            let numbers = values.iter().map(|&bits| f64::from_bits(bits));
            let counts =
                numbers.filter(|n| !n.is_nan()).all(|n| (-1.0..=count as f64).contains(&n));
            count <= 2
                || (whole && ((repeats && (counts || count <= FEW)) || (counts && count <= 4)))
        };
        plausible.then_some(Self { values, words })
    }
}

/// Accepts the user's own choice, unless its values are plainly measurements.
pub(super) fn confirm(grid: &Grid, slot: usize, categorical: bool) -> Result<usize> {
    let column = &grid.columns[slot];
    if grid.is_empty(slot) {
        refuse!("{column} is empty; fill in the classes, or pick their column with --label");
    }
    if !categorical && grid.column(slot).any(|cell| cell.fract().abs() > 0.0) {
        let mut values = HashSet::default();
        let most = FEW.min(grid.rows() / 2).max(2);
        if grid.column(slot).any(|cell| values.insert(cell.to_bits()) && values.len() > most) {
            refuse!(
                "{column} looks continuous, and a perceptron needs classes; pick their column \
                 with --label, or pass --categorical {} to make each value a class",
                column.number
            );
        }
    }
    Ok(slot)
}

/// Picks the label among the `open` slots, or stops and names the candidates.
pub(super) fn choose(
    grid: &Grid,
    open: &[usize],
    is_categorical: impl Fn(usize) -> bool,
    notes: &mut Vec<Note>,
) -> Result<usize> {
    let candidate = |slot| Candidate::of(grid, slot, is_categorical(slot));
    let can_be_class = |&slot: &usize| candidate(slot).is_some_and(|c| c.values.len() > 1);
    let names = |slots: &[usize]| listed(slots.iter().map(|&slot| grid.columns[slot].to_string()));
    let filled: Vec<_> = open.iter().copied().filter(|&slot| !grid.is_empty(slot)).collect();

    let mut named = by_name(grid, open);
    named.retain(|&(rank, slot)| rank < 2 || can_be_class(&slot));
    let best = named.iter().map(|named| named.0).min();
    // "label" beside "class" is a real doubt; "species" beside either is not.
    named.retain(|named| best.is_some_and(|best| named.0 <= best.max(1)));
    let named: Vec<_> = named.into_iter().map(|named| named.1).collect();
    let supposed = match (&named[..], filled.last()) {
        (&[slot], _) | (&[], Some(&slot)) => slot,
        ([], None) => refuse!("no column is left to be the label; name it with --label"),
        _ => refuse!("the label could be {}; pick one with --label", names(&named)),
    };
    if let Some(last) = candidate(supposed) {
        let rival = named.is_empty().then(|| rival(grid, &filled, &last, &candidate)).flatten();
        if let Some(rival) = rival {
            refuse!("the label could be {}; pick one with --label", names(&[rival, supposed]));
        }
        return confirm(grid, supposed, true);
    }

    let column = &grid.columns[supposed];
    let candidates: Vec<_> = filled.iter().copied().filter(can_be_class).collect();
    match candidates[..] {
        [slot] if named.is_empty() => {
            notes.push(Note::LabelGuessed { column: grid.columns[slot].clone() });
            Ok(slot)
        }
        [] => refuse!(
            "{column} looks continuous, and no other column looks like classes either; \
             add a column of classes, or name it with --label"
        ),
        _ => refuse!(
            "{column} looks continuous, so it is no label; pick one with --label, such as {}",
            names(&candidates)
        ),
    }
}

/// The slots whose headings mean the label, each with its rank.
fn by_name(grid: &Grid, open: &[usize]) -> Vec<(usize, usize)> {
    let heading = |slot: usize| grid.columns[slot].name.as_deref().unwrap_or_default();
    let has_x = open.iter().any(|&slot| heading(slot).eq_ignore_ascii_case("x"));
    // Beside x, y is a coordinate. If it is the label all the same, it is last.
    let is_coordinate = |slot| has_x && open.len() > 2 && heading(slot).eq_ignore_ascii_case("y");
    let slots = open.iter().copied().filter(|&slot| !is_coordinate(slot));
    slots.filter_map(|slot| Some((rank(heading(slot))?, slot))).collect()
}

/// A column with as good a claim as the last one has.
fn rival(
    grid: &Grid,
    slots: &[usize],
    last: &Candidate,
    candidate: &impl Fn(usize) -> Option<Candidate>,
) -> Option<usize> {
    let &[first, .., before, end] = slots else { return None };
    let varied = |slot| candidate(slot).filter(|candidate| candidate.values.len() > 1);
    if !last.words && last.values.len() != 2 {
        let mut worded = slots.iter().copied().filter(|&slot| grid.numbers(slot) == 0);
        if let (Some(only), None) = (worded.next(), worded.next())
            && varied(only).is_some()
        {
            return Some(only);
        }
    }
    // The last column is one of a series, and the first stands apart from it.
    let stem = |slot: usize| {
        let name = grid.columns[slot].name.as_deref()?;
        Some(name.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    let stands_apart = if stem(end).is_some() {
        stem(end) == stem(before) && stem(first) != stem(end) && varied(first).is_some()
    } else {
        let (first, before) = (varied(first)?, candidate(before)?);
        let is_small = first.words || first.values.len() <= last.values.len();
        !last.words
            && last.values.is_subset(&before.values)
            && !first.values.is_subset(&before.values)
            && is_small
    };
    stands_apart.then_some(first)
}
