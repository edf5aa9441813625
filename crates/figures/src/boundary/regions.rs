//! Where in the picture a model's score is positive, or each class's is the highest.

use rosenblatt::{Matrix, Model};

use super::SCORES_AT_ONCE;
use super::view::{Layout, View};
use crate::Figures;
use crate::draw::Path;
use crate::figures::Step;
use crate::geometry::contour::Grid;
use crate::geometry::{Point, Rect, clip, dot};

/// The side in pixels of the cells on which curves are traced.
pub const FINE: f64 = 4.0;
pub const COARSE: f64 = 12.0;

pub struct Region {
    /// Path data, to be filled by the even-odd rule.
    pub area: String,
    /// The stretches of its outline that do not run along the frame.
    pub borders: Vec<Vec<Point>>,
}

/// Rows whose scores tell what a model does all over the picture.
pub struct Probes {
    rows: Matrix<'static>,
    frame: Rect,
    reading: Reading,
}

enum Reading {
    /// The score is linear, and the rows lie at three corners of the frame.
    Corners,
    /// The score is fitted as linear: at each corner it is this mixture of the rows' scores.
    Mixtures([Vec<f64>; 3]),
    /// The rows lie at the places of a grid.
    Grid(Grid),
}

impl Probes {
    pub fn new(figures: &Figures, View { axes, layout, .. }: &View, cell: f64) -> Self {
        let (frame, features) = (axes.frame, figures.samples.features());
        let [top_left, top_right, _, bottom_left] = frame.corners();
        let corners = [top_left, top_right, bottom_left].map(|place| axes.values(place));
        let dense = |values: Vec<f64>| Matrix::dense(values, features).expect("the rows are whole");
        let at = |points: &[Point]| {
            dense(points.iter().flat_map(|it| &it[..features]).copied().collect())
        };
        let (rows, reading) = match (layout, figures.model.is_linear()) {
            // A linear score of a mixture of rows is the mixture of their scores, and far cheaper.
            (Layout::Projected(plane), true) => {
                (dense(corners.map(|it| plane.mean_row(it)).concat()), Reading::Corners)
            }
            (Layout::Projected(plane), false) => {
                (plane.rows.clone(), Reading::Mixtures(corners.map(|it| plane.shares(it))))
            }
            (_, true) => (at(&corners), Reading::Corners),
            (_, false) => {
                let grid = Grid::new(frame, cell);
                let points: Vec<Point> = grid.places().map(|it| axes.values(it)).collect();
                (at(&points), Reading::Grid(grid))
            }
        };
        Self { rows, frame, reading }
    }

    /// Where a model's one score is above a level, or where each of its scores is the highest.
    /// Scores that overflow have no regions.
    pub fn regions(&self, model: &Model, level: f64) -> Vec<Region> {
        self.divide(&self.fields(&model.scores(&self.rows).unwrap_or_default()), level)
    }

    /// The regions of the model at each step.
    pub fn regions_at(&self, figures: &Figures, steps: &[Step]) -> Vec<Vec<Region>> {
        let each = figures.inspector.lists();
        let mut regions = Vec::new();
        for steps in steps.chunks((SCORES_AT_ONCE / (each * self.rows.rows())).max(1)) {
            let moments = Vec::from_iter(steps.iter().map(|step| &step.update.weights[..]));
            let scores = figures.scorer.scores_under(&moments, &self.rows);
            let fields = self.fields(&scores.unwrap_or_default());
            let mut fields = fields.chunks(each);
            regions.extend(steps.iter().map(|_| self.divide(fields.next().unwrap_or(&[]), 0.0)));
        }
        regions
    }

    /// Each score's values at the corners, or on the grid, from all the scores of each row.
    fn fields(&self, scores: &[f64]) -> Vec<Vec<f64>> {
        let each = scores.len() / self.rows.rows();
        let field = |score: usize| {
            let values: Vec<f64> = scores[score..].iter().step_by(each).copied().collect();
            match &self.reading {
                Reading::Mixtures(corners) => corners.iter().map(|it| dot(it, &values)).collect(),
                Reading::Corners | Reading::Grid(_) => values,
            }
        };
        (0..each).map(field).collect()
    }

    fn divide(&self, fields: &[Vec<f64>], level: f64) -> Vec<Region> {
        if let [only] = fields {
            return vec![self.above(only, [&vec![level; only.len()]].into_iter())];
        }
        let others = |class: usize| fields[..class].iter().chain(&fields[class + 1..]);
        (0..fields.len()).map(|class| self.above(&fields[class], others(class))).collect()
    }

    /// Where a field is above each of some others.
    fn above<'a>(
        &self,
        field: &[f64],
        others: impl Iterator<Item = &'a Vec<f64>> + Clone,
    ) -> Region {
        let outlines = if let Reading::Grid(grid) = &self.reading {
            let least_gap =
                |at: usize| others.clone().map(|it| field[at] - it[at]).fold(f64::MAX, f64::min);
            grid.outlines(&Vec::from_iter((0..field.len()).map(least_gap)))
        } else {
            let Rect { left, top, right, bottom } = self.frame;
            let beat = |kept: Vec<Point>, other: &Vec<f64>| {
                let [first, across, down] = [0, 1, 2].map(|corner| field[corner] - other[corner]);
                clip(&kept, |[x, y]| {
                    let (x, y) = ((x - left) / (right - left), (y - top) / (bottom - top));
                    first + (across - first) * x + (down - first) * y
                })
            };
            vec![others.fold(self.frame.corners().into(), beat)]
        };
        Region {
            area: outlines.iter().map(|outline| Path::polygon(outline.iter().copied())).collect(),
            borders: outlines.iter().flat_map(|outline| self.frame.inner_edges(outline)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rosenblatt::{Options, Samples};
    use rosenblatt_runner::record::Recording;
    use rosenblatt_text::{Lang, Names};

    use super::*;
    use crate::figures::Detail;
    use crate::geometry::extent;

    /// Rows of small whole numbers, with every class present.
    fn samples(values: &[i8], features: usize, classes: usize, scale: f64) -> Samples<'static> {
        let rows = values.len() / features;
        let values = values[..rows * features].iter().map(|&value| f64::from(value) * scale);
        let labels = (0..rows).map(|row| (row % classes) as u32).collect();
        Samples::new(Matrix::dense(values.collect::<Vec<_>>(), features).unwrap(), labels, classes)
            .unwrap()
    }

    fn record(samples: &Samples, degree: u32) -> Recording {
        let options = Options { max_updates: Some(25), degree, ..Options::default() };
        Recording::train(samples, &options, None, None).unwrap()
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_drawn_line_satisfies_a_y_equals_zero(
            values in prop::collection::vec(-9..9i8, 4..24),
            scale in prop::sample::select(&[1e-6, 1.0, 1e6][..]),
        ) {
            let (samples, names) = (samples(&values, 2, 2, scale), Names::default());
            let recording = record(&samples, 1);
            let figures = Figures::new(&recording, &samples, &names, Lang::En).unwrap();
            let (view, steps) = (View::of(&figures), figures.steps(Detail::FIGURE));
            let regions = Probes::new(&figures, &view, FINE).regions_at(&figures, &steps);
            for (step, regions) in steps.iter().zip(regions) {
                let (a, ends) = (&step.update.weights, regions[0].borders.concat());
                for [x, y] in ends.iter().map(|&end| view.axes.values(end)) {
                    let size = a[0].abs() + (a[1].abs() + a[2].abs()) * (scale + x.abs() + y.abs());
                    prop_assert!((a[0] + a[1] * x + a[2] * y).abs() <= 1e-9 * size);
                }
                let [low, high] = extent(view.points.iter().map(|&[x, y]| dot(a, &[1.0, x, y])));
                prop_assert!(ends.len() == 2 || low >= 0.0 || high <= 0.0);
            }
        }

        #[test]
        fn a_projection_keeps_the_returned_scores_of_up_to_three_classes(
            values in prop::collection::vec(-9..9i8, 15..80),
            (features, classes, degree) in (4..6usize, 2..4usize, 1..3u32),
        ) {
            let (samples, names) = (samples(&values, features, classes, 1.0), Names::default());
            let recording = record(&samples, degree);
            let view = View::of(&Figures::new(&recording, &samples, &names, Lang::En).unwrap());
            let Layout::Projected(plane) = &view.layout else { unreachable!() };
            let scores = recording.run.model.scores(samples.matrix()).unwrap();
            let scores = scores.chunks(scores.len() / samples.rows());
            for rival in 1..classes {
                let gaps = Vec::from_iter(scores.clone().map(|it| it[0] - it.get(rival).unwrap_or(&0.0)));
                for (gap, &point) in gaps.iter().zip(&view.points) {
                    prop_assert!((dot(&plane.shares(point), &gaps) - gap).abs() < 1e-4);
                }
            }
        }
    }
}
