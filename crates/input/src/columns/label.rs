//! Finding the column of classes.

use foldhash::HashSet;
use itertools::Itertools;
use rosenblatt_text::{Message, message, refuse};

use super::contents::holds_amounts;
use super::findings::{Findings, Remedy};
use crate::error::listed;
use crate::grid::Grid;
use crate::limits::{CATEGORIES, CLASSES};
use crate::table::{Layout, is_label_name, is_sure_name};
use crate::{Note, Result};

/// More different numbers than this are classes only if they count up from 0 or 1.
const FEW: usize = 20;
/// With fewer rows, columns look alike by chance.
const ENOUGH_ROWS: usize = 20;
/// With more columns, the rows may be images.
const FEWEST_PIXELS: usize = 20;

/// The different values in a column that could be classes.
struct Candidate {
    values: HashSet<String>,
    are_words: bool,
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
            let is_short_list = rows <= 10 && !holds_sentences(grid, slot);
            let are_names = || (repeats || is_short_list) && !holds_amounts(grid, slot);
            categorical || count <= 2 || is_few || are_names()
        } else {
            let numbers = values.iter().map(|&bits| f64::from_bits(bits));
            let count_up =
                numbers.filter(|n| !n.is_nan()).all(|n| (-1.0..=count as f64).contains(&n));
            (count <= 2 && (whole || rows > 2))
                || (whole && ((repeats && (count_up || count <= FEW)) || (count_up && count <= 4)))
        };
        let text = |cell| grid.word(cell).map_or_else(|| cell.to_string(), |it| it.text.clone());
        let texts = values.into_iter().map(f64::from_bits).map(text);
        plausible.then(|| Self { values: texts.collect(), are_words: words })
    }
}

fn holds_sentences(grid: &Grid, slot: usize) -> bool {
    let is_long = |text: &str| text.split(' ').count() >= 3 || text.len() >= 20;
    grid.words(slot).filter(|word| is_long(&word.text)).count() * 2 > grid.rows()
}

/// Accepts the user's own choice, unless its values are plainly measurements.
pub(crate) fn confirm(grid: &Grid, slot: usize, categorical: bool) -> Result<()> {
    let column = &grid.columns[slot];
    if grid.is_empty(slot) {
        refuse!(
            "{} is empty; fill in the classes, or pick their column with --label",
            "{}是空的；请填上类别，或用 --label 指定类别所在的列",
            column
        );
    }
    let most = FEW.min(grid.rows() / 2).max(2);
    if !categorical && grid.has_fractions(slot) && grid.has_more_values(slot, most) {
        refuse!(
            "{} looks continuous, and a perceptron needs classes; pick their column with --label, \
             or pass --categorical {} to make each value a class",
            "{}像是连续值，而感知器需要的是类别；请用 --label 指定类别所在的列，或用 \
             --categorical {} 把每个值当作一类",
            column,
            column.number
        );
    }
    Ok(())
}

/// How the label was found, and its slot.
enum Choice {
    Named(usize),
    /// The last column, where nothing speaks against it.
    Last(usize),
    /// One that the user should be told of.
    Guessed(usize),
    /// Any of several, the likeliest first; with what rules out the usual place.
    Doubted(Vec<usize>, Message),
}

/// Picks the label among the `open` slots. Where another is as likely, that is a problem, and the
/// likelier is returned so that the rest can be checked.
pub(super) fn choose(
    grid: &Grid,
    layout: &Layout,
    open: &[usize],
    categorical: &[bool],
    findings: &mut Findings,
) -> Result<usize> {
    let slot = match choice(grid, layout, open, categorical)? {
        Choice::Named(slot) => return confirm(grid, slot, true).map(|()| slot),
        Choice::Last(slot) => slot,
        Choice::Guessed(slot) => {
            findings.notes.push(Note::LabelGuessed { column: grid.columns[slot].clone() });
            slot
        }
        Choice::Doubted(slots, reason) => {
            let message = message!(
                "the label could be {}; pick one with --label",
                "类别标签可能是{}；请用 --label 选定一列",
                listed(slots.iter().map(|&slot| &grid.columns[slot]))
            );
            findings.add(Remedy::Label(slots[0]), reason + message);
            slots[0]
        }
    };
    Ok(*findings.guessed_label.insert(slot))
}

fn choice(grid: &Grid, layout: &Layout, open: &[usize], categorical: &[bool]) -> Result<Choice> {
    let candidate =
        |slot| Candidate::of(grid, slot, categorical[slot]).filter(|it| it.values.len() > 1);
    let can_be_class = |&slot: &usize| candidate(slot).is_some();
    let filled = open.iter().copied().filter(|&slot| !grid.is_empty(slot)).collect_vec();
    let named = by_name(grid, open, can_be_class);
    let (supposed, is_named) = match (&named[..], filled.last()) {
        (&[slot], _) => (slot, true),
        ([], Some(&slot)) => (slot, false),
        ([], None) => refuse!(
            "no column is left to be the label; name it with --label",
            "没有剩下可作标签的列；请用 --label 指定"
        ),
        _ => return Ok(Choice::Doubted(named, Message::default())),
    };
    let (first, is_constant) = (*filled.first().unwrap_or(&supposed), grid.is_constant(supposed));
    if is_named && (is_constant || can_be_class(&supposed)) {
        return Ok(Choice::Named(supposed));
    }
    if let Some(last) = candidate(supposed) {
        let may_be_first =
            || first != supposed && grid.rows() >= ENOUGH_ROWS && can_be_class(&first);
        return Ok(match rival(grid, &filled, &last, &candidate) {
            Some(rival) => Choice::Doubted(vec![rival, supposed], Message::default()),
            None if may_be_first() => Choice::Guessed(supposed),
            None => Choice::Last(supposed),
        });
    }
    // An image's corners are blank, so a label that stands beside them is first.
    let has_corners = || is_constant && is_blank(grid, supposed) && is_blank(grid, filled[1]);
    let is_image = filled.len() > FEWEST_PIXELS && has_corners();
    if is_image && !is_blank(grid, first) && can_be_class(&first) {
        return Ok(Choice::Guessed(first));
    }

    let what = match () {
        () if is_constant => message!("has one value throughout", "只有一个值"),
        () if holds_sentences(grid, supposed) => message!("is made of sentences", "是成句的文字"),
        () if grid.numbers(supposed) == 0 => message!("hardly ever repeats", "的值几乎不重复"),
        () => message!("looks continuous", "像是连续值"),
    };
    let reason =
        message!("{} {}, so it holds no classes", "{}{}，不会是类别", grid.columns[supposed], what);
    let mut candidates = filled.iter().copied().filter(can_be_class).collect_vec();
    // Text that ends a row is a remark, so the column before it is the likeliest.
    let before_text = filled.iter().nth_back(1).filter(|_| grid.numbers(supposed) == 0);
    candidates.sort_by_key(|slot| Some(slot) != before_text);
    let has_feature = |label| filled.iter().any(|&slot| slot != label && !grid.is_constant(slot));
    match candidates[..] {
        // A later error then says that there is only one class.
        [] if is_constant => Ok(Choice::Last(supposed)),
        [slot] if is_constant && !has_feature(slot) => Ok(Choice::Last(supposed)),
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
        [slot] if !is_named => Ok(Choice::Guessed(slot)),
        _ => Ok(Choice::Doubted(candidates, reason + message!("; ", "；"))),
    }
}

/// Whether a column of words or of two values follows one of measurements, as a label would.
pub(super) fn ends_measurements(grid: &Grid, before: usize, last: usize) -> bool {
    let is_like_label =
        |it: Candidate| it.values.len() == 2 || (it.are_words && it.values.len() > 2);
    grid.rows() >= ENOUGH_ROWS
        && grid.has_fractions(before)
        && Candidate::of(grid, last, false).is_some_and(is_like_label)
}

/// Whether a column is nearly always 0.
fn is_blank(grid: &Grid, slot: usize) -> bool {
    grid.column(slot).filter(|&cell| cell != 0.0).count() * 20 < grid.rows()
}

/// The slots whose headings mean the label.
fn by_name(grid: &Grid, open: &[usize], can_be_class: impl Fn(&usize) -> bool) -> Vec<usize> {
    let heading = |slot: usize| grid.columns[slot].title();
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
    // A last column that is mostly empty may well hold remarks.
    let given = |slot| grid.numbers(slot) + grid.word_count(slot);
    if given(end) * 2 < given(before) && candidate(before).is_some() {
        return Some(before);
    }
    if !last.are_words && last.values.len() != 2 {
        let worded = slots.iter().copied().filter(|&slot| grid.numbers(slot) == 0).exactly_one();
        if let Some(only) = worded.ok().filter(|&slot| candidate(slot).is_some()) {
            return Some(only);
        }
    }
    // Otherwise it is the first, if that stands apart and the last is one of a series.
    let head = candidate(first)?;
    // Headings such as `x1`, `x2` show a series, or show that there is none.
    let stem = |slot: usize| {
        let name = grid.columns[slot].name.as_deref()?;
        Some(name.trim_end_matches(|c: char| c.is_ascii_digit()))
    };
    if stem(first) != stem(end) && (stem(end) == stem(before) || stem(first) == stem(slots[1])) {
        return (stem(end) == stem(before)).then_some(first);
    }
    let (ours, theirs) = (head.values.len(), last.values.len());
    let is_long = grid.rows() >= ENOUGH_ROWS;
    let is_like_last =
        |it: Candidate| last.values.is_subset(&it.values) && !head.values.is_subset(&it.values);
    let shares_values = |back| candidate(slots[slots.len() - back]).is_some_and(is_like_last);
    let by_values =
        shares_values(2) && (head.are_words || ours <= theirs || (is_long && shares_values(3)));
    // A series of one kind, beside which the first has fewer values, or is no blank pixel.
    let is_one_kind =
        is_long && (grid.numbers(before) == 0) == last.are_words && !grid.has_fractions(before);
    let has_fewer = ours < theirs && (ours == 2 || !last.are_words);
    let heads_image = || is_blank(grid, before) && is_blank(grid, end) && !is_blank(grid, first);
    (by_values || (is_one_kind && (has_fewer || heads_image()))).then_some(first)
}
