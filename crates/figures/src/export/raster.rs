//! SVG to pixels.

use std::collections::HashMap;

use color_quant::NeuQuant;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::Tree;

use super::{failed, parse};
use crate::Error;

const PNG_SCALE: f32 = 2.0;
const GIF_SCALE: f32 = 1.5;
/// The index of the GIF colour that lets the frame before show through.
const UNCHANGED: u8 = 255;

fn pixels(svg: &str, scale: f32) -> Result<Pixmap, Error> {
    let tree = parse(svg)?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|it| (it * scale) as u32);
    let blank = Pixmap::new(width, height).ok_or_else(|| failed("it has no area"))?;
    Ok(painted(blank, &tree, scale))
}

fn painted(mut pixmap: Pixmap, tree: &Tree, scale: f32) -> Pixmap {
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap
}

pub fn png(svg: &str) -> Result<Vec<u8>, Error> {
    pixels(svg, PNG_SCALE)?.encode_png().map_err(failed)
}

/// A looping animation of pictures over one backdrop, which lingers on the finished one.
pub fn gif(backdrop: &str, moments: &[String], finished: &str) -> Result<Vec<u8>, Error> {
    let backdrop = pixels(backdrop, GIF_SCALE)?;
    let picture = |svg: &str| Ok::<_, Error>(painted(backdrop.clone(), &parse(svg)?, GIF_SCALE));
    let last = picture(finished)?;
    let typical = picture(moments.get(moments.len() / 2).map_or(finished, |it| it))?;
    let mut palette = Palette::of(&[last.data(), typical.data()].concat());
    let (width, height) = (last.width() as u16, last.height() as u16);
    let mut encoder =
        gif::Encoder::new(Vec::new(), width, height, &palette.colours()).map_err(failed)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(failed)?;

    // Delays are in hundredths of a second; a long run plays faster.
    let delay = (1200 / moments.len().max(1)).clamp(20, 90) as u16;
    let frames = moments.iter().map(|svg| (picture(svg), delay)).chain([(Ok(last), 300)]);
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for (pixmap, delay) in frames {
        let mut changes = palette.indices(pixmap?.data());
        for (new, old) in changes.iter_mut().zip(&mut shown) {
            *new = if std::mem::replace(old, *new) == *new { UNCHANGED } else { *new };
        }
        let mut frame = gif::Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
        (frame.delay, frame.dispose) = (delay, gif::DisposalMethod::Keep);
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)
}

/// Colours that every frame shares, so that nothing flickers. The last is pure white.
struct Palette {
    learnt: NeuQuant,
    known: HashMap<[u8; 4], u8>,
}

impl Palette {
    const WHITE: u8 = UNCHANGED - 1;

    fn of(rgba: &[u8]) -> Self {
        // A run of one colour counts once, or the background would take most of the palette.
        let mut colours = rgba.as_chunks::<4>().0.to_vec();
        colours.dedup();
        Self {
            learnt: NeuQuant::new(1, Self::WHITE.into(), colours.as_flattened()),
            known: HashMap::from([([255; 4], Self::WHITE)]),
        }
    }

    fn colours(&self) -> Vec<u8> {
        [self.learnt.color_map_rgb(), vec![255; 6]].concat()
    }

    fn indices(&mut self, rgba: &[u8]) -> Vec<u8> {
        let mut indices = Vec::with_capacity(rgba.len() / 4);
        for same in rgba.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            let nearest = || self.learnt.index_of(&same[0]) as u8;
            let index = *self.known.entry(same[0]).or_insert_with(nearest);
            indices.resize(indices.len() + same.len(), index);
        }
        indices
    }
}
