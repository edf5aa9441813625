//! Advice that is followed gives the right answer, at the first try.

use rosenblatt_input::{Dataset, ReadOptions, read_bytes};

use crate::{assert_refused, lines, shown};

/// The advice for a file, and what following it reads.
#[track_caller]
fn followed(file: &str) -> (String, Dataset) {
    let mut options = ReadOptions::default();
    let message = read_bytes("data", file.as_bytes(), &options).unwrap_err().to_string();
    let (_, advice) = message.split_once("To read it, add: ").expect(&message);
    for pair in shlex::split(&advice.replace('=', " ")).unwrap().chunks(2) {
        let items = pair[1].split(',').map(String::from).collect();
        match pair[0].as_str() {
            "--label" => options.label = Some(pair[1].clone()),
            "--ignore" => options.ignore = items,
            "--categorical" => options.categorical = items,
            "--na" => options.na = items,
            _ => options.missing = pair[1].parse().unwrap(),
        }
    }
    (advice.into(), read_bytes("data", file.as_bytes(), &options).unwrap())
}

#[test]
fn a_stray_word_is_a_missing_value_or_a_footer() {
    for (word, flag) in
        [("No_data", "--na No_data"), ("not known", "--na 'not known'"), ("--", "--na=--")]
    {
        let file = format!("x,y,class\n1,2,a\n3,{word},b\n5,6,b\n7,8,a");
        let (advice, data) = followed(&file);
        assert_eq!(
            (advice, shown(&data)),
            (format!("{flag} --missing drop"), "1 2 a; 5 6 b; 7 8 a".into())
        );
        let message = read_bytes("data", file.as_bytes(), &ReadOptions::default()).unwrap_err();
        assert!(!message.to_string().contains("--categorical"));
    }
    assert_eq!(followed("x,y,class\n1,2,0\n5,6,1\n7,8,0\nSource,,").1.samples.rows(), 3);
    assert_eq!(followed("1,1\n2,0\n3,none\n4,0\n5,1").1.classes(), ["1", "0"]);
}

#[test]
fn codes_among_numbers_are_no_missing_values() {
    let tickets = "x,ticket,class\n1,88120,a\n2,Q 55,b\n3,70031,a\n4,Z 17,b\n5,70544,a\n6,3,b";
    assert_eq!(followed(tickets).0, "--ignore 2");
}

#[test]
fn a_few_values_that_repeat_are_categories() {
    let file =
        lines("doors,class\n", 12, |at| format!("{},{}", ["2", "4", "more"][at % 3], at % 2));
    assert_eq!(followed(&file).0, "--categorical 1");
}

#[test]
fn all_problems_are_told_at_once() {
    let passenger = |at: usize| {
        let age = if at.is_multiple_of(5) { String::new() } else { (20 + at % 9).to_string() };
        let ticket =
            if at.is_multiple_of(3) { format!("A/{at}") } else { (3000 + 7 * at).to_string() };
        let cabin = if at.is_multiple_of(4) { format!("C{at}") } else { String::new() };
        format!("{at},{},{age},{ticket},{cabin}", at % 2)
    };
    let file = lines("PassengerId,Survived,Age,Ticket,Cabin\n", 40, passenger);
    assert_refused(&file, "", &["3 problems", "Age", "Ticket", "Cabin"]);
    let (advice, data) = followed(&file);
    assert_eq!(advice, "--ignore 4,5 --missing fill");
    assert_eq!((data.samples.rows(), data.features()), (40, vec!["Age".into()]));

    let votes = lines("", 30, |at| ["left,y,n", "right,n,y", "left,?,n"][at % 3].into());
    assert_eq!(followed(&votes).0, "--label 1 --missing fill");
}

#[test]
fn advice_names_the_right_column_under_headings_that_are_numbers() {
    let file = lines("0,1,2,3\n", 9, |at| format!("s{at},0.{at},1.5,{}", at % 2));
    assert_eq!(followed(&file).1.features(), ["1", "2"]);
}

#[test]
fn dropping_is_blamed_for_a_lost_class() {
    assert_refused("1,1,a\n2,2,a\n?,3,b", "'missing':'drop'", &["dropping", "--missing fill"]);
}

#[test]
fn remarks_after_the_label_do_not_take_its_place() {
    for remarks in [["late", "ill"], ["late", "late"]] {
        let file = lines("sex,mark,result,remark\n", 12, |at| {
            let (sex, result) = (["f", "m"][at % 2], ["pass", "fail"][at / 6]);
            format!("{sex},{at}.5,{result},{}", remarks.get(at).unwrap_or(&""))
        });
        let (advice, data) = followed(&file);
        assert_eq!((advice.as_str(), data.samples.rows()), ("--label 3 --missing fill", 12));
    }
}

#[test]
fn rows_that_lack_a_label_are_no_reason_to_fill() {
    assert_eq!(followed("p,q,class\n1,2,a\n3,4,b\n5,6,a\n,4,\n7,,").0, "--missing drop");
}
