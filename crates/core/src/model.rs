//! Fitted weights.

/// One list of weights for two classes, or one for each class.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    weights: Vec<Vec<f64>>,
}

impl Model {
    /// The lists of weights, bias first.
    pub fn weights(&self) -> &[Vec<f64>] {
        &self.weights
    }
}
