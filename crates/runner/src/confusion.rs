//! Predictions set against the truth.

/// How often each true label was given each class.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Confusion {
    /// How many classes the model has.
    #[serde(skip)]
    pub classes: usize,
    /// The model's classes, then any labels that it does not know.
    pub labels: Vec<String>,
    /// One row for each label, with one count for each class.
    pub counts: Vec<Vec<u64>>,
}

impl Confusion {
    /// With nothing counted yet, for a model of so many classes.
    pub fn new(classes: usize) -> Self {
        Self { classes, labels: Vec::new(), counts: Vec::new() }
    }

    /// Counts the rows that have a true label. `labels` names every label so far.
    pub fn add(&mut self, truth: &[Option<u32>], predicted: &[u32], labels: &[String]) {
        self.labels.extend_from_slice(&labels[self.labels.len()..]);
        self.counts.resize(labels.len(), vec![0; self.classes]);
        for (truth, &class) in truth.iter().zip(predicted) {
            truth.inspect(|&label| self.counts[label as usize][class as usize] += 1);
        }
    }

    /// How many rows had a true label.
    pub fn rows(&self) -> u64 {
        self.counts.iter().flatten().sum()
    }

    /// How many of them were given it.
    pub fn right(&self) -> u64 {
        self.counts.iter().enumerate().filter_map(|(label, row)| row.get(label)).sum()
    }

    /// The share that was right.
    pub fn accuracy(&self) -> f64 {
        self.right() as f64 / self.rows() as f64
    }
}
