//! Finding the column of classes.

use foldhash::HashSet;

use super::contents::holds_amounts;
use crate::error::{listed, refuse};
use crate::grid::Grid;
use crate::limits::{CATEGORIES, CLASSES};
use crate::vocabulary::key;
use crate::{Note, Result};

/// Headings that mean the label.
#[rustfmt::skip]
const SURE_NAMES: [&str; 15] = [
    "class", "classes", "label", "labels", "target", "classlabel",
    "类", "类别", "分类", "标签", "类标", "类标签", "类别标签", "标记", "目标",
];
/// Headings that mean it if the values can be classes.
const LIKELY_NAMES: [&str; 9] =
    ["y", "species", "variety", "diagnosis", "outcome", "survived", "种类", "品种", "好瓜"];
/// More different numbers than this are classes only if they count up from 0 or 1.
const FEW: usize = 20;

fn is_among(names: &[&str], heading: &str) -> bool {
    names.contains(&key(heading, false).replace(['_', '-'], "").as_str())
}

pub(super) fn is_sure_name(heading: &str) -> bool {
    is_among(&SURE_NAMES, heading)
}

pub(super) fn is_label_name(heading: &str) -> bool {
    is_sure_name(heading) || is_among(&LIKELY_NAMES, heading)
}

/// The different values in a column that could be classes.
struct Candidate {
    values: HashSet<String>,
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
                let most_numbers = if whole { CLASSES } else { FEW };
                if values.len() > if words { CATEGORIES } else { most_numbers } {
                    return None;
                }
            }
        }
        values.retain(|&bits| !grid.is_missing(f64::from_bits(bits)));
        let count = values.len();
        let repeats = count * 2 <= rows;
        let plausible = if words {
            // `1 star` and `2类` are classes, though as features they would be amounts.
            let is_few = repeats && count <= FEW;
            categorical
                || count <= 2
                || is_few
                || ((repeats || rows <= 10) && !holds_amounts(grid, slot))
        } else {
            let numbers = values.iter().map(|&bits| f64::from_bits(bits));
            let counts =
                numbers.filter(|n| !n.is_nan()).all(|n| (-1.0..=count as f64).contains(&n));
            (count <= 2 && (whole || rows > 2))
                || (whole && ((repeats && (counts || count <= FEW)) || (counts && count <= 4)))
        };
        let text = |cell| grid.word(cell).map_or_else(|| cell.to_string(), |it| it.text.clone());
        let texts = values.into_iter().map(f64::from_bits).map(text);
        plausible.then(|| Self { values: texts.collect(), words })
    }
}

/// Accepts the user's own choice, unless its values are plainly measurements.
pub(crate) fn confirm(grid: &Grid, slot: usize, categorical: bool) -> Result<usize> {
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

    let named = by_name(grid, open, can_be_class);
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

/// The slots whose headings mean the label.
fn by_name(grid: &Grid, open: &[usize], can_be_class: impl Fn(&usize) -> bool) -> Vec<usize> {
    let heading = |slot: usize| grid.columns[slot].name.as_deref().unwrap_or_default();
    let is_named = |slot: &usize| {
        is_label_name(heading(*slot)) && (is_sure_name(heading(*slot)) || can_be_class(slot))
    };
    let mut named: Vec<_> = open.iter().copied().filter(is_named).collect();
    let has_x = open.iter().any(|&slot| heading(slot).eq_ignore_ascii_case("x"));
    // Beside x, y is a coordinate. If it is the label all the same, it is last.
    if named.len() > 1 || (has_x && open.len() > 2) {
        named.retain(|&slot| !heading(slot).eq_ignore_ascii_case("y"));
    }
    named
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
        let (head, neighbour) = (varied(first)?, candidate(before));
        let shares_values = neighbour.is_some_and(|neighbour| {
            last.values.is_subset(&neighbour.values) && !head.values.is_subset(&neighbour.values)
        });
        let (few, many) = (head.values.len(), last.values.len());
        let is_whole = |cell: f64| cell.is_nan() || cell.fract() == 0.0;
        let is_alike = grid.rows() >= FEW
            && (grid.numbers(before) == 0) == last.words
            && grid.column(before).all(is_whole);
        // The corners of an image are nearly always blank.
        let is_blank = |slot| grid.column(slot).filter(|&c| c != 0.0).count() * 20 < grid.rows();
        (shares_values && (head.words || few <= many))
            || (is_alike && few < many && (few == 2 || !last.words))
            || (is_alike && is_blank(before) && is_blank(end) && !is_blank(first))
    };
    stands_apart.then_some(first)
}
