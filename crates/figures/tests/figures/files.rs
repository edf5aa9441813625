//! Formats, fonts and escaping.

use super::*;

#[test]
fn a_pdf_carries_its_font_and_no_pixels() {
    let samples = square();
    let pdf = named(&samples, limited(1), &UNNAMED, Lang::Zh).render(Kind::Boundary, Format::Pdf);
    let pdf = String::from_utf8_lossy(&pdf.unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("/FontFile2") && pdf.contains("/ToUnicode"));
    assert!(!pdf.contains("/Subtype /Image") && pdf.len() < 100_000);
}

#[test]
fn names_stay_text() {
    let names = Names::new(&["<b>", "a&b\u{1}"], &["</script>", "<!--\"'"]);
    let samples = square();
    let drawn = named(&samples, Options::default(), &names, Lang::En);
    let texts = texts(&drawn.figure(Kind::Boundary).file());
    for name in ["<b>", "a&b ", "</script> (+)", "<!--\"' (−)"] {
        assert!(texts.contains(&name.into()), "{name} is not among {texts:?}");
    }
    let replay = drawn.replay(&Kind::ALL);
    assert_eq!(replay.matches("</script>").count(), 1);
    assert!(!replay.contains("<!--"));
    assert_eq!(script(&replay)["figures"][1]["solid"]["axes"][1]["title"], "a₁ (<b>)");
}

#[test]
fn the_embedded_font_has_every_character_and_only_chinese_embeds_it() {
    let font = font_subset::Font::opentype(FONT).unwrap();
    let names = Names::new(&["花萼长度", "密度"], &["鸢尾", "好瓜"]);
    for (samples, lang) in
        [(xor(), Lang::Zh), (fruit(), Lang::Zh), (clouds(9, 4, 3, 1e-6), Lang::En)]
    {
        let drawn = named(&samples, limited(500), &names, lang);
        for kind in Kind::ALL {
            let file = drawn.figure(kind).file();
            let missing: String =
                texts(&file).concat().chars().filter(|&it| !font.contains_char(it)).collect();
            assert_eq!(missing, "");
            assert!(file.contains("@font-face") && file.len() < 80_000);
        }
    }
    assert_eq!(font_face("a·y ≤ 0"), "");
}

#[test]
fn a_png_is_twice_the_size_and_a_gif_has_a_frame_for_each_step() {
    let samples = square();
    let drawn = named(&samples, limited(1), &UNNAMED, Lang::Zh);
    let png = drawn.render(Kind::Boundary, Format::Png).unwrap();
    assert_eq!(resvg::tiny_skia::Pixmap::decode_png(&png).unwrap().width(), 1120);
    let gif = drawn.render(Kind::Boundary, Format::Gif).unwrap();
    let frames = gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter();
    assert_eq!(frames.map(Result::unwrap).count(), 3, "the start, one update and the result");
}

#[test]
fn the_last_frame_of_a_gif_leaves_what_stands_still_alone() {
    let samples = square();
    let gif = figures(&samples, limited(1)).render(Kind::Boundary, Format::Gif).unwrap();
    let frames = gif::DecodeOptions::new().read_info(&gif[..]).unwrap().into_iter();
    let frames = frames.map(Result::unwrap).collect_vec();
    // The lowest tenth holds only the legend and the caption.
    let colours = |at: usize| {
        let pixels = &frames[at].buffer;
        pixels[pixels.len() / 10 * 9..].iter().unique().count()
    };
    assert!(colours(0) > 10 && colours(2) == 1);
}
