//! Data as coursework has it: a file a class, labels apart, samples in columns, typed points.

use std::fs;

use rosenblatt_input::{
    Batches, Dataset, LabelPlace, Note, ReadOptions, Result, read_bytes, read_contents,
};

use crate::{assert_mentions, assert_refused, lines, options, read, rows, shown};

fn classes(files: &[(&str, &str)]) -> Result<Dataset> {
    let files: Vec<_> = files.iter().map(|&(name, text)| (name, text.as_bytes())).collect();
    read_contents(&files, &ReadOptions::default())
}

fn typed(points: &[&str]) -> Result<Dataset> {
    let more_classes = points[1..].iter().map(Into::into).collect();
    rosenblatt_input::read(points[0], &ReadOptions { more_classes, ..ReadOptions::default() })
}

/// Calls `read` with the path of the data, and options that name the file of labels.
fn with_labels<T>(
    data: &str,
    labels: &str,
    read: impl Fn(&str, &ReadOptions) -> Result<T>,
) -> Result<T> {
    let folder = tempfile::tempdir().unwrap();
    let [x, y] = ["X.txt", "y.txt"].map(|name| folder.path().join(name));
    fs::write(&x, data).and(fs::write(&y, labels)).unwrap();
    read(x.to_str().unwrap(), &ReadOptions { labels: Some(y), ..ReadOptions::default() })
}

fn labelled(data: &str, labels: &str) -> Result<Dataset> {
    with_labels(data, labels, |path, options| rosenblatt_input::read(path, options))
}

#[test]
fn each_file_is_a_class_and_the_first_is_positive() {
    let data = classes(&[("in/no.txt", "1 2\n3 4\n"), ("yes.csv", "p;q\n5,5;6")]).unwrap();
    assert_eq!(
        (shown(&data).as_str(), data.classes()[0].as_str()),
        ("1 2 no; 3 4 no; 5.5 6 yes", "no")
    );
    assert_eq!(
        (data.features(), data.label),
        (vec!["p".into(), "q".into()], LabelPlace::Arguments)
    );
    assert_eq!(
        classes(&[("a/x", "1"), ("b/x", "2"), ("NA", "3")]).unwrap().classes(),
        ["a/x", "b/x", "NA"]
    );

    let error = |first, second| classes(&[("one", first), ("two", second)]).unwrap_err();
    assert_mentions(error("1 2", "1 2 3"), &["two", "3 values", "one has 2"]);
    assert_mentions(error("p,q\n1,2", "q,p\n1,2"), &["two", "columns"]);
    assert_mentions(
        error("1 2\n3 4\n5 6\n7 8", "1 2\n3 x\n5 6"),
        &["two, line 2, column 2", "\"x\""],
    );
    assert_mentions(error("x,class\n1,a\n2,b", "x,class\n3,a"), &["labels too", "--ignore 2"]);
    let table = lines("", 12, |at| format!("0.{at}1,{}", at % 2));
    assert_mentions(classes(&[("train", &table), ("test", &table)]).unwrap_err(), &["--test"]);
    assert_mentions(error("1 2 1\n3 4 1", "2 2 -1\n0 4 -1"), &["labels too", "--ignore 3"]);
}

#[test]
fn labels_come_from_their_own_file() {
    for labels in [
        "0\n1\n1\n",
        "0 1 1",
        "0,1,1\n",
        "y\n0\n1\n1",
        ",0\n7,0\n3,1\n9,1",
        "id,kind\n1,0\n2,1\n3,1",
    ] {
        let data = labelled("1 2\n3 4\n5 6\n", labels).unwrap();
        assert_eq!(shown(&data), "1 2 0; 3 4 1; 5 6 1", "{labels}");
        assert_eq!(data.label, LabelPlace::File { name: "y.txt".into() });
    }
    assert_eq!(
        shown(&labelled("1\n2\n3", "spam\nnot spam\nnot spam").unwrap()),
        "1 spam; 2 not spam; 3 not spam"
    );
    for labels in ["0\n1", "0\n1\n1\n0", "label\n0\n1"] {
        assert_mentions(labelled("1\n2\n3", labels).unwrap_err(), &["y.txt", "3 rows"]);
    }
    assert_mentions(
        labelled("id,x\n1,5\n2,6", "id,y\n2,a\n1,b").unwrap_err(),
        &["sort them alike"],
    );
    assert_mentions(labelled("1\n2", "1,0,0\n0,1,0").unwrap_err(), &["3 columns", "--label"]);
    let outside = read_bytes("data", b"1\n2", &options("'labels':'y.txt'"));
    assert_mentions(outside.unwrap_err(), &["given here in full"]);
}

#[test]
fn labels_stay_with_their_rows_over_many_batches() {
    const ROWS: usize = 200_000;
    let schema = read("1,a\n2,b\n3,c", "").schema;
    let (data, labels) = (
        lines("", ROWS, |at| format!("{at}.0000000")),
        lines("", ROWS, |at| ["a", "b", "c"][at % 3].into()),
    );
    let read = |path: &str, options: &_| Batches::open(path, &schema, options)?.collect();
    let batches: Vec<_> = with_labels(&data, &labels, read).unwrap();
    assert!(batches.len() > 1);
    assert!(
        batches.into_iter().flat_map(|it| it.labels).eq((0..ROWS).map(|at| Some(at as u32 % 3)))
    );
}

#[test]
fn samples_may_be_columns() {
    for file in ["1.5 3 5\n2 4 6\na b a", "# by hand\np;1,5;3;5\nq;2;4;6\n\nclass;\"a\";b;a\n"] {
        assert_eq!(shown(&read(file, "'transpose':true")), "1.5 2 a; 3 4 b; 5 6 a");
    }
    assert_refused("1 2 3\n4 5\n0 1 0", "'transpose':true", &["line 2", "2 values"]);
    assert_refused("1 2 3\n4 x 6\n0 1 0", "'transpose':true", &["(transposed), line 2, column 2"]);
}

#[test]
fn points_can_be_typed_in_any_usual_way() {
    for first in [
        "(0,0) (0,1)",
        "(0, 0), (0, 1)",
        "[0 0; 0 1]",
        "[[0,0],[0,1]]",
        "{(0,0)ᵀ, (0,1)^T}",
        "（0，0）（0，1）",
        "(0;0) (0;1)",
    ] {
        assert_eq!(
            shown(&typed(&[first, "(1/2,-1)"]).unwrap()),
            "0 0 1; 0 1 1; 0.5 -1 2",
            "{first}"
        );
    }
    assert_eq!(shown(&typed(&["(0,0,a) (1,1,b)"]).unwrap()), "0 0 a; 1 1 b");
    let counting: String = (1..12).map(|at| format!("({at},0.5)")).collect();
    assert_eq!(typed(&[&counting, "(12,3)"]).unwrap().samples.features(), 2);
    for (faulty, cause) in [
        ("(0,0) (1)", "point 2"),
        ("(0,0) (1,1", "brackets"),
        ("(0,0))", "brackets"),
        ("(0,0) 1,1", "outside"),
        ("(O,0)", "\"O\""),
        ("(0,O)", "\"O\""),
        ("(1/0,0)", "1/0"),
        ("(1) copy.csv", "no such file"),
    ] {
        assert_mentions(typed(&[faulty, "(5,5)"]).unwrap_err(), &[cause]);
    }
}

#[test]
fn fractions_that_are_no_decimals_come_with_an_exact_copy() {
    let halves = read("1/2,-3/4,a\n1,1/5,b", "");
    assert_eq!(shown(&halves), "0.5 -0.75 a; 1 0.2 b");
    assert_eq!(
        (halves.notes, halves.without_fractions),
        (vec![Note::Fractions { values: 3, rounded: false }], None)
    );
    let thirds = read("1/3,1/2,a\n2/7,1,b\n0.1,2,a", "");
    assert_eq!(rows(&thirds.without_fractions.unwrap()), [[7.0, 0.5], [6.0, 1.0], [2.1, 2.0]]);
    assert_refused(
        "1/7,a\n0.1234567890123457,b\n0.9876543210987654,a",
        "",
        &["line 1", "1/7", "decimals"],
    );
    assert_eq!(read("2019/20,a\n03/14,b\n03/14,a", "").features(), ["x1=2019/20", "x1=03/14"]);
    assert_eq!(read("1,1/2\n2,2/4", "").classes(), ["1/2", "2/4"]);
}
