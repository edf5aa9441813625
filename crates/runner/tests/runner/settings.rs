use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::Options;
use rosenblatt_runner::{Grid, Setting, Shape, command_line, command_words};

fn text_for(setting: Setting) -> BoxedStrategy<String> {
    let number = || prop::num::f64::NORMAL.prop_map(|value| format!("{value:e}"));
    match setting.shape() {
        Shape::Word(words) => select(words).prop_map(String::from).boxed(),
        Shape::Switch => any::<bool>().prop_map(|yes| yes.to_string()).boxed(),
        Shape::Whole => any::<u32>().prop_map(|value| value.to_string()).boxed(),
        Shape::Number => number().boxed(),
        Shape::Numbers => {
            prop::collection::vec(number(), 1..4).prop_map(|all| all.join(",")).boxed()
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_command_line_gives_back_the_options(
        given in prop::collection::vec(select(Setting::ALL).prop_flat_map(|it| (Just(it), text_for(it))), 0..12)
    ) {
        let (mut options, mut again) = (Options::default(), Options::default());
        given.iter().try_for_each(|(setting, text)| setting.apply(&mut options, text)).unwrap();
        let mut words = command_words(&options).into_iter();
        while let Some(flag) = words.next() {
            let setting = Setting::named(&flag[2..]).unwrap();
            let text = if setting.shape() == Shape::Switch { "true".into() } else { words.next().unwrap() };
            setting.apply(&mut again, &text).unwrap();
        }
        prop_assert_eq!(again, options);
    }
}

#[test]
fn every_option_has_a_setting() {
    let fields = serde_json::to_value(Options::default()).unwrap();
    assert_eq!(fields.as_object().unwrap().len(), Setting::ALL.len());
}

#[test]
fn a_start_may_be_pasted_from_a_table_or_typed_in_chinese() {
    for text in ["-1,-2,0", "(−1, −2, 0)", "[-1, -2, -0]", "（－1，－2，0）"] {
        let mut options = Options::default();
        Setting::Init.apply(&mut options, text).unwrap();
        assert_eq!(Setting::Init.text(&options), "-1,-2,0");
    }
}

#[test]
fn a_command_line_is_quoted_for_the_shell() {
    let options = Options { bias: false, ..Options::default() };
    let line = command_line("train", &["my data.csv", "--label", "a&b"], &options);
    assert_eq!(line, "rosenblatt train 'my data.csv' --label 'a&b' --no-bias");
}

#[test]
fn a_comma_within_a_number_never_makes_two_runs() {
    assert!(Grid::default().add(Setting::Margin, "0,5").is_err());
    assert!(Grid::default().add(Setting::MaxUpdates, "100,000").is_err());
    assert!(Grid::default().add(Setting::MaxUpdates, "1,500").is_err());
    let mut grid = Grid::default();
    grid.add(Setting::Seed, "1..3,7").unwrap();
    let runs = grid.combinations(&Options::default()).unwrap();
    assert_eq!(runs.iter().map(|run| run.seed).collect::<Vec<_>>(), [1, 2, 3, 7]);
}
