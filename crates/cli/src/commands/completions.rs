//! `rosenblatt completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, ValueHint};
use clap_complete::Shell;
use rosenblatt_runner::Result;

use crate::language::{tr, with_examples};
use crate::{Status, console};

#[derive(Args)]
#[command(about = tr(
    "Print a script that lets a shell complete commands, options and their values",
    "输出一段脚本，让 shell 能补全命令、选项及其取值",
))]
#[command(after_help = with_examples("", "
  source <(rosenblatt completions bash)
  rosenblatt completions fish > ~/.config/fish/completions/rosenblatt.fish
  rosenblatt completions powershell | Out-String | Invoke-Expression"))]
pub struct Completions {
    #[arg(ignore_case = true)]
    #[arg(help = tr("The shell that is to read it", "使用这段脚本的 shell"))]
    shell: Shell,
}

impl Completions {
    pub fn run(self, command: Command) -> Result<Status> {
        let mut command =
            command.mut_args(with_values).mut_subcommands(|it| it.mut_args(with_values));
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "rosenblatt", &mut script);
        console::print(|out| out.write_all(&script))?;
        Ok(Status::Answer)
    }
}

/// The tables' flags take any text, which may list several values. What the help shows in its
/// place, such as `single|batch` or `FILE`, says what to offer.
fn with_values(arg: Arg) -> Arg {
    let Some([placeholder]) = arg.get_value_names() else { return arg };
    let placeholder = placeholder.to_string();
    let is_word = |choice: &&str| choice.chars().all(|c| !c.is_uppercase());
    match placeholder.as_str() {
        "FILE" => arg.value_hint(ValueHint::FilePath),
        choices if choices.contains('|') => {
            let words = choices.split('|').filter(is_word).map(String::from);
            arg.value_parser(PossibleValuesParser::new(words))
        }
        _ => arg,
    }
}
