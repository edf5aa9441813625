use rosenblatt_report::Format;
use rosenblatt_report::document::{self, Screen};
use unicode_width::UnicodeWidthStr;

#[test]
fn a_narrow_screen_wraps_words_but_no_number() {
    let text =
        "若干样本若在直线的同一侧，它们的加权平均也必在这一侧。 the weight -1.2345e-17 holds";
    let (blocks, mut bytes) = ([document::Block::Paragraph(text.into())], Vec::new());
    document::write(&mut bytes, &blocks, Format::Text, Some(Screen { width: 16, bold: false }))
        .unwrap();
    let wrapped = String::from_utf8(bytes).unwrap();
    assert!(wrapped.lines().all(|line| line.width() <= 16 && !line.starts_with(['，', '。'])));
    assert!(wrapped.contains("-1.2345e-17"));
}
