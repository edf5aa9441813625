//! One small table, saved in every way that people save it.

use rosenblatt_input::Note;

use crate::{assert_refused, lines, read, shown};

const CLEAN: &str = "a,b,class\n1.5,-2,yes\n30,0.25,no\n4,5,yes\n";
const SAMPLES: &str = "1.5 -2 yes; 30 0.25 no; 4 5 yes";

#[test]
fn every_quirk_gives_the_clean_result() {
    let swap = |from, to| CLEAN.replace(from, to);
    let above = |top| format!("{top}{CLEAN}");
    let below_header = |row: &str| CLEAN.replacen('\n', &format!("\n{row}\n"), 1);
    for file in [
        swap(",", ";"),
        swap(",", "\t"),
        swap(",", "   "),
        swap(",", " , "),
        swap(",", "|"),
        swap(",", "，"),
        swap(",", "；"),
        swap(",", "、"),
        swap(",", " ").replace('\n', ";\n"),
        swap("\n", ";\n"),
        swap(",", "\u{3000}"),
        swap(",y", "，y"),
        swap(",", ";").replace('.', ","),
        swap(",", " ").replace('.', ","),
        swap(",", "\t").replace('.', ","),
        swap("yes", "'yes'").replace("-2", "'-2'").replace("a,b", "'a','b'"),
        ",,a,b,class\np,0,1.5,-2,yes\np,1,30,0.25,no\nq,0,4,5,yes".into(),
        ",a,b,class\n51.1,1.5,-2,yes\n51,30,0.25,no\n51,4,5,yes".into(),
        "\"a\" \"b\" \"class\"\n\"9.1\" 1.5 -2 yes\n\"9\" 30 0.25 no\n\"4\" 4 5 yes".into(),
        "a b class\n71 1.5 -2 yes\n9 30 0.25 no\n40 4 5 yes".into(),
        swap("\n", "\r\n"),
        swap("\n", "\r"),
        swap("\n", "\r\r\n"),
        swap("\n", ",\n"),
        swap("\n", "\n,,\n \n"),
        swap(",", ",,"),
        swap("\n", "\n# a remark, with \"a quote\n"),
        swap("\n30", "\n#9,9,no\n30"),
        swap("-2", "−2.0e0").replace("30", "３０"),
        swap("a,b,class", " a , b ,Class "),
        above("\u{feff}"),
        above("# "),
        above("#"),
        above("sep=,\n"),
        above("Measurements of 2024\n\n"),
        above("Measurements,,\nExported,2024-05-01,\n,,\n"),
        above("Size,,Result\n"),
        above("```csv\n") + "```\n",
        below_header("(cm),(kg),"),
        below_header("cm,kg,word"),
        CLEAN.trim_end().into(),
        CLEAN.to_owned() + "\x1a",
        "\"a\",\"b\",\"class\"\n\"1,5\",\"-2\",\"yes\"\n30,\"0,25\",no\n4,5,yes".into(),
        "| a | b | class |\n|---|---|---|\n| 1.5 | -2 | yes |\n| 30 | .25 | no |\n| 4 | 5 | yes |"
            .into(),
        "\"a\" \"b\" \"class\"\n\"1\" 1.5 -2 \"yes\"\n\"2\" 30 0.25 \"no\"\n\"3\" 4 5 \"yes\""
            .into(),
        ",a,b,class\n0,1.5,-2,yes\n1,30,0.25,no\n2,4,5,yes".into(),
        "#,a,b,class\n1,1.5,-2,yes\n2,30,0.25,no\n3,4,5,yes".into(),
    ] {
        let data = read(&file, "");
        assert_eq!(shown(&data), SAMPLES, "{file}");
        assert_eq!(data.features(), ["a", "b"], "{file}");
    }
}

#[test]
fn a_first_row_of_data_is_not_a_header() {
    for top in ["", "\u{feff}", "My table\n", "# made by hand\n"] {
        let data = read(CLEAN.replace("a,b,class\n", top), "");
        assert_eq!(
            (shown(&data), data.features()),
            (SAMPLES.into(), vec!["x1".into(), "x2".into()])
        );
    }
    assert_eq!(shown(&read("1,1,y\n0,1,n\n1,0,n", "")), "1 1 y; 0 1 n; 1 0 n");
    assert_eq!(shown(&read("0,1,2\n5,4,1\n7,3,1", "")), "0 1 2; 5 4 1; 7 3 1");
    assert_eq!(shown(&read("90 150\t1\n60 105\t-1\n", "")), "90 150 1; 60 105 -1");
}

#[test]
fn a_faulty_first_row_is_not_passed_over() {
    assert_refused("l.5,2,yes\n3,4,no\n5,6,yes", "", &["line 1", "\"l.5\""]);
    assert_refused("one,yes\n3,no\n5,yes", "", &["line 1", "--header yes"]);
    assert_refused("1,2\n3,4,1\n5,6,0\n7,8,1", "", &["line 1", "2 values", "3 columns"]);
    assert_refused("a,b,c\n,,yes\n3,4,no\n5,6,yes", "", &["line 2", "--missing drop"]);
    assert_refused("#N/A,2,yes\n3,4,no\n5,6,yes", "", &["line 1", "--missing drop"]);
    assert_refused("class,a,b,c\n1,2,0\n0,4,1\n1,6,1", "", &["line 1", "4 names", "--skip"]);
}

#[test]
fn headers_of_numbers_and_tables_of_words() {
    let rows = |header| lines(header, 30, |at| format!("0.{at},1.5,2.5,{}", ["p", "q"][at % 2]));
    assert_eq!(read(rows("0,1,2,3\n"), "").samples.rows(), 30);
    assert_eq!(read(rows("2019,2020,2021,label\n"), "").features(), ["2019", "2020", "2021"]);
    assert_refused(rows("400,450,500,kind\n"), "", &["line 1", "--header"]);
    assert_eq!(read(rows("400,450,500,kind\n"), "'header':true").features(), ["400", "450", "500"]);
    assert_eq!(read(rows("400,450,500,kind\n"), "'header':false").samples.rows(), 31);
    assert_eq!(read("leaf size  class\n1  a\n2  b", "").features(), ["leaf size"]);
    assert_eq!(read("sky,plan\nsun,go\nrain,stay", "").classes(), ["go", "stay"]);
    assert_eq!(read("A,C\nA,go\nB,stay\nA,go\nB,stay", "").classes(), ["go", "stay"]);
    let words = "sun,go\nrain,stay\nsun,go\nrain,go\n";
    assert_eq!(read(words, "").features(), ["x1=sun", "x1=rain"]);
    assert_eq!(read(format!("sky,plan\n{words}"), "").features(), ["sky=sun", "sky=rain"]);
}

#[test]
fn grouped_thousands_need_proof() {
    let expected = "1234 0.5 a; 7 1234567.5 b";
    assert_eq!(shown(&read("\"1,234\",0.5,a\n7,\"1,234,567.5\",b", "")), expected);
    assert_eq!(shown(&read("1.234;0,5;a\n7;1\u{a0}234\u{a0}567,5;b", "")), expected);
    for file in ["1,234;5;a\n7;6;b", "1.234;5;a\n7;6;b", "1,234\t5\ta\n7,000\t6\tb"] {
        assert_refused(file, "", &["line 1", "1.234", "1234", "--decimal"]);
    }
    assert_eq!(shown(&read("1,234;5;a\n7;6;b", "'decimal':'comma'")), "1.234 5 a; 7 6 b");
    assert_eq!(shown(&read("1,234;5;a\n7;6;b", "'decimal':'point'")), "1234 5 a; 7 6 b");
    assert_refused("0,0 a\n0,1 b", "", &["one number or two"]);
    assert_eq!(shown(&read("0,0 a\n0,1 b", "'decimal':'comma'")), "0 a; 0.1 b");
    assert_refused("0,5;0.5;a\n1,5;1.234;b", "", &["line 2", "--decimal"]);
}

#[test]
fn quotes_hold_delimiters_quotes_and_line_ends() {
    let file = "\"size,\ncm\",class\n1,\"a, \"\"b\"\"\"\n2,5\" disk\n";
    let data = read(file, "");
    assert_eq!(
        (data.features(), shown(&data)),
        (vec!["size, cm".into()], "1 a, \"b\"; 2 5\" disk".into())
    );
    assert_refused(format!("{file}x,5\" disk\n"), "", &["line 5", "\"x\""]);
    assert_refused("x,c\n1,a\n2,\"b\n3,a\n4,\"b\n5,a\n", "", &["line 3", "quotes"]);
}

#[test]
fn a_comment_mark_may_start_a_word() {
    let data = read("ink,class\n#f00,a\nblue,b\n#f00,a\nblue,a\n", "");
    assert_eq!(data.features(), ["ink=#f00", "ink=blue"]);
    assert_eq!(read("#f00,1,a\n#00f,2,b\n#f00,3,a\n", "").samples.rows(), 3);
}

#[test]
fn encodings_are_detected_or_named() {
    let text = "密度,含糖率,好瓜\r\n0.7,0.4,否\r\n0.2,0.1,是\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2], bom: &str| -> Vec<u8> {
        format!("{bom}{text}").encode_utf16().flat_map(bytes).collect()
    };
    for (file, fields) in [
        (encoding_rs::GBK.encode(text).0.into_owned(), "'chinese':true"),
        (utf16(u16::to_le_bytes, "\u{feff}"), ""),
        (utf16(u16::to_be_bytes, "\u{feff}"), ""),
        (utf16(u16::to_le_bytes, ""), "'encoding':'utf-16le'"),
    ] {
        let data = read(file, fields);
        assert_eq!(data.features(), ["密度", "含糖率"]);
        assert_eq!(data.classes(), ["是", "否"]);
    }
    assert_refused(utf16(u16::to_le_bytes, ""), "", &["--encoding"]);
    assert_refused(
        encoding_rs::GBK.encode(text).0,
        "'encoding':'utf-8'",
        &["line 2", "--encoding"],
    );
    assert_refused(text, "'encoding':'klingon'", &["klingon", "gbk"]);
}

#[test]
fn each_guess_can_be_overridden() {
    assert_eq!(shown(&read("1:2:a\n3:4:b", "'delimiter':':'")), "1 2 a; 3 4 b");
    assert_eq!(shown(&read(format!("3,2,1\n{CLEAN}"), "'skip':1")), SAMPLES);
    assert_eq!(
        read(format!("Title\n{CLEAN}"), "").notes,
        [Note::LinesPassedOver { above: 1, comments: 0, empty: 0 }]
    );
}

#[test]
fn what_is_no_table_is_named() {
    assert_refused("width,height,ripe\n", "", &["only one line"]);
    assert_refused("", "", &["no data"]);
    assert_refused("a,b,class\n", "", &["no rows"]);
    assert_refused("1\n2\n3\n", "", &["a feature and a label"]);
    assert_refused("<!DOCTYPE html>\n<html>", "", &["web page"]);
    for (start, name) in [
        (&b"BZh51AY&SY"[..], "bzip2"),
        (b"\xfd7zXZ\0", "xz"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"MATLAB 5.0 MAT-file", ".mat"),
        (b"1 |words sun:2 rain\n-1 | wind:0.5\n", "Vowpal Wabbit"),
    ] {
        assert_refused(start, "", &[name]);
    }
    assert_refused("[{\"x\": 1}]", "", &["JSON"]);
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10", "", &["not text"]);
}

#[test]
fn a_header_one_name_short_is_asked_about() {
    let file = "p q kind\n71 1.5 -2 u\n9 30 0.25 v\n40 4 5 u";
    assert_refused(file, "", &["line 1", "--header yes", "--skip 1"]);
    assert_eq!(read(file, "'header':true").features(), ["p", "q"]);
    assert_refused("2 2\n0.5 1 0\n0.7 2 0\n2.5 3 1\n2.9 4 1", "", &["line 1", "--skip 1"]);
}

#[test]
fn the_numbers_that_pandas_heads_columns_with_are_no_sample() {
    let decimals = |top| lines(top, 9, |at| format!("0.{at},1.5,2.5,{}", at % 2));
    assert_eq!(read(decimals("0,1,2,0\n"), "").samples.rows(), 9);
    assert_eq!(read(decimals("0,1,2,3\n"), "").samples.rows(), 9);
    let indexed = lines(",0,1,0\n", 4, |at| format!("{at},7,{},{}", at * 3, at % 2));
    assert_eq!(shown(&read(indexed, "")), "7 0 0; 7 3 1; 7 6 0; 7 9 1");
    let whole = lines("0,1,2,0\n", 9, |at| format!("{},5,{},{}", at * 7, at * at, at % 2));
    assert_refused(whole, "", &["line 1", "--header"]);
    assert_eq!(read("0,1,0\n1,0,0\n1,1,1\n0.5,0.5,1", "").samples.rows(), 4);
}

#[test]
fn a_guessed_encoding_is_named() {
    let western = encoding_rs::WINDOWS_1252.encode("Größe,durée,Klasse\n1.5,2,ja\n4.5,1,nein\n").0;
    let data = read(western, "");
    assert_eq!(data.features(), ["Größe", "durée"]);
    assert_eq!(data.notes, [Note::Encoding { name: "windows-1252" }]);
    let big5 = encoding_rs::BIG5.encode("長度,寬度,類別\n1.5,2,蘋果\n4.5,1,香蕉\n").0;
    assert_eq!(read(big5, "").classes(), ["蘋果", "香蕉"]);
    let late = lines("", 60_000, |at| format!("{at}.5,vert")) + "1.5,très mûr\n2.5,très mûr\n";
    assert_eq!(read(encoding_rs::WINDOWS_1252.encode(&late).0, "").classes(), ["vert", "très mûr"]);
}
