use rosenblatt_runner::{DATA_SETTINGS, SETTINGS};

use crate::{Desk, assert_has};

#[test]
fn every_shell_is_told_every_option() {
    let names = SETTINGS.iter().map(|it| it.name).chain(DATA_SETTINGS.iter().map(|it| it.name));
    let names: Vec<_> = names.collect();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&Desk::new().text(&format!("completions {shell}")), &names);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn bash_offers_the_words_that_an_option_takes() {
    let desk = Desk::new();
    let script = desk.text("completions bash")
        + "COMP_WORDS=(rosenblatt sweep --order sh); COMP_CWORD=3
           _rosenblatt rosenblatt sh --order; echo ${COMPREPLY[@]}";
    let desk = desk.with("script", &script);
    let ran = std::process::Command::new("bash").arg(desk.path("script")).output().unwrap();
    assert_eq!(crate::Ran::from(ran).out, "shuffle shuffle-once\n");
}
