//! One file of a table.

use std::sync::atomic::AtomicUsize;
use std::sync::{Mutex, PoisonError};

use rosenblatt_text::{Message, message};

use super::layout::{Layout, Origin, StoredColumns};
use super::{arff, rows};
use crate::error::{listed, quoted};
use crate::grid::Grid;
use crate::text::{Records, TextStream};
use crate::vocabulary::key;
use crate::{Error, Result};

/// Its text starts at the first row that has not been read.
pub(crate) struct Part<'a> {
    pub path: Message,
    pub text: TextStream<'a>,
    pub layout: Layout,
}

impl Part<'_> {
    pub fn require_columns_of(&self, first: &Self) -> Result<()> {
        let (own, theirs) = (&self.layout, &first.layout);
        let names = |layout: &Layout| listed(layout.columns.iter().map(|it| quoted(it.heading())));
        let mut pairs = own.columns.iter().zip(&theirs.columns);
        let (width, needed) = (own.columns.len(), theirs.columns.len());
        let difference = if width != needed {
            message!(
                "has {width} values a sample, but {} has {needed}",
                "每个样本有 {width} 个值，而 {} 有 {needed} 个",
                first.path
            )
        } else if own.has_header && pairs.any(|(a, b)| key(&a.heading()) != key(&b.heading())) {
            message!(
                "has the columns {}, but {} has {}",
                "各列是 {}，而 {} 的各列是 {}",
                names(own),
                first.path,
                names(theirs)
            )
        } else {
            return Ok(());
        };
        let message = message!(
            "it {}; give every class the same features",
            "{}；各类样本的特征必须相同",
            difference
        );
        Err(Error::new(message).in_file(&self.path))
    }

    /// Adds up to `blocks` blocks of its rows to the grid.
    pub fn read(&mut self, stored: &StoredColumns, blocks: usize, grid: &mut Grid) -> Result<()> {
        let (layout, is_arff) = (&self.layout, self.layout.origin == Origin::Arff);
        let (columns, wanted, sparse_cells) = (grid.columns, &stored.wanted, AtomicUsize::new(0));
        // Blocks reuse their memory: fresh pages for each would mean 50% more page faults.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let parse = |records: &mut Records| {
            let mut block = Grid::new(columns);
            block.cells = spare().pop().unwrap_or_default();
            match is_arff {
                true => arff::parse_block(layout, records, wanted, &mut block, &sparse_cells)?,
                false => rows::parse_block(layout, records, wanted, &mut block)?,
            }
            Ok(block)
        };
        let quoting = (!is_arff).then_some(layout.delimiter);
        self.text.parse(blocks, quoting, parse, |mut block, lines| {
            grid.append(&mut block, lines)?;
            block.cells.clear();
            spare().push(block.cells);
            Ok(())
        })
    }
}
