//! Points typed in place of a file: `(0,0) (0,1)`, `[0 0; 0 1]` or `[[0,0],[0,1]]`.

use rosenblatt_text::number::half_width;
use rosenblatt_text::refuse;

use crate::Result;
use crate::error::quoted;
use crate::text::any_reading;

const OPENING: [char; 6] = ['(', '[', '{', '（', '［', '【'];
const CLOSING: [char; 6] = [')', ']', '}', '）', '］', '】'];

/// Whether an argument starts as typed points do.
pub fn is_typed(argument: &str) -> bool {
    let inside = argument.trim_start().strip_prefix(OPENING);
    let first =
        inside.map(|it| it.trim_start_matches(|c: char| c.is_whitespace() || OPENING.contains(&c)));
    first.is_some_and(|it| !it.starts_with(['"', '\''])) && !has_extension(argument)
}

/// `(1) results.csv` is a file's name.
fn has_extension(argument: &str) -> bool {
    let end = argument.rsplit_once('.').map_or("", |(_, end)| end);
    end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric)
}

/// The points as text, a line for each, with tabs between the cells.
pub(crate) fn as_table(argument: &str) -> Result<String> {
    let mut points = innermost_groups(argument)?;
    if let [matrix] = points[..]
        && argument.trim_start().starts_with(['[', '［', '【'])
    {
        points = matrix.split([';', '；', '\n']).filter(|row| !row.trim().is_empty()).collect();
    }
    let points: Vec<_> = points.into_iter().map(coordinates).collect();
    let mut table = String::new();
    for (cells, number) in points.iter().zip(1..) {
        let (found, width) = (cells.len(), points[0].len());
        if found != width {
            refuse!(
                "point {number} has {found} coordinates, but the first has {width}; correct it",
                "第 {number} 个样本有 {found} 个坐标，而第一个有 {width} 个；请改正"
            );
        }
        // The last may be a label.
        if let Some(word) = cells.iter().rev().skip(1).find(|cell| any_reading(cell).is_none()) {
            refuse!(
                "{} in point {number} is not a number; write one like -1.5 or 1/2",
                "第 {number} 个样本中的 {} 不是数；请写成 -1.5 或 1/2 这样",
                quoted(word)
            );
        }
        table += &(cells.join("\t") + "\n");
    }
    Ok(table)
}

/// The content of each pair of brackets that holds no other.
fn innermost_groups(text: &str) -> Result<Vec<&str>> {
    let (mut groups, mut depth, mut previous) = (Vec::new(), 0_isize, ' ');
    for piece in text.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
        let content = piece.trim_end_matches(OPENING).trim_end_matches(CLOSING);
        let bracket = piece[content.len()..].chars().next().unwrap_or(' ');
        // Textbooks write a column vector as (0,1)ᵀ.
        let between = |c: char| {
            c.is_whitespace() || ",;，；、".contains(c) || (previous != ']' && "^Tᵀ".contains(c))
        };
        if OPENING.contains(&previous) && CLOSING.contains(&bracket) {
            groups.push(content);
        } else if !content.chars().all(between) && (bracket != ' ' || depth == 0) {
            refuse!(
                "{} is outside the points; type them like '(0,0) (0,1)' or '[0 0; 0 1]'",
                "{} 不在任何样本的括号里；请写成 '(0,0) (0,1)' 或 '[0 0; 0 1]' 这样",
                quoted(content.trim())
            );
        }
        depth += isize::from(OPENING.contains(&bracket)) - isize::from(CLOSING.contains(&bracket));
        previous = bracket;
        if depth < 0 {
            break;
        }
    }
    if depth != 0 {
        refuse!(
            "the brackets do not pair up; put each class's points in quotes, like '(0,0) (0,1)'",
            "括号不配对；请把每一类的样本放在引号里，如 '(0,0) (0,1)'"
        );
    }
    Ok(groups)
}

/// Semicolons part the coordinates where commas are decimal marks, as in `(0,5; 1)`.
fn coordinates(point: &str) -> Vec<String> {
    let marks: &[char] =
        if point.contains([';', '；']) { &[';', '；'] } else { &[',', '，', '、'] };
    let plain = |cell: &str| Some(half_width(cell)).filter(|it| any_reading(it).is_some());
    let cells = point.split(marks).flat_map(str::split_whitespace);
    cells.map(|cell| plain(cell).unwrap_or_else(|| cell.into())).collect()
}
