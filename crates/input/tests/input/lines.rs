//! Every line is the header, a row, or counted by a note.

use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt_input::{Dataset, Note, read_bytes};

use crate::{assert_refused, options, read, seeded, shown};

/// The rows, and the lines that the notes count.
fn accounted(data: &Dataset) -> usize {
    let counted = |note: &Note| match *note {
        Note::LinesPassedOver { above, comments, empty } => above + comments + empty,
        Note::LinesJoined { lines } => lines,
        Note::MissingDropped { rows } => rows,
        _ => 0,
    };
    data.samples.rows() + data.notes.iter().map(counted).sum::<usize>()
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let file = "x,remark,class\n1,ok,a\n5,\"odd,b\n9,ok,a\n6,3\",b\n2,ok,a\n7,ok,b\n";
    assert_refused(file, "'features':['x']", &["line 3", "quote"]);
    assert_refused(file.replace("\"odd", "odd").replace("remark", "\"remark"), "", &["quote"]);
    let data = read("x,class,remark\n1,a,\"one,\ntwo, three, four\"\n2,b,\n", "'features':['x']");
    assert_eq!((shown(&data).as_str(), accounted(&data)), ("1 a; 2 b", 3));
}

#[test]
fn a_marked_line_is_a_row_if_it_reads_as_one() {
    let file =
        "deal,x,class\nnone,1,a\n% off,2,b\n# 2 free,3,b\nnone,4,a\n# so, it, goes\n# none,5,a\n";
    let data = read(file, "");
    assert_eq!(data.features(), ["deal=none", "deal=% off", "deal=# 2 free", "x"]);
    assert_eq!(data.notes[0], Note::LinesPassedOver { above: 0, comments: 2, empty: 0 });
}

/// Lines below the header, each with the samples that it holds.
const BODY: [(&str, usize); 12] = [
    ("red,1.5,fine,a", 1),
    ("blue,2.5,fine,b", 1),
    ("% off,3.5,fine,b", 1),
    ("#f00,4.5,fine,a", 1),
    ("red,5.5,\"on two\nlines\",a", 1),
    ("red,?,fine,a", 0),
    ("# a remark", 0),
    ("// a \"remark, with, its, commas", 0),
    ("", 0),
    (",,,", 0),
    ("blue,6.5,\"stray,b", 1),
    ("blue,7.5,stray\",b", 1),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn delimited_text(
        above in prop::collection::vec(select(vec!["Results", "", "# a remark"]), 0..3),
        body in prop::collection::vec(select(BODY.to_vec()), 0..9),
        delimiter in select(vec![",", ";", "\t"]),
        end in select(vec!["\n", "\r\n", "\r"]),
    ) {
        let body = [&BODY[..2], &body, &BODY[..2]].concat();
        let lines = above.into_iter().chain(["ink,x,remark,class"]).chain(body.iter().map(|it| it.0));
        let file: String = lines.map(|line| format!("{line}\n")).collect();
        let saved = file.replace(',', delimiter).replace('\n', end);
        match read_bytes("data", saved.as_bytes(), &options("'missing':'drop','features':['ink','x']")) {
            Ok(data) => {
                prop_assert_eq!(1 + accounted(&data), file.lines().count());
                prop_assert_eq!(data.samples.rows(), body.iter().map(|it| it.1).sum::<usize>());
            }
            Err(error) => prop_assert!(file.contains("\"stray"), "{error}"),
        }
    }

    #[test]
    fn arff_and_libsvm(body in prop::collection::vec(select(vec!["", "% remark", "+", "-"]), 0..9)) {
        let file = [&["+", "-"][..], &body].concat().join("\n") + "\n";
        let libsvm = file.replace('+', "1 1:2").replace('-', "0 2:1").replace('%', "#");
        let arff = "@attribute x real\n@attribute c {a,b}\n@data\n".to_owned()
            + &file.replace('+', "1,a").replace('-', "{1 b}");
        for text in [libsvm, arff] {
            prop_assert_eq!(accounted(&read(text, "")), file.lines().count());
        }
    }

    /// Whatever is made of noise, no line goes untold but one that was taken for the header.
    #[test]
    fn noise(text in "([0-2ab#%\"' ]{0,3}(,[0-2ab\"']{1,2}){0,2}\n){2,8}") {
        if let Ok(data) = read_bytes("noise", text.as_bytes(), &options("'missing':'drop'")) {
            prop_assert!([0, 1].contains(&(text.lines().count() - accounted(&data))));
        }
    }
}
