//! SVG as PNG, GIF and PDF. Text is set in the embedded font, so that every machine gives the same
//! picture; only a character that it lacks comes from the system's fonts.

mod animation;
mod pdf;
mod raster;

use std::sync::LazyLock;

use resvg::usvg::fontdb::{Database, FaceInfo, Style};
use resvg::usvg::{
    Font, FontData, FontKey, FontResolver, FontdbResolver, Options, Resolvers, Tree,
};

use crate::{Error, FONT};
pub use pdf::pdf;
pub use raster::png;

const EMBEDDED: FontKey = FontKey(u64::MAX);
/// The system's fonts are not read until one is asked for.
static SYSTEM: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(plain_system_fonts));

/// The upright faces of ordinary weight, as the embedded one is.
fn plain_system_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let is_plain = |it: &FaceInfo| it.style == Style::Normal && (300..=500).contains(&it.weight.0);
    let others = Vec::from_iter(fonts.faces().filter(|face| !is_plain(face)).map(|face| face.id));
    others.into_iter().for_each(|id| fonts.remove_face(id));
    fonts
}

struct Fonts;

impl FontResolver for Fonts {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(EMBEDDED)
    }

    fn select_fallback(&self, wanted: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        // The system matches the style of the first font used, which must be one of its own.
        let first = SYSTEM.select_font(font).unwrap_or(FontKey(0));
        let tried = [&[first], &used[1..]].concat();
        SYSTEM.select_fallback(wanted, font, &tried).or(Some(first))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == EMBEDDED { Some(FontData::new(FONT, 0)) } else { SYSTEM.load(key) }
    }
}

fn failed(error: impl ToString) -> Error {
    Error::Raster(error.to_string())
}

fn parse(svg: &str) -> Result<Tree, Error> {
    let resolvers = Resolvers { font: &Fonts, ..Resolvers::default() };
    Tree::from_str(svg, &Options::default(), &resolvers).map_err(failed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Chromium, which the tests need, brings fonts that have Hebrew.
    #[test]
    fn only_what_the_embedded_font_lacks_comes_from_the_system() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg"><text y="9">长 א</text></svg>"#;
        let tree = parse(svg).unwrap();
        let resvg::usvg::Node::Text(text) = &tree.root().children()[0] else { panic!() };
        let glyphs = &text.layouted()[0].positioned_glyphs;
        assert!(glyphs.iter().all(|glyph| glyph.id.0 != 0), "a box stands for a character");
        assert_eq!([glyphs[0].font == EMBEDDED, glyphs[2].font == EMBEDDED], [true, false]);
    }
}
