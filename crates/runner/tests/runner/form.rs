use rosenblatt::Options;
use rosenblatt_input::{ReadOptions, read_bytes};
use rosenblatt_runner::{DATA_SETTINGS, DataRequest, Error, SETTINGS, Setting, with_settings};
use rosenblatt_text::Lang;

fn refusal(settings: &[(&str, &str)]) -> Error {
    let given = settings.iter().map(|&(name, text)| (Setting::named(name).unwrap(), text));
    let three = read_bytes("data", b"1,a\n2,b\n3,c\n", &ReadOptions::default()).unwrap();
    with_settings(&Options::default(), &Vec::from_iter(given))
        .and_then(|options| Ok(rosenblatt::train(&three.samples, &options)?))
        .unwrap_err()
}

#[test]
fn every_setting_is_marked_and_called_by_its_label() {
    let of_training = SETTINGS.iter().map(|it| (it.name, it.label, refusal(&[(it.name, "?")])));
    // Those that take a name take anything.
    let of_data = DATA_SETTINGS
        .iter()
        .filter_map(|it| Some((it.name, it.label, DataRequest::default().add(it, "??").err()?)));
    for (name, label, error) in of_training.chain(of_data) {
        for lang in [Lang::En, Lang::Zh] {
            let shown = error.on_form(lang);
            assert_eq!(shown.setting, Some(name));
            assert!(shown.text.starts_with(&format!("“{}”", lang.of(label))), "{}", shown.text);
            assert!(!shown.text.contains("--"), "{}", shown.text);
        }
    }
    assert!(DATA_SETTINGS.iter().all(|it| !it.label[1].is_ascii()));
}

#[test]
fn the_librarys_refusals_mark_their_field() {
    for (settings, setting, text) in [
        (&[("decay-rate", "0")][..], "decay-rate", "“衰减率”为 0，但必须是正数"),
        (&[("init", "1")], "init", "“初始权向量”为 1，但必须是 2 个数"),
        (&[("method", "fisher"), ("no-bias", "yes")], "no-bias", "“偏置”不适用于"),
        (&[("multiclass", "top"), ("ties", "positive")], "ties", "“零分样本”为“正类”，但"),
        (&[("arithmetic", "exact"), ("decay", "exp")], "arithmetic", "无法精确运算"),
    ] {
        let shown = refusal(settings).on_form(Lang::Zh);
        assert_eq!(shown.setting, Some(setting));
        assert!(shown.text.starts_with(text), "{}", shown.text);
    }
}

#[test]
fn advice_names_fields_and_choices_and_leaves_the_users_text_alone() {
    let file = b"u,--step,class\n1,2,a\n3,,b\n5,6,a\n7,8,b\n";
    let error = Error::from(read_bytes("data", file, &ReadOptions::default()).unwrap_err());
    let shown = error.on_form(Lang::Zh);
    assert_eq!(shown.setting, Some("missing"));
    assert_eq!(
        shown.text.lines().next().unwrap(),
        "data，第 3 行，第 2 列（\"--step\"）：单元格是空的；\
         可用“缺失值：略去该行”略去这样的行，或用“缺失值：填补”填补后保留"
    );
    assert!(error.on_form(Lang::En).text.ends_with("add: “Missing values: drop”"));
}

#[test]
fn advice_for_content_in_memory_names_no_other_file() {
    let file = b"1.5,2.5\n2.5,3.5\n3.5,4.5\n";
    let error = Error::from(read_bytes("data", file, &ReadOptions::default()).unwrap_err());
    let text = error.on_form(Lang::En).text;
    assert!(text.contains("“Label column”") && !text.contains("file"), "{text}");
}
