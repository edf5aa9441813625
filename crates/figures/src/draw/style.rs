//! Colours and marks. Whatever differs in colour also differs in shape, dash or weight, so the
//! figures survive greyscale and colour blindness.

pub const TEXT: f64 = 14.0;
pub const SMALL: f64 = 13.0;
pub const CAPTION: f64 = 11.5;
/// A page enlarges the text of a narrow figure up to this size, so there is always room for it.
pub const LARGEST: f64 = 17.0;

pub const INK: &str = "#212529";
pub const SOFT: &str = "#495057";
pub const BLUE: &str = "#1c6fd1";
pub const RED: &str = "#d6201f";
pub const GREY: &str = "#868e96";
pub const YELLOW: &str = "#ffd43b";

pub const TICK_TEXT: &str = r##"font-size="13" fill="#495057""##;
/// Keeps a label readable over lines.
pub const HALO: &str = r##"stroke="#fff" stroke-width="3.5" paint-order="stroke""##;
pub const GRID: &str = r##"fill="none" stroke="#e6e9ec""##;
pub const FRAME: &str = r##"fill="none" stroke="#868e96""##;
/// Marks the current update, or its plane, in a replay.
pub const CURSOR: &str = r##"fill="none" stroke="#f08c00" stroke-width="2""##;
pub const PINNED: &str =
    r##"fill="none" stroke="#868e96" stroke-width="2" stroke-dasharray="1 4""##;
/// The solver's line is never in the perceptron's red.
pub const SOLVER_LINE: &str =
    r##"fill="none" stroke="#212529" stroke-width="2.2" stroke-dasharray="10 5 1 5""##;
/// Rings the mistaken sample in a replay.
pub const MISTAKE: &str = r##"fill="none" stroke="#f08c00" stroke-width="3""##;

pub const DOT: &str = "h0";
pub const DASH: &str = "m-11 0h22";
pub const AREA: &str = "m-9-6h18v12h-18z";
pub const RING: &str = "m-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
pub const SQUARE: &str = "m-4.5-4.5h9v9h-9z";
pub const TRIANGLE: &str = "m0-9l8 14h-16z";
pub const DIAMOND: &str = "m0-8l7 8-7 8-7-8z";
pub const STAR: &str = "m0-9l2.3 5.9 6.3.3-4.9 4 1.6 6.1-5.3-3.4-5.3 3.4 1.6-6.1-4.9-4 6.3-.3z";

pub fn line(colour: &str, width: f64) -> String {
    format!(r#"fill="none" stroke="{colour}" stroke-width="{width}""#)
}

pub fn dashed(colour: &str, width: f64) -> String {
    line(colour, width) + r#" stroke-dasharray="5 4""#
}

pub fn faint(style: String, opacity: f64) -> String {
    format!(r#"{style} stroke-opacity="{opacity}""#)
}

pub fn tint(colour: &str, opacity: f64) -> String {
    format!(r#"fill="{colour}" fill-opacity="{opacity}""#)
}

/// A tinted area with an edge.
pub fn patch(colour: &str, opacity: f64, edge: &str, width: f64) -> String {
    format!(r#"{} stroke="{edge}" stroke-width="{width}""#, tint(colour, opacity))
}

pub fn class_colour(class: usize) -> &'static str {
    const COLOURS: [&str; 10] = [
        "#087f6b", "#862e9c", "#d9730d", "#1864ab", "#c2255c", "#5c940d", "#495057", "#8d5524",
        "#1098ad", "#b08900",
    ];
    COLOURS[class % COLOURS.len()]
}

/// The dashes that tell one class's lines from another's.
pub const fn class_dashes(class: usize) -> &'static str {
    let patterns = ["", r#" stroke-dasharray="6 4""#, r#" stroke-dasharray="1 3""#];
    patterns[class % patterns.len()]
}

/// The colour of a series, and its dashes.
pub type Look = (&'static str, &'static str);

pub const PINNED_LOOK: Look = (GREY, class_dashes(2));

pub fn class_look(class: usize) -> Look {
    (class_colour(class), class_dashes(class))
}

/// The shape and style of a class's samples: dots for the first and crosses for the second.
pub fn class_mark(class: usize, r: f64) -> (String, String) {
    let (colour, d) = (class_colour(class), 2.0 * r);
    let shape = match class % 7 {
        0 => return (DOT.into(), line(colour, d + 1.0)),
        1 => format!("m-{r}-{r}l{d} {d}m0-{d}l-{d} {d}"),
        2 => format!("m0-{r}l{r} {d}h-{d}z"),
        3 => format!("m-{r}-{r}h{d}v{d}h-{d}z"),
        4 => format!("m-{r} 0h{d}m-{r}-{r}v{d}"),
        5 => format!("m0-{r}l{r} {r}-{r} {r}-{r}-{r}z"),
        _ => format!("m0 {r}l{r}-{d}h-{d}z"),
    };
    (shape, line(colour, r / 2.0))
}

#[test]
fn the_scripts_draw_in_the_same_styles() {
    for style in [TICK_TEXT, HALO, GRID, FRAME, CURSOR, &format!("LARGEST = {LARGEST};")] {
        assert!(crate::REPLAY_JS.contains(style), "{style}");
    }
}
