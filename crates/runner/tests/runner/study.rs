use proptest::prelude::*;
use rosenblatt_runner::record::Kind;
use rosenblatt_runner::{LAB_STUDY, Study, command_words};
use rosenblatt_text::Lang;

const VERSION_1: &str = include_str!("version-1.toml");

#[test]
fn a_version_1_study_still_reads() {
    let study = Study::parse(VERSION_1).unwrap();
    assert_eq!([study.title.get(Lang::Zh), study.intro.get(Lang::Zh)], ["Petals", "两个品种。"]);
    assert_eq!(
        study.data.iter().map(|data| data.request.words().join(" ")).collect::<Vec<_>>(),
        [
            "iris.csv --label species --features 3,4 --classes setosa,virginica --holdout 0.25",
            "xor"
        ]
    );
    let runs = study.experiments.iter().flat_map(|experiment| &experiment.runs);
    assert_eq!(
        runs.map(|run| command_words(run).join(" ")).collect::<Vec<_>>(),
        [
            "--step 0.5",
            "--step 10,1,1",
            "--rule batch --step 0.5",
            "--rule batch --step 10,1,1",
            "--init -1,-2,0 --max-updates 100",
            "--init -1,-2,0 --decay inverse --standardize",
        ]
    );
    let [first, second] = &study.experiments[..] else { panic!() };
    assert_eq!((&first.data[..], &first.figures[..]), (&[0][..], &Kind::ALL[..3]));
    assert_eq!((&second.data[..], second.trace, &second.zoom), (&[0, 1][..], true, &Some(10..=20)));
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let plain = Study::parse(VERSION_1).unwrap();
    for end in ["\r\n", "\r"] {
        let saved = format!("\u{feff}{}", VERSION_1.replace('\n', end));
        assert_eq!(Study::parse(&saved).unwrap(), plain);
    }
}

#[test]
fn full_width_values_need_no_quotes_and_words_keep_theirs() {
    let study =
        |values| format!("data = 'xor'\n[[experiment]] # １\ntitle = '步长：０。２'\n{values}");
    let plain = Study::parse(&study("step = [0.2, 2]\ninit = [-1, 0, 0]\nmargin = 0.5")).unwrap();
    let typed =
        Study::parse(&study("step ＝ 【0。2，２】\ninit = '－１，0，0'\nmargin = ０．５")).unwrap();
    assert_eq!(typed.experiments, plain.experiments);
    assert_eq!(typed.experiments[0].title.get(Lang::Zh), "步长：０。２");
}

#[test]
fn faults_are_refused_with_their_line() {
    for (from, to, message) in [
        ("version = 1", "version = 2", "line 2: the study is of version 2"),
        ("title = \"Petals\"", "title = “Petals”", "plain forms"),
        ("title = \"Petals\"", "step = 2", "line 3: `step` belongs in an [[experiment]]"),
        ("zh =", "fr =", "line 4: unknown key `fr`"),
        ("\"iris.csv\"", r#""C:\data\iris.csv""#, "single quotes"),
        ("label =", "lable =", "line 8: unknown key `lable`; did you mean `label`?"),
        ("0.25", "25", "line 11: holdout is `25`"),
        ("\"batch\"", "\"both\"", "line 16: rule is `both`"),
        ("0.5,", "\n\"half\",", "line 18: step is `half`"),
        ("[0.5, [10, 1, 1]]", "[]", "line 17: `step` must be one value or more"),
        ("\"history\"", "\"pie\"", "line 18: there is no figure `pie`"),
        ("trace = true", "label = 3", "line 24: `label` belongs under [data]"),
        ("trace = true", "seed = \"1..1000\"", "line 20: that draws or traces 4004 runs"),
        ("[10, 20]", "[20, 10]", "line 25: `20..10`"),
    ] {
        let error = Study::parse(&VERSION_1.replace(from, to)).unwrap_err().to_string();
        assert!(error.contains(message), "{to}: {error}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_damaged_study_is_read_or_refused_with_a_line(
        place in any::<prop::sample::Index>(), cut in 0..40usize, put in r#"[\[\]{}"=,.0-9a-z\n -]{0,6}"#
    ) {
        let mut text: Vec<char> = LAB_STUDY.chars().collect();
        let start = place.index(text.len() - cut);
        text.splice(start..start + cut, put.chars());
        if let Err(error) = Study::parse(&text.into_iter().collect::<String>()) {
            prop_assert!(error.to_string().starts_with("line "), "{error}");
        }
    }
}
