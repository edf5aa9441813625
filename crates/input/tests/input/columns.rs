//! Labels, ids, categories, missing values and weights.

use rosenblatt_input::{BUILT_IN, ColumnName, LabelPlace, Note, ReadOptions};

use crate::{assert_mentions, assert_refused, lines, read, shown};

fn column(number: usize, name: &str) -> ColumnName {
    ColumnName { number, name: Some(name.to_owned()).filter(|name| !name.is_empty()) }
}

#[test]
fn the_built_in_sets() {
    let read = |name| rosenblatt_input::read(name, &ReadOptions::default());
    let [square, fruit, xor] = BUILT_IN.map(|name| read(name).unwrap());
    assert_eq!(shown(&square), "0 0 1; 0 1 1; 1 0 2; 1 1 2");
    assert_eq!(shown(&xor), "0 0 1; 1 1 1; 1 0 2; 0 1 2");
    assert_eq!(fruit.samples.labels(), [0, 0, 0, 0, 1, 1, 1, 1]);
    assert_mentions(read("sqare").unwrap_err(), &["sqare", "no such file", "square"]);
}

#[test]
fn the_label_is_found_by_name_by_content_or_by_place() {
    for file in [
        "Label,p,q\n1,0.5,0\n0,1.5,1",
        "p,类别,q\n0.5,1,0\n1.5,0,1",
        "y,p,q\n1,0.5,0\n0,1.5,1",
        "x,y,z\n0.5,0,1\n1.5,1,0",
        "p,y,class\n0.5,0,1\n1.5,1,0",
    ] {
        assert_eq!(shown(&read(file, "")), "0.5 0 1; 1.5 1 0", "{file}");
    }
    assert_eq!(read(lines("", 9, |at| format!("0.{at},{}类", at % 3)), "").classes()[2], "2类");
    let data = read(lines("", 30, |at| format!("{},0.{at}1,{}", at / 10 + 1, 300 + at * at)), "");
    assert_eq!(data.classes(), ["1", "2", "3"]);
    assert_eq!(data.notes, [Note::LabelGuessed { column: column(1, "") }]);
}

#[test]
fn a_doubtful_label_stops_and_names_the_candidates() {
    let refused = |header, line: fn(usize) -> String, parts: &[&str]| {
        assert_refused(lines(header, 90, line), "", &[parts, &["--label"]].concat());
    };
    refused("", |at| format!("0.{at}1,1.{at}1"), &["continuous"]);
    refused("", |at| format!("{},{},1.{at}1", at % 2, at % 3), &["column 1, column 2"]);
    refused("p,q,target\n", |at| format!("{},0.5,1.{at}1", at % 2), &["continuous", "\"p\""]);
    refused(
        "class,q,survived\n",
        |at| format!("{},0.5,{}", at % 3, at % 2),
        &["class", "survived"],
    );
    refused("kind,p1,p2\n", |at| format!("{},{},{}", at % 3, at % 2, at / 45), &["kind", "p2"]);
    refused("", |at| format!("{},0.5,{}", ["L", "R"][at % 2], at % 5), &["column 1, column 3"]);
    refused("", |at| format!("{},{},{}", at % 10, at % 16, at % 17), &["column 1, column 3"]);
    refused("", |at| format!("{},0,{}", at % 10, at / 89 * 32), &["column 1, column 3"]);
    let votes = |at: usize| ["left,y,n", "right,n,y", "left,n,n"][at % 3].into();
    refused("", votes, &["column 1, column 3"]);
    refused("party,tax,roads\n", votes, &["party", "roads"]);
    refused("v1,v2,v3\n", votes, &["v1", "v3"]);
    let caps = |at: usize| {
        format!("{},{},{}", ["e", "p"][at % 2], ["x", "b"][at / 45], ["u", "g", "m"][at % 3])
    };
    refused("type,cap,habitat\n", caps, &["type", "habitat"]);
    refused("", |at| format!("{},1", at % 2), &["every row has the class \"1\""]);
    assert_refused(lines("", 30, |at| format!("0.{at}1,1")), "'label':'1'", &["continuous"]);
}

#[test]
fn the_positive_class_is_evident_or_first() {
    for (first, second) in [("-1", "1"), ("0", "1"), ("No", "Yes"), ("否", "是"), ("-", "+")] {
        assert_eq!(read(format!("5,{first}\n6,{second}"), "").classes(), [second, first]);
    }
    assert_eq!(read("5,2\n6,1", "").classes(), ["2", "1"]);
    assert_eq!(read("5,0\n6,1", "'positive':'0.0'").classes(), ["0", "1"]);
    assert_refused("5,a\n6,b", "'positive':'c'", &["--positive", "\"a\", \"b\""]);
}

#[test]
fn classes_can_be_picked_or_set_against_the_rest() {
    let file = "5,a\n?,b\n7,c\n8,a";
    let data = read(file, "'classes':['C','a']");
    assert_eq!((shown(&data).as_str(), data.samples.labels()), ("5 a; 7 c; 8 a", &[1, 0, 1][..]));
    assert_eq!([0, 1, 2].map(|sample| data.row_number(sample)), [1, 3, 4]);
    assert_eq!(data.notes, [Note::OtherClassesDropped { rows: 1 }]);
    assert_eq!(shown(&read("5,a\n6,b\n7,c", "'positive':'b'")), "5 not b; 6 b; 7 not b");
    assert_refused(file, "'classes':['a','b'],'missing':'drop'", &["no row of the class \"b\""]);
    assert_refused(file, "'classes':['a']", &["two classes"]);
}

#[test]
fn spellings_of_one_label_are_one_class() {
    assert_eq!(read("5,1\n6,+1\n7,1.0\n8,-1\n9,-1.0", "").samples.labels(), [0, 0, 0, 1, 1]);
    let data = read("1,Café\n2,cafe\u{301}\n3,café\n4,ｔｅａ\n5,tea \n6,t ea.\n7,tea", "");
    assert_eq!(data.classes(), ["café", "tea"]);
    let (kept, spellings) = ("café".into(), vec!["Café".into()]);
    assert_eq!(data.notes[0], Note::Merged { column: column(2, ""), kept, spellings });

    let letters = "1,a\n2,A\n3,b\n4,B\n5,c\n6,C";
    assert_refused(letters, "", &["--keep-case"]);
    assert_eq!(read(letters, "'keep-case':true").classes().len(), 6);
    assert_refused("1,1\n2,0\n3,l\n4,0\n5,1", "", &["line 3", "\"l\""]);
    for slip in ["ripe # checked", "ripe?", "ri"] {
        assert_refused(format!("1,ripe\n2,raw\n3,ripe\n4,{slip}"), "", &["line 4", slip, "slip"]);
    }
}

#[test]
fn ids_are_left_out() {
    for name in ["Id", "编号", "user_id", "PassengerId", "No.", "Unnamed: 0", "name"] {
        let data = read(format!("{name},x,class\n7,0.5,a\n9,1.5,b"), "");
        assert_eq!(shown(&data), "0.5 a; 1.5 b");
        assert_eq!(data.notes, [Note::IdLeftOut { column: column(1, name) }]);
    }
    for name in ["acid", "VALID", "NO"] {
        assert_eq!(read(format!("{name},x,class\n7,0.5,a\n9,1.5,b"), "").features(), [name, "x"]);
    }
    assert_eq!(read("index,x,class\n2.5,0,a\n3.5,1,b", "").features(), ["index", "x"]);
    assert_eq!(read("x,class_id\n0.5,7\n1.5,9", "").classes(), ["7", "9"]);
    for step in [1, 5] {
        let file = lines("", 17, |at| format!("{},0.5,{}", at * step % 17 + 1, at / 9));
        assert_eq!(read(&file, "").notes, [Note::IdLeftOut { column: column(1, "") }]);
        assert_eq!(read(&file, "'features':['1-2']").samples.features(), 2);
    }
    assert_eq!(shown(&read("1,5,a\n2,3,a\n3,4,b", "")), "1 5 a; 2 3 a; 3 4 b");
}

#[test]
fn a_suspected_id_stops_the_run() {
    let parts = ["column 1", "--ignore 1", "--features"];
    let long = |header| lines(header, 40, |at| format!("{},0.5,{}", 842_302 + at * at, at % 2));
    assert_refused(long(""), "", &parts);
    assert_eq!(read(long(""), "'ignore':['1']").samples.features(), 1);
    assert_eq!(read(long("income,x,class\n"), "").samples.features(), 2);
    assert_refused(lines("k,x,c\n", 40, |at| format!("{},0.5,{}", 1001 + at, at % 2)), "", &parts);
    let names = lines("", 20, |at| format!("n{at}")).replace('\n', " ");
    let zoo =
        format!("@attribute animal {{{names}}}\n@attribute x real\n@attribute c {{0,1}}\n@data\n");
    assert_refused(lines(&zoo, 20, |at| format!("n{at},0.5,{}", at % 2)), "", &parts);
    assert_refused(lines("", 9, |at| format!("s{at},0.5,{}", at % 2)), "", &parts);
}

#[test]
fn words_are_one_hot_and_strays_are_refused() {
    let data = read("ink,x,unit,class\nred,1,cm,a\nblue,2,cm,b\nRed,3,cm,a", "");
    assert_eq!(data.features(), ["ink=red", "ink=blue", "x"]);
    assert_eq!(shown(&data), "1 0 1 a; 0 1 2 b; 1 0 3 a");

    let doors = "doors,class\n2,a\n4,b\nmore,a\n2,b";
    assert_refused(doors, "", &["line 4", "column 1 (\"doors\")", "\"more\"", "--na more"]);
    assert_eq!(read(doors, "'categorical':['doors']").features()[2], "doors=more");
    assert_refused("x,c\nred,a\n3,b\nred,a", "", &["line 3", "3 is a number"]);
    for amount in ["$5", "5%", "5 kg", "(5)"] {
        assert_refused(
            format!("x,class\n{amount},a\n{},b", amount.replace('5', "6")),
            "",
            &["line 2", amount],
        );
    }
    for bad in ["inf", "1e999", "#DIV/0!"] {
        assert_refused(format!("x,y,class\n1,2,a\n{bad},3,b\n4,5,a"), "", &["line 3", bad]);
    }
}

#[test]
fn missing_values_are_refused_or_dropped() {
    for missing in ["", "#VALUE!", "?", "NA", "NaN", "n/a"] {
        let file = format!("x,y,class\n1,2,a\n\n3,{missing},b\n5,6,{missing}\n7,8,b");
        assert_refused(&file, "", &["line 4", "column 2", "--missing drop"]);
        let data = read(&file, "'missing':'drop'");
        assert_eq!((shown(&data).as_str(), data.row_number(1)), ("1 2 a; 7 8 b", 4));
        assert_eq!(data.notes[1..], [Note::MissingDropped { rows: 2 }]);
    }
    assert_refused("x,class\n1,?\n?,a", "'missing':'drop'", &["no row is left"]);
    assert_eq!(
        read("x,y,c\n1,,a\n2,,b", "").notes,
        [Note::EmptyLeftOut { column: column(2, "y") }]
    );
}

#[test]
fn weights_come_from_a_column() {
    let data = read("x,class,w\n1,a,2\n?,c,0\n3,b,0.5", "'weight':'w'");
    assert_eq!(
        (shown(&data).as_str(), data.samples.weights()),
        ("1 a; 3 b", Some(&[2.0, 0.5][..]))
    );
    assert_eq!(data.notes, [Note::ZeroWeightDropped { rows: 1 }]);
    assert_refused("x,class,w\n1,a,2\n3,b,-1", "'weight':'w'", &["line 3", "\"-1\""]);
}

#[test]
fn columns_are_chosen_by_name_number_or_range() {
    let file = "p,q,r,s\n1,2,3,0\n4,5,6,1";
    assert_eq!(shown(&read(file, "'features':[' R','1']")), "3 1 0; 6 4 1");
    assert_eq!(shown(&read(file, "'label':'p','ignore':['2-3']")), "0 1; 1 4");
    assert_refused(file, "'label':'t'", &["--label", "\"p\", \"q\""]);
    assert_refused(file, "'ignore':['0']", &["--ignore", "1 to 4"]);
    assert_refused(file, "'label':'s','features':['4']", &["both --label and --features"]);
    assert_eq!(read("p,p,c\n1,2,a\n3,4,b", "").features(), ["p", "p (2)"]);
}

#[test]
fn constants_and_sentences_are_no_classes() {
    let pixel = |at: usize, place: usize| if (3..24).contains(&place) { at * place % 7 } else { 0 };
    let image =
        |at| (0..30).fold(format!("{}", at % 3), |row, it| format!("{row},{}", pixel(at, it)));
    let data = read(lines("", 60, image), "");
    assert_eq!((data.samples.features(), data.label), (30, LabelPlace::Column(column(1, ""))));
    assert_eq!(read("0.5,a,cm\n1.5,b,cm\n2.5,a,cm\n3.5,b,cm", "").classes(), ["a", "b"]);
    let remarks = "up\tfine and dandy\ndown\tnot so good\nup\tall is well\ndown\tworse than ever";
    assert_refused(remarks, "", &["--label"]);
}

#[test]
fn one_hot_targets_are_no_features() {
    let file = lines("", 12, |at| format!("{at}.5,{}", ["1,0,0", "0,1,0", "0,0,1"][at % 3]));
    assert_refused(&file, "", &["one-hot", "--label 4"]);
    let data = read(&file, "'label':'3'");
    assert_eq!(data.samples.features(), 1);
    assert_eq!(data.notes, [2, 4].map(|at| Note::SiblingLeftOut { column: column(at, "") }));
    assert_eq!(read(&file, "'label':'3','features':['1-2']").samples.features(), 2);
}

#[test]
fn a_row_of_totals_is_no_class() {
    let file = "1,2,a\n2,2,a\n3,5,b\n4,1,b\n10,10,Total";
    assert_refused(file, "", &["line 5", "sums"]);
    assert_eq!(read(file.replace("10,10", "10,9"), "").classes().len(), 3);
}
