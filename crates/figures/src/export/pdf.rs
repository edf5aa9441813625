//! SVG to a page of PDF, whose text stays text. Figures have only plain colours and round ends.

use std::collections::HashMap;

use krilla::color::rgb;
use krilla::configure::{Configuration, PdfVersion};
use krilla::geom::{PathBuilder, Point, Transform};
use krilla::num::NormalizedF32;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Paint, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph};
use krilla::{Document, SerializeSettings};
use resvg::tiny_skia::PathSegment;
use resvg::usvg::{self, FontKey, Node, Tree};

use super::{failed, parse};
use crate::Error;

const POINTS_A_PIXEL: f32 = 0.75;

pub fn pdf(svg: &str) -> Result<Vec<u8>, Error> {
    let tree = parse(svg)?;
    let size = tree.size();
    let page = PageSettings::from_wh(size.width() * POINTS_A_PIXEL, size.height() * POINTS_A_PIXEL);
    // LaTeX warns of any later version.
    let configuration = Configuration::new_with_version(PdfVersion::Pdf15);
    let mut document =
        Document::new_with(SerializeSettings { configuration, ..Default::default() });
    let mut page = document.start_page_with(page.ok_or_else(|| failed("0 × 0"))?);
    let mut painter = Painter { tree: &tree, surface: page.surface(), fonts: HashMap::new() };
    let scale = usvg::Transform::from_scale(POINTS_A_PIXEL, POINTS_A_PIXEL);
    painter.within(scale, |painter| painter.group(tree.root()));
    drop(painter);
    page.finish();
    document.finish().map_err(|error| failed(format!("{error:?}")))
}

struct Painter<'a> {
    tree: &'a Tree,
    surface: Surface<'a>,
    fonts: HashMap<FontKey, Option<Font>>,
}

impl Painter<'_> {
    fn within(&mut self, transform: usvg::Transform, draw: impl FnOnce(&mut Self)) {
        let usvg::Transform { sx, ky, kx, sy, tx, ty } = transform;
        self.surface.push_transform(&Transform::from_row(sx, ky, kx, sy, tx, ty));
        draw(self);
        self.surface.pop();
    }

    fn group(&mut self, group: &usvg::Group) {
        for node in group.children() {
            match node {
                Node::Group(inner) => self.within(inner.transform(), |it| it.group(inner)),
                Node::Path(path) => self.path(path),
                Node::Text(text) => text.layouted().iter().for_each(|span| self.span(span)),
                Node::Image(_) => {}
            }
        }
    }

    fn path(&mut self, path: &usvg::Path) {
        let mut copy = PathBuilder::new();
        for segment in path.data().segments() {
            match segment {
                PathSegment::MoveTo(to) => copy.move_to(to.x, to.y),
                // A dot is a line of no length, which not every reader of PDF would draw.
                PathSegment::LineTo(to) => copy.line_to(to.x + 0.01, to.y + 0.01),
                PathSegment::QuadTo(by, to) => copy.quad_to(by.x, by.y, to.x, to.y),
                PathSegment::CubicTo(a, b, to) => copy.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
                PathSegment::Close => copy.close(),
            }
        }
        self.surface.set_fill(path.fill().map(fill));
        self.surface.set_stroke(path.stroke().map(stroke));
        copy.finish().iter().for_each(|copy| self.surface.draw_path(copy));
    }

    /// A label's halo goes under all its letters. As outlines, it adds no second copy of the text.
    fn span(&mut self, span: &usvg::layout::Span) {
        let halo = span.stroke.as_ref().map(|halo| (None, Some(stroke(halo))));
        for (fill, stroke) in halo.into_iter().chain([(span.fill.as_ref().map(fill), None)]) {
            let outlined = stroke.is_some();
            self.surface.set_fill(fill);
            self.surface.set_stroke(stroke);
            span.positioned_glyphs.iter().for_each(|glyph| self.glyph(glyph, outlined));
        }
    }

    fn glyph(&mut self, glyph: &usvg::layout::PositionedGlyph, outlined: bool) {
        let font = self.fonts.entry(glyph.font).or_insert_with(|| {
            let font = self.tree.font(glyph.font)?;
            Font::new(font.data.clone().into(), font.index)
        });
        let Some(font) = font.clone() else { return };
        let (text, size) = (&glyph.text, glyph.font_size());
        let alone = KrillaGlyph::new(GlyphId::new(glyph.id.0), 0., 0., 0., 0., 0..text.len(), None);
        // usvg's transform scales the glyph to its size, and krilla would do so again.
        let unscale = font.units_per_em() / size;
        self.within(glyph.transform().pre_scale(unscale, unscale), |it| {
            it.surface.draw_glyphs(Point::from_xy(0., 0.), &[alone], font, text, size, outlined);
        });
    }
}

fn colour(paint: &usvg::Paint) -> Paint {
    match paint {
        usvg::Paint::Color(it) => rgb::Color::new(it.red, it.green, it.blue).into(),
        _ => rgb::Color::black().into(),
    }
}

fn opacity(opacity: usvg::Opacity) -> NormalizedF32 {
    NormalizedF32::new(opacity.get()).unwrap_or(NormalizedF32::ONE)
}

fn fill(fill: &usvg::Fill) -> Fill {
    let rule = match fill.rule() {
        usvg::FillRule::NonZero => FillRule::NonZero,
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
    };
    Fill { paint: colour(fill.paint()), opacity: opacity(fill.opacity()), rule }
}

fn stroke(stroke: &usvg::Stroke) -> Stroke {
    Stroke {
        paint: colour(stroke.paint()),
        opacity: opacity(stroke.opacity()),
        width: stroke.width().get(),
        dash: stroke.dasharray().map(|array| StrokeDash { array: array.into(), offset: 0.0 }),
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }
}
