//! The training rows, laid out once for every part.

use std::sync::Arc;

use super::Likeness;
use super::support::Support;
use super::tile::{TILE, Tile};
use crate::{Matrix, Result};

pub(crate) struct Tiled {
    pub support: Arc<Support>,
    pub tiles: Vec<Tile>,
}

impl Tiled {
    pub fn new(likeness: Likeness, matrix: &Matrix) -> Result<Self> {
        let support = Support::of_all(likeness, matrix)?;
        let tile = |index| Tile::new(&support.rows, index, &support.likeness, &support.rows);
        Ok(Self { tiles: (0..matrix.rows().div_ceil(TILE)).map(tile).collect(), support })
    }

    /// The multiply-adds of one update.
    pub fn work_per_update(&self) -> u64 {
        let rows = &self.support.rows;
        (rows.rows()
            * (rows.mean_stored() + 20)
            * if self.tiles[0].is_vectorised() { 1 } else { 10 }) as u64
            + 1000
    }
}
