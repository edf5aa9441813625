use itertools::Itertools;

use crate::{Desk, Ran, assert_has};

/// Fails on two English words in a row, other than in a command or after a flag.
#[track_caller]
fn assert_chinese(text: &str, words: &str) {
    assert!(!text.is_ascii(), "{words}: {text}");
    let is_word = |word: &str| {
        let word = word.trim_end_matches([',', ';', ':', '.']);
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphabetic())
    };
    for line in text.lines().filter(|line| !line.contains("rosenblatt ")) {
        let stretches = line.split(|c: char| !c.is_ascii());
        let english = stretches
            .flat_map(|it| it.split(' ').tuple_windows())
            .find(|(a, b)| is_word(a) && is_word(b));
        assert_eq!(english, None, "{words}: {line}");
    }
    for heading in
        ["error:", "note:", "tip:", "Usage:", "Options:", "Arguments:", "[default", "[alias"]
    {
        assert!(!text.contains(heading), "{words}: {text}");
    }
}

#[track_caller]
fn assert_refused_in_chinese(desk: &Desk, words: &str) {
    let ran = desk.run(&format!("--lang zh {words}"));
    assert_eq!(ran.status, 2, "{words}");
    assert_chinese(ran.err.strip_prefix("错误：").expect(words), words);
}

#[test]
fn every_help_page_is_in_chinese() {
    let desk = Desk::new();
    let front = desk.text("--help --lang zh");
    assert_chinese(&front, "--help");
    let commands = front.lines().skip_while(|line| !line.starts_with("命令")).skip(1);
    let commands = commands.map_while(|line| line.split_whitespace().next()).collect_vec();
    assert!(commands.len() >= 9, "{commands:?}");
    for command in commands {
        let help = desk.text(&format!("--lang=zh help {command}"));
        assert_chinese(&help, command);
        assert!(help.lines().all(|line| console::measure_text_width(line) <= 100), "{help}");
    }
    assert_has(&desk.text("plot -h --lang zh"), &["[默认：boundary]", "[别名：--zoom]"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_locale_gives_the_language_unless_the_flag_does() {
    let desk = Desk::new();
    let run = |words| Ran::from(desk.command(words).env("LC_ALL", "zh_CN.UTF-8").output().unwrap());
    assert_has(&run("train --help").out, &["用法"]);
    assert_eq!(run("train xor --step 0").err, "错误：--step 为 0，但必须是正数\n");
    assert_has(&run("train xor --lang fr").err, &["必须是 en 或 zh"]);
    assert_has(&run("train xor --step 0 --lang en").err, &["error: --step is 0"]);
    assert_has(&run("plot xor --updates 9..2 -o a.svg").err, &["从小到大"]);
    assert_chinese(&run("train xor --min-step 1 --format csv").err, "a note");
}

#[test]
fn wrong_arguments_are_refused_in_chinese() {
    let desk = Desk::new().with("data.csv", "u,class\n1,a\n2,b\n");
    let of_train = "--stpe 1|--step|--format xml|--trace=x|--format csv --format json|--step 0|\
        --step x|--step 1,2,3|--step 1 --step 2|--step auto|--step 1e308|--init 1|--rule both|\
        --seed -1|--margin 0,5|--degree 99|--all-passes|--restart=maybe|--method mse --step 2|\
        --method mse --targets 1,2,3|--method relaxation --margin 0|--kernel gauss --degree 2|\
        --kernel poly --step 1,2|--arithmetic exact --standardize|--method fisher --trace=passes|\
        --rule batch --trace=visits|--label 9|--label 1-2|--label 1 --weight 1|--ignore 1|\
        --classes a|--classes a,a|--positive z|--sheet 2|--encoding none|--delimiter ab|--skip 9|\
        --missing keep|--holdout 2|--holdout 0.01|--holdout 0.5 --test xor|--test-labels xor|--cv 9|\
        --class-weight z=1|--class-weight a=0,b=0|--labels absent|--from data.csv|--from absent|\
        --from m --init 1|-o data.csv|-o -|-o absent/m.json|-o data.csv/m.json|data.csv";
    let others = "trian|train|play extra|check .|check (1,2 (3,4)|check (a,2) (3,4)|\
        check (1,2) (3)|check xor --widest=1|check data.csv/x|predict a b --scores --summary|\
        sweep xor --seed 1..1e9|sweep xor --init 0 --init 1|sweep xor --histogram updates|\
        plot xor -o a.bmp|plot square -o a.svg --range 90..99|report absent.toml|report -o data.csv";
    let of_train = of_train.split('|').map(|options| format!("train data.csv {options}"));
    for words in of_train.chain(others.split('|').map(String::from)) {
        assert_refused_in_chinese(&desk, &words);
    }
}

#[test]
fn wrong_files_are_refused_in_chinese() {
    let tables = [
        "",
        "%PDF-1.4",
        "PK\x03\x04cut",
        "<html>",
        "{\"a\": 1}",
        "1,2,a\n",
        "u,class\n1,a\n2,a\n",
        "u,class\n1,a\n2,A\n",
        "u,v\n1.5,2.5\n2.5,3.5\n3.5,4.5\n",
        "u,v,class\n1,2,a\n3,4\n5,6,b\n7,8,b\n",
        "u,v,class\n1,\"2,a\n3,4,b\n5,6,b\n",
        "u,v,class\n1,2,a\n3,,b\n5,x,a\n7,8,b\n9,1,a\n",
        "u,class\n10000000000000001,a\n10000000000000000,b\n",
        "1 1:2 1:3\n-1 2:1\n",
        "1 1:2\n-1 2:x\n",
        "@relation r\n@attribute u numeric\n",
        "@relation r\n@attribute u numeric\n@attribute class {a,b}\n@data\n1,a\n2,c\n",
    ];
    let studies = [
        "",
        "title = 题目",
        "title = “题目”",
        "titel = 'a'",
        "version = 9",
        "step = 1",
        "[[experiment]]",
        "[data]\nlabel = 1",
        "data = 'absent'\n[[experiment]]",
        "data = 'xor'\n[[experiment]]\nstep = []",
        "data = 'xor'\n[[experiment]]\nstep = 0",
        "data = 'xor'\n[[experiment]]\ninit = [1, 2]",
        "data = 'xor'\n[[experiment]]\nfigures = 'pie'",
    ];
    let models = ["", ", }", ", \"version\": 99}", ", \"version\": 0}", ", \"version\": 1}"];
    for table in tables {
        assert_refused_in_chinese(&Desk::new().with("data", table), "check data");
    }
    for study in studies {
        let desk = Desk::new().with("study.toml", study);
        assert_refused_in_chinese(&desk, "report study.toml");
    }
    for rest in models {
        let desk = Desk::new().with("model", &format!("{{\"format\": \"rosenblatt-model\"{rest}"));
        assert_refused_in_chinese(&desk, "predict model xor");
    }
}

#[test]
fn values_may_be_typed_on_a_chinese_keyboard() {
    let desk =
        Desk::new().with("数据．csv", "u,v,w,class\n1,2,0。5,-1\n2,1,7,1\n3,5,1,-1\n4,1,9,1\n");
    for (plain, typed) in [
        (
            "train square --step 0.2 --init -1,-2,0",
            "train square --step 0。2 --init －１，－２，０",
        ),
        (
            "train square --step=1/2 --trace=visits",
            "train square --step＝１／２ --trace=ｖｉｓｉｔｓ",
        ),
        ("sweep square --seed 1..3 --format csv", "sweep square --seed １。。３ --format ｃｓｖ"),
        ("check (0.5,1) [-3,4] --degree 2", "check （0。5，１） 【－３，４】 --degree ２"),
        (
            "train fruit --holdout 25% --max-passes 3",
            "train fruit --holdout ２５％ --max-passes ３",
        ),
        ("train xor --class-weight 1=2.5", "train xor --class-weight １＝２。５"),
        (
            "train 数据．csv --label 4 --features 2-3 --positive -1 --skip 0",
            "train 数据．csv --label ４ --features ２－３ --positive －１ --skip ０",
        ),
    ] {
        assert_eq!(desk.text(typed), desk.text(plain), "{typed}");
    }
}
