//! The `rosenblatt` command: it parses arguments, and each module of `commands` does one job.
//!
//! It is a library so that the Python package can install the same command.

mod commands;
mod console;
mod flags;
mod folder;
mod language;
mod monitor;
mod output;
mod training;
mod usage;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{check, completions, play, plot, predict, report, sweep, train};
use language::tr;
use rosenblatt_runner::Error;
use rosenblatt_text::{Lang, message};

#[derive(Parser)]
#[command(about = tr(
    "A perceptron workbench: it matches the hand calculation, shows every step, and ends with a \
     separating line or proof that none exists",
    "感知器工作台：每一步都与手算一致，最后给出分界线，或证明分界线不存在",
))]
#[command(
    name = "rosenblatt",
    version,
    max_term_width = 100,
    after_help = tr("\
DATA is a file, - for standard input, or a built-in set: square, fruit or xor.
Exit status is 0 for an answer, 1 when check finds the data not separable, and 2 for an error.

Examples:
  rosenblatt report                        the whole lab study, as report/index.html
  rosenblatt train square --trace          every update of one run
  rosenblatt check xor                     proof that no line separates it
  rosenblatt train iris.csv -o model.json  train on your own file
  rosenblatt predict model.json new.csv    label new rows", "\
DATA 可以是文件、-（标准输入），或内置数据 square、fruit、xor。
退出状态：得到结果时为 0，check 判定线性不可分时为 1，出错时为 2。

示例:
  rosenblatt report                        做完全部实验，写成 report/index.html
  rosenblatt train square --trace          列出一次训练的每次修正
  rosenblatt check xor                     证明它线性不可分
  rosenblatt train iris.csv -o model.json  用自己的文件训练
  rosenblatt predict model.json new.csv    给新样本分类")
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    // `language::settle` has read it already; here it is checked, and shown in the help.
    #[arg(long, global = true, value_name = "en|zh", help_heading = tr("Output", "输出"))]
    #[arg(value_parser = |name: &str| name.parse::<Lang>().map_err(|it| Error::from(it.message())))]
    #[arg(help = tr(
        "The language of help, messages, results, figures and reports [default: the locale's]",
        "帮助、消息、结果、图和报告的语言 [默认：随系统]",
    ))]
    lang: Option<Lang>,
}

#[derive(Subcommand)]
enum Command {
    Train(train::Train),
    Check(check::Check),
    Predict(predict::Predict),
    Sweep(sweep::Sweep),
    Plot(plot::Plot),
    Report(report::Report),
    Play(play::Play),
    Completions(completions::Completions),
}

/// How a command ended.
#[derive(Clone, Copy)]
enum Status {
    Answer = 0,
    NotSeparable = 1,
    Error = 2,
    /// What a shell reports after Ctrl-C.
    Interrupted = 130,
}

/// Runs the command on its arguments, the program's name first, and returns the exit status.
///
/// It takes over the process: it handles Ctrl-C, and may exit without returning.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = Vec::from_iter(arguments);
    let lang = language::settle(&arguments);
    let cli: Cli = usage::parse(arguments, lang);
    monitor::handle_interrupts();
    let ended = match cli.command {
        Command::Train(command) => command.run(lang),
        Command::Check(command) => command.run(lang),
        Command::Predict(command) => command.run(lang),
        Command::Sweep(command) => command.run(lang),
        Command::Plot(command) => command.run(lang),
        Command::Report(command) => command.run(lang),
        Command::Play(command) => command.run(lang),
        Command::Completions(command) => command.run(Cli::command()),
    };
    let status = match ended {
        Ok(status) => status,
        Err(Error::System(error)) if error.kind() == ErrorKind::BrokenPipe => Status::Answer,
        Err(error) => {
            let message = message!("error: {}", "错误：{}", error.message());
            message.text(lang).lines().for_each(console::note);
            Status::Error
        }
    };
    (if monitor::interrupted() { Status::Interrupted } else { status }) as u8
}
