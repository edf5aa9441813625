//! The `rosenblatt` command: it parses arguments, and each module of `commands` does one job.
//!
//! It is a library so that the Python package can install the same command.

mod commands;
mod console;
mod flags;
mod folder;
mod monitor;
mod output;
mod training;

use std::ffi::OsString;
use std::io::ErrorKind;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{check, completions, play, plot, predict, report, sweep, train};
use rosenblatt_text::Lang;

/// A perceptron workbench: it matches the hand calculation, shows every step, and ends with a
/// separating line or proof that none exists.
#[derive(Parser)]
#[command(
    name = "rosenblatt",
    version,
    max_term_width = 100,
    after_help = "\
DATA is a file, - for standard input, or a built-in set: square, fruit or xor.
Exit status is 0 for an answer, 1 when check finds the data not separable, and 2 for an error.

Examples:
  rosenblatt report                        the whole lab study, as report/index.html
  rosenblatt train square --trace          every update of one run
  rosenblatt check xor                     proof that no line separates it
  rosenblatt train iris.csv -o model.json  train on your own file
  rosenblatt predict model.json new.csv    label new rows"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of results, figures and reports [default: the locale's]
    #[arg(long, global = true, value_name = "en|zh", help_heading = "Output")]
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
    let cli = Cli::parse_from(arguments);
    monitor::handle_interrupts();
    let lang = cli.lang.or_else(|| sys_locale::get_locale()?.parse().ok()).unwrap_or_default();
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
    let status = ended.unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|io| io.kind() == ErrorKind::BrokenPipe)
        {
            return Status::Answer;
        }
        format!("error: {error:#}").lines().for_each(console::note);
        Status::Error
    });
    (if monitor::interrupted() { Status::Interrupted } else { status }) as u8
}
