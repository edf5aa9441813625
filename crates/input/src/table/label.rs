//! Finding the column of classes.

use foldhash::HashSet;
use rosenblatt_text::{Message, message, refuse};

use super::contents::holds_amounts;
use super::layout::Layout;
use super::problems::{Problems, Remedy};
use crate::error::listed;
use crate::grid::Grid;
use crate::limits::{CATEGORIES, CLASSES};
use crate::vocabulary::key;
use crate::{Error, Note, Result};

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
                || ((repeats || (rows <= 10 && !holds_sentences(grid, slot)))
                    && !holds_amounts(grid, slot))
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

fn holds_sentences(grid: &Grid, slot: usize) -> bool {
    let is_long = |text: &str| text.split(' ').count() >= 3 || text.len() >= 20;
    grid.words(slot).filter(|word| is_long(&word.text)).count() * 2 > grid.rows()
}

/// Accepts the user's own choice, unless its values are plainly measurements.
pub(crate) fn confirm(grid: &Grid, slot: usize, categorical: bool) -> Result<usize> {
    let column = &grid.columns[slot];
    if grid.is_empty(slot) {
        refuse!(
            "{} is empty; fill in the classes, or pick their column with --label",
            "{}是空的；请填上类别，或用 --label 指定类别所在的列",
            column
        );
    }
    if !categorical && grid.column(slot).any(|cell| cell.fract().abs() > 0.0) {
        let mut values = HashSet::default();
        let most = FEW.min(grid.rows() / 2).max(2);
        if grid.column(slot).any(|cell| values.insert(cell.to_bits()) && values.len() > most) {
            refuse!(
                "{} looks continuous, and a perceptron needs classes; pick their column with \
                 --label, or pass --categorical {} to make each value a class",
                "{}像是连续值，而感知器需要的是类别；请用 --label 指定类别所在的列，或用 \
                 --categorical {} 把每个值当作一类",
                column,
                column.number
            );
        }
    }
    Ok(slot)
}

/// Picks the label among the `open` slots, and says whether its name settled it. Where another is
/// as likely, that is a problem, and the likelier is returned so that the rest can be checked.
pub(super) fn choose(
    grid: &Grid,
    layout: &Layout,
    open: &[usize],
    is_categorical: impl Fn(usize) -> bool,
    notes: &mut Vec<Note>,
    problems: &mut Problems,
) -> Result<(usize, bool)> {
    let candidate =
        |slot| Candidate::of(grid, slot, is_categorical(slot)).filter(|it| it.values.len() > 1);
    let can_be_class = |&slot: &usize| candidate(slot).is_some();
    let filled: Vec<_> = open.iter().copied().filter(|&slot| !grid.is_empty(slot)).collect();
    let mut doubt = |reason: Message, slots: &[usize]| {
        let names = listed(slots.iter().map(|&slot| &grid.columns[slot]));
        let error = Error::new(
            reason
                + message!(
                    "the label could be {}; pick one with --label",
                    "类别标签可能是{}；请用 --label 选定一列",
                    names
                ),
        );
        problems.0.push(Remedy::Label(slots[0]).of(error));
        Ok((slots[0], false))
    };
    let mut guess = |slot: usize| {
        notes.push(Note::LabelGuessed { column: grid.columns[slot].clone() });
        Ok((slot, false))
    };

    let named = by_name(grid, open, can_be_class);
    let (supposed, is_named) = match (&named[..], filled.last()) {
        (&[slot], _) => (slot, true),
        ([], Some(&slot)) => (slot, false),
        ([], None) => refuse!(
            "no column is left to be the label; name it with --label",
            "没有剩下可作标签的列；请用 --label 指定"
        ),
        _ => return doubt(Message::default(), &named),
    };
    let (first, is_constant) =
        (filled.first().copied().unwrap_or(supposed), grid.is_constant(supposed));
    if is_named && (is_constant || can_be_class(&supposed)) {
        return Ok((confirm(grid, supposed, true)?, true));
    }
    if let Some(last) = candidate(supposed) {
        return match rival(grid, &filled, &last, &candidate) {
            Some(rival) => doubt(Message::default(), &[rival, supposed]),
            None if first != supposed && grid.rows() >= FEW && can_be_class(&first) => {
                guess(supposed)
            }
            None => Ok((supposed, false)),
        };
    }
    // An image's corners are blank, so a label that stands beside them is first.
    if filled.len() > FEW
        && is_constant
        && is_blank(grid, supposed)
        && is_blank(grid, filled[1])
        && !is_blank(grid, first)
        && can_be_class(&first)
    {
        return guess(first);
    }

    let what = match () {
        () if is_constant => message!("has one value throughout", "只有一个值"),
        () if holds_sentences(grid, supposed) => message!("is made of sentences", "是成句的文字"),
        () if grid.numbers(supposed) == 0 => message!("hardly ever repeats", "的值几乎不重复"),
        () => message!("looks continuous", "像是连续值"),
    };
    let reason =
        message!("{} {}, so it holds no classes", "{}{}，不会是类别", grid.columns[supposed], what);
    let candidates: Vec<_> = filled.iter().copied().filter(can_be_class).collect();
    let has_feature = |label| filled.iter().any(|&slot| slot != label && !grid.is_constant(slot));
    match candidates[..] {
        // Reading on says that there is only one class.
        [] if is_constant => Ok((supposed, false)),
        [slot] if is_constant && !has_feature(slot) => Ok((supposed, false)),
        [] if !layout.may_open_files => refuse!(
            "{}, nor does any other column; add a column of classes or name it with --label, or \
             pass --transpose if the samples are columns",
            "{}，其他各列也都不是；请添加一列类别，或用 --label 指定类别所在的列；\
             如果每一列是一个样本，请用 --transpose",
            reason
        ),
        [] => refuse!(
            "{}, nor does any other column; name the classes with --label or --labels, give one \
             file a class, or pass --transpose if the samples are columns",
            "{}，其他各列也都不是；请用 --label 或 --labels 指定类别，或每类各用一个文件；\
             如果每一列是一个样本，请用 --transpose",
            reason
        ),
        [slot] if !is_named => guess(slot),
        _ => doubt(reason + message!("; ", "；"), &candidates),
    }
}

/// Whether a column of words or of two values follows one of measurements, as a label would.
pub(super) fn ends_measurements(grid: &Grid, before: usize, last: usize) -> bool {
    let is_like_label = |it: Candidate| it.values.len() == 2 || (it.words && it.values.len() > 2);
    grid.rows() >= FEW
        && grid.column(before).any(|cell| cell.fract().abs() > 0.0)
        && Candidate::of(grid, last, false).is_some_and(is_like_label)
}

/// Whether a column is nearly always 0.
fn is_blank(grid: &Grid, slot: usize) -> bool {
    grid.column(slot).filter(|&cell| cell != 0.0).count() * 20 < grid.rows()
}

/// The label's neighbours, if with it they are one-hot: each row has a 1 in just one of them.
pub(super) fn siblings(grid: &Grid, label: usize, open: &[usize]) -> Vec<usize> {
    const FEWEST_ROWS: usize = 6;
    let bit = |cell: f64| match grid.word(cell) {
        Some(word) => ["false", "true"].iter().position(|it| word.text.eq_ignore_ascii_case(it)),
        None => [0.0, 1.0].iter().position(|&it| it == cell),
    };
    let mut is_taken = vec![false; grid.rows()];
    let mut joins = |&slot: &usize| {
        let fits =
            |(cell, &is_taken): (f64, &bool)| bit(cell).is_some_and(|it| it == 0 || !is_taken);
        let joins = !grid.is_constant(slot) && grid.column(slot).zip(&is_taken).all(fits);
        if joins {
            grid.column(slot).zip(&mut is_taken).for_each(|(cell, it)| *it |= bit(cell) == Some(1));
        }
        joins
    };
    let (before, after) = open.split_at(open.partition_point(|&slot| slot < label));
    let may_join = |&slot: &usize| grid.column(slot).take(FEW).all(|cell| bit(cell).is_some());
    let has_neighbour = before.last().into_iter().chain(after.first()).any(may_join);
    if grid.rows() < FEWEST_ROWS || !has_neighbour || !joins(&label) {
        return Vec::new();
    }
    let mut siblings: Vec<_> = before.iter().rev().copied().take_while(&mut joins).collect();
    siblings.extend(after.iter().copied().take_while(&mut joins));
    siblings.sort_unstable();
    // If they are all the features there are, the table is a small exercise in logic.
    let is_target = is_taken.iter().all(|&it| it) && siblings.len() < open.len();
    if is_target { siblings } else { Vec::new() }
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
    if !last.words && last.values.len() != 2 {
        let mut worded = slots.iter().copied().filter(|&slot| grid.numbers(slot) == 0);
        if let (Some(only), None) = (worded.next(), worded.next())
            && candidate(only).is_some()
        {
            return Some(only);
        }
    }
    // Otherwise it is the first, if that stands apart and the last is one of a series.
    let head = candidate(first)?;
    let stem = |slot: usize| {
        let name = grid.columns[slot].name.as_deref()?;
        Some(name.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    if stem(first) != stem(end) && (stem(end) == stem(before) || stem(first) == stem(slots[1])) {
        return (stem(end) == stem(before)).then_some(first);
    }
    let (few, many, is_long) = (head.values.len(), last.values.len(), grid.rows() >= FEW);
    let shares_values = |slot| {
        candidate(slot).is_some_and(|it| {
            last.values.is_subset(&it.values) && !head.values.is_subset(&it.values)
        })
    };
    let is_series = || is_long && shares_values(slots[slots.len() - 3]);
    let is_whole = |cell: f64| cell.is_nan() || cell.fract() == 0.0;
    let is_alike =
        is_long && (grid.numbers(before) == 0) == last.words && grid.column(before).all(is_whole);
    let stands_apart = (shares_values(before) && (head.words || few <= many || is_series()))
        || (is_alike && few < many && (few == 2 || !last.words))
        || (is_alike && is_blank(grid, before) && is_blank(grid, end) && !is_blank(grid, first));
    stands_apart.then_some(first)
}
