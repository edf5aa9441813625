use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt::Options;
use rosenblatt_runner::{
    DATA_SETTINGS, Grid, SETTINGS, Setting, Shape, command_line, command_words,
};
use rosenblatt_text::Lang;

fn named(name: &str) -> &'static Setting {
    Setting::named(name).unwrap()
}

fn text_for(setting: &Setting) -> BoxedStrategy<String> {
    let number = || prop::num::f64::NORMAL.prop_map(|value| format!("{value:e}"));
    match setting.shape {
        Shape::Word(words) => select(words).prop_map(String::from).boxed(),
        Shape::Switch => any::<bool>().prop_map(|yes| yes.to_string()).boxed(),
        Shape::Whole => (1..u32::MAX).prop_map(|value| value.to_string()).boxed(),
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
        given in prop::collection::vec(select(SETTINGS.iter().collect::<Vec<_>>()).prop_flat_map(|it| (Just(it), text_for(it))), 0..12)
    ) {
        let (mut options, mut again) = (Options::default(), Options::default());
        given.iter().try_for_each(|(setting, text)| setting.apply(&mut options, text)).unwrap();
        let mut words = command_words(&options).into_iter();
        while let Some(flag) = words.next() {
            let setting = Setting::named(&flag[2..]).unwrap();
            let text = if setting.shape == Shape::Switch { "true".into() } else { words.next().unwrap() };
            setting.apply(&mut again, &text).unwrap();
        }
        prop_assert_eq!(again, options);
    }
}

#[test]
fn every_option_has_a_setting() {
    let fields = serde_json::to_value(Options::default()).unwrap();
    let fields = fields.as_object().unwrap().keys();
    let lacking: Vec<_> = fields.filter(|field| Setting::of_field(field).is_none()).collect();
    // `--init random` stands for it.
    assert_eq!(lacking, ["random_init"]);
}

#[test]
fn every_entry_is_worded_in_chinese() {
    let helps = DATA_SETTINGS.iter().map(|it| it.help).chain(SETTINGS.iter().map(|it| it.help));
    for [english, chinese] in helps.chain(SETTINGS.iter().map(|it| it.label)) {
        assert!(!english.is_empty() && !chinese.is_ascii(), "{english}");
    }
    for setting in SETTINGS {
        for (text, options) in setting.choices(&Options::default()) {
            assert!(!setting.value(&options, Lang::Zh).is_ascii(), "--{setting} {text}");
        }
    }
}

#[test]
fn an_idle_setting_names_what_it_needs() {
    let mut options = Options::default();
    named("rule").apply(&mut options, "batch").unwrap();
    let idle =
        SETTINGS.iter().filter(|setting| setting.is_taken(&options) && !setting.applies(&options));
    assert_eq!(
        idle.map(|it| format!("{it}: {}", it.needs(&options).text(Lang::En))).collect::<Vec<_>>(),
        [
            "decay-rate: --decay exp",
            "min-step: --decay exp or --decay inverse",
            "order: --rule single",
            "restart: --rule single",
            "validation-fraction: --early-stopping true",
            "n-iter-no-change: --early-stopping true or --penalty l1 or --penalty l2 or --penalty elasticnet",
            "alpha: --penalty l1 or --penalty l2 or --penalty elasticnet",
            "l1-ratio: --penalty elasticnet"
        ]
    );
}

#[test]
fn a_start_may_be_pasted_from_a_table_or_typed_in_chinese() {
    for text in ["-1,-2,0", "(−1, −2, 0)", "[-1, -2, -0]", "（－1，－2，0）"] {
        let mut options = Options::default();
        named("init").apply(&mut options, text).unwrap();
        assert_eq!(named("init").text(&options), "-1,-2,0");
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
    assert!(Grid::default().add(named("margin"), "0,5").is_err());
    assert!(Grid::default().add(named("max-updates"), "100,000").is_err());
    assert!(Grid::default().add(named("max-updates"), "1,500").is_err());
    let mut grid = Grid::default();
    grid.add(named("seed"), "1..3,7").unwrap();
    let runs = grid.combinations(&Options::default()).unwrap();
    assert_eq!(runs.iter().map(|run| run.seed).collect::<Vec<_>>(), [1, 2, 3, 7]);
}
