//! Small labels that keep clear of each other.

use super::style::{HALO, LARGEST, SMALL};
use super::svg::{Anchor, Svg};
use super::text::text_width;
use crate::geometry::{Point, Rect};

const HEIGHT: f64 = LARGEST - 1.0;
/// The directions in which a label may lie from its point, best first.
pub const AROUND: [Point; 8] =
    [[0.8, -0.8], [-0.8, -0.8], [0.8, 0.8], [-0.8, 0.8], [1., 0.], [-1., 0.], [0., -1.], [0., 1.]];

/// Remembers what is already on the picture.
pub struct Labels {
    bounds: Rect,
    taken: Vec<Rect>,
}

impl Labels {
    pub fn within(bounds: Rect) -> Self {
        Self { bounds, taken: Vec::new() }
    }

    /// Keeps labels off a mark.
    pub fn avoid(&mut self, point: Point, size: f64) {
        self.taken.push(Rect::around(point, size, size));
    }

    /// Claims the room for a text centred on a point, if it is free.
    pub fn claim(&mut self, centre: Point, text: &str) -> bool {
        let room = Rect::around(centre, text_width(text) + 2.0, HEIGHT);
        let free = room.corners().iter().all(|&corner| self.bounds.holds(corner))
            && !self.taken.iter().any(|other| other.overlaps(room));
        self.taken.extend(free.then_some(room));
        free
    }

    /// Writes a text beside the first of some points that has room for it, or else leaves it out.
    pub fn beside(&mut self, svg: &mut Svg, points: &[Point], text: &str, colour: &str) {
        let half = text_width(text) / 2.0;
        let near = |&[x, y]: &Point| {
            [5.0, 12.0].into_iter().flat_map(move |gap| {
                AROUND.map(|[dx, dy]| [x + dx * (half + gap), y + dy * (HEIGHT / 2.0 + gap)])
            })
        };
        self.on(svg, &points.iter().flat_map(near).collect::<Vec<_>>(), text, colour);
    }

    /// Writes a text on the first of some points that has room for it, or else leaves it out.
    pub fn on(&mut self, svg: &mut Svg, points: &[Point], text: &str, colour: &str) {
        if let Some(&centre) = points.iter().find(|&&at| self.claim(at, text)) {
            let style = format!(r#"font-size="{SMALL}" fill="{colour}" {HALO}"#);
            svg.text(centre, text, Anchor::Middle, &style);
        }
    }
}

/// Joins the labels of equal places, as in "1, 5, …".
pub fn merged<Place: PartialEq>(
    labels: impl IntoIterator<Item = (Place, String)>,
) -> Vec<(Place, String)> {
    let mut groups: Vec<(Place, Vec<String>)> = Vec::new();
    for (place, label) in labels {
        match groups.iter_mut().find(|(known, _)| *known == place) {
            Some((_, group)) => group.push(label),
            None => groups.push((place, vec![label])),
        }
    }
    let join = |group: Vec<String>| match group.len() {
        ..=3 => group.join(", "),
        _ => format!("{}, {}, …", group[0], group[1]),
    };
    groups.into_iter().map(|(place, group)| (place, join(group))).collect()
}
