//! Files of many blocks, whose start says nothing of their end, and the limits.

use rosenblatt_input::limits::{CATEGORIES, CLASSES, COLUMNS, LINE_BYTES};

use crate::formats::gzip;
use crate::{assert_refused, lines, read, rows};

const ROWS: usize = 120_000;

#[test]
fn blocks_join_in_order_with_their_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let line = |at| format!("{at}.5,\"two\nlines {}\",{}", at * 3 / ROWS, at * 2 / ROWS);
        let file = lines("x,kind,class\n", ROWS, line).replace('\n', end);
        let data = read(&file, "");
        for (at, row) in rows(data.samples.matrix()).iter().enumerate() {
            assert_eq!((row[0], row[1 + at * 3 / ROWS]), (at as f64 + 0.5, 1.0));
            assert_eq!(data.samples.labels()[at] == 0, at >= ROWS / 2);
        }
        assert_eq!((data.samples.rows(), data.samples.features()), (ROWS, 4));
        assert_refused(file + "oops,b,1", "", &[&format!("line {},", 2 * ROWS + 2), "\"oops\""]);
    }
}

#[test]
fn a_late_surprise_is_read_or_refused() {
    let start = lines("", ROWS, |at| format!("{};0", at % 7));
    let data = read(format!("{start}2,5;1"), "");
    assert_eq!(data.samples.matrix().row(ROWS).get(0), 2.5);
    let line = format!("line {}", ROWS + 1);
    assert_refused(format!("{start}2,500;1"), "", &[&line, "--decimal"]);
    assert_refused(format!("{start}2;1;3"), "", &[&line, "3 values"]);
    let mixed = ["# 是\n".as_bytes(), start.as_bytes(), b"2;\xca\xc7"].concat();
    assert_refused(mixed, "", &[&format!("line {}", ROWS + 2), "--encoding"]);
}

#[test]
fn libsvm_blocks_join() {
    let data = read(lines("", ROWS, |at| format!("{} {}:{at}.5", at % 2, at % 50 + 1)), "");
    let matrix = data.samples.matrix();
    assert!((0..ROWS).all(|at| matrix.row(at).entries().eq([(at % 50, at as f64 + 0.5)])));
}

#[test]
fn many_categories_are_stored_sparse() {
    let data =
        read(lines("town,x,class\n", 4000, |at| format!("t{},0.5,{}", at % 500, at % 2)), "");
    let matrix = data.samples.matrix();
    assert!(matrix.is_sparse());
    assert!((0..4000).all(|at| matrix.row(at).entries().eq([(at % 500, 1.0), (500, 0.5)])));
}

#[test]
fn limits_are_named() {
    assert_refused("1,".repeat(COLUMNS + 1), "'delimiter':','", &["limit", "columns"]);
    let words = lines("t,class\n", CATEGORIES + 1, |at| format!("w{at},{}", at % 2));
    let beside = words.replace(',', ",0.5,").replacen("0.5", "x", 1);
    assert_refused(&beside, "", &["--ignore 1"]);
    assert_refused(&beside, "'features':['t']", &["limit"]);
    assert_eq!(read(beside, "'features':['x']").features(), ["x"]);
    let classes = lines("", CLASSES + 1, |at| format!("0.5,{at}"));
    assert_refused(classes, "'label':'2'", &["limit", "--label"]);
    assert_refused(vec![b'7'; LINE_BYTES + 9], "", &["line 1", "limit"]);
    let comment = gzip(format!("# {}\n", "x".repeat(1 << 20)));
    let bomb = [gzip("1,a\n2,b\n".repeat(20)), comment.repeat(200)].concat();
    assert_refused(bomb, "", &["limit", "unpack it first"]);
}
