//! ARFF, LIBSVM and gzip.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::models::applied;
use crate::{assert_mentions, assert_refused, read, shown};

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

const ARFF: &str = "% about\n@RELATION t\n\n@attribute 'wind speed' REAL\n@attribute gear{1, 2}\n\
                    @ATTRIBUTE\tplay\t{'no way', 'it\\'s on'}\n@DATA\n\
                    1.5,2,'no way'\n% between\n2, 1, 'it\\'s on'\n%\n";

#[test]
fn arff_follows_its_declarations() {
    let data = read(ARFF, "");
    assert_eq!(data.features(), ["wind speed", "gear=2", "gear=1"]);
    assert_eq!(shown(&data), "1.5 1 0 no way; 2 0 1 it's on");
    assert_refused(format!("{ARFF}3,3,'no way'"), "", &["line 12", "\"3\"", "declared"]);
    assert_refused(format!("{ARFF}?,1,'no way'"), "", &["line 12", "--missing drop"]);
    assert_refused(format!("{ARFF}{{1 2, 0 1}}"), "", &["line 12", "sparse"]);
    assert_refused(ARFF.replace("REAL", "relational"), "", &["line 4", "numeric"]);
    assert_refused(ARFF.replace("@DATA", ""), "", &["line 8", "@data"]);
}

#[test]
fn libsvm_stays_sparse() {
    let data = read("# about\n-1 1:0.5 3:2 \n+1\n1.0 qid:7 3:1 2:-1e1 1:0 # remark\n", "");
    assert_eq!(shown(&data), "0.5 0 2 -1; 0 0 0 1; 0 -10 1 1");
    assert_eq!((data.samples.matrix().is_sparse(), data.samples.matrix().stored()), (true, 4));
    assert_eq!(read("a 0:1 1:2\nb 1:3", "").features(), ["x0", "x1"]);
    assert_eq!(shown(&read("a 1:1 2:2 3:3\nb 3:4", "'ignore':['2']")), "1 3 a; 0 4 b");
    let wide = read("1 1:1\n-1 1000000:1", "");
    assert_eq!((wide.samples.features(), wide.samples.matrix().stored()), (1_000_000, 2));
}

#[test]
fn faulty_libsvm_names_the_line() {
    for (line, cause) in [
        ("1 2:x", "\"2:x\""),
        ("1 2:nan", "finite"),
        ("1 2:1 2:3", "twice"),
        ("1 99999999999:1", "limit"),
        ("1,2 2:1", "list of labels"),
        ("2:1", "empty"),
    ] {
        assert_refused(format!("1 1:1\n-1 2:1\n{line}"), "", &["line 3", cause]);
    }
    assert_refused("1 1:0,5\n-1 1:0,25", "", &["line 1", "\"1:0,5\""]);
    assert_refused("0.5 1:1\n0.25 1:2\n1.5 1:3", "", &["continuous"]);
}

#[test]
fn gzip_holds_any_text_format() {
    for text in [ARFF, "1 1:1\n-1 2:1\n", "1;2;a\n3;4;b\n"] {
        assert_eq!(shown(&read(gzip(text), "")), shown(&read(text, "")));
    }
    assert_eq!(shown(&read([gzip("1,a\n"), gzip("2,b\n")].concat(), "")), "1 a; 2 b");
    let packed = gzip(ARFF);
    assert_refused(&packed[..packed.len() - 9], "", &["gzip", "cut short"]);
}

#[test]
fn declared_values_stand_as_declared() {
    let file = "@relation r\n@attribute mark {# NA Aa AA}\n@attribute v {1.1, 1.10}\n\
                @attribute class {yes,no} % }\n@data\n\
                #,1.1,yes % first\nNA 1.10 no\nAa,1.10,no,{2}\n'AA',\t1.1,yes\n";
    let data = read(file, "");
    assert_eq!(data.features(), ["mark=#", "mark=NA", "mark=Aa", "mark=AA", "v=1.1", "v=1.10"]);
    assert_eq!(data.samples.weights(), Some(&[1.0, 1.0, 2.0, 1.0][..]));
    let applied = applied("mark,v\nNA,1.10", &data.schema, "").unwrap();
    assert_eq!(applied, "[0.0, 1.0, 0.0, 0.0, 0.0, 1.0] -");
    assert_refused(format!("{file}#,1.1,no,{{-1}}"), "", &["line 10", "weight"]);
    assert_refused(format!("{file}#,1.1"), "", &["line 10", "2 values"]);
}

#[test]
fn sparse_arff_leaves_out_zeros_and_first_values() {
    let file = "@attribute a real\n@attribute b real\n@attribute class {no,yes}\n@data\n\
                {0 1.5, 2 yes}\n{1 2}, {3}\n{}\n4,5,yes";
    let data = read(file, "");
    assert_eq!(shown(&data), "1.5 0 yes; 0 2 no; 0 0 no; 4 5 yes");
    assert_eq!(data.samples.weights(), Some(&[1.0, 3.0, 1.0, 1.0][..]));
}

#[test]
fn libsvm_indices_start_where_the_file_or_the_model_shows() {
    const ZERO_BASED: &str = "# Column indices are zero-based\n";
    assert_eq!(read(format!("{ZERO_BASED}a 1:1\nb 2:1"), "").features(), ["x0", "x1", "x2"]);
    assert_refused("a 0:1\nb 2:1", "'first-index':1", &["line 1", "index 0"]);

    let (table, from_one) = (read("1,2,3,a\n4,5,6,b", "").schema, read("a 1:1\nb 3:1", "").schema);
    for (file, fields, row) in [
        (&*format!("{ZERO_BASED}a 1:7"), "", "[0.0, 7.0, 0.0] a"),
        ("a 1:7", "'first-index':0", "[0.0, 7.0, 0.0] a"),
        ("a 1:7", "'first-index':1", "[7.0, 0.0, 0.0] a"),
        ("a 1:7 3:8", "", "[7.0, 0.0, 8.0] a"),
    ] {
        assert_eq!(applied(file, &table, fields).unwrap(), row);
        assert_eq!(applied(file, &from_one, fields).unwrap(), row);
    }
    assert_eq!(applied("a 0:6 1:7", &table, "").unwrap(), "[6.0, 7.0, 0.0] a");
    assert_mentions(applied("a 1:7", &table, "").unwrap_err(), &["--first-index"]);
    let from_zero = read("a 0:1\nb 2:1", "").schema;
    assert_mentions(applied("a 1:7 3:8", &from_zero, "").unwrap_err(), &["--first-index"]);
}
