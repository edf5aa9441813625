//! Parses the arguments. clap words its headings and errors only in English, so their Chinese is here.

use std::error::Error as _;
use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, ArgAction, Command, Parser};
use itertools::Itertools;
use rosenblatt_text::Lang;
use rosenblatt_text::number::half_width;

use crate::console;

/// The columns by which clap indents help that has lines of its own.
const INDENT: usize = 10;

/// Gives the parsed arguments, or ends the process with the help or with what is wrong.
pub fn parse<T: Parser>(mut arguments: Vec<OsString>, lang: Lang) -> T {
    let mut command = if lang == Lang::Zh { in_chinese(T::command()) } else { T::command() };
    loop {
        let matches = command.try_get_matches_from_mut(&arguments);
        let error = match matches.and_then(|matches| T::from_arg_matches(&matches)) {
            Ok(parsed) => return parsed,
            Err(error) => error,
        };
        if retype_in_half_width(&mut arguments, &error) {
            continue;
        }
        let is_help = error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
        if lang == Lang::En || is_help || !error.use_stderr() {
            error.exit();
        }
        explain(&error).lines().for_each(console::note);
        std::process::exit(error.exit_code());
    }
}

/// Gives what clap refused a second chance, if it has full-width characters. Paths and names are
/// never refused, so they stay as typed.
fn retype_in_half_width(arguments: &mut [OsString], error: &clap::Error) -> bool {
    let refused = error.get(ContextKind::InvalidValue).or(error.get(ContextKind::InvalidArg));
    let typed = refused.map(ToString::to_string).unwrap_or_default();
    let is_it = |word: &str| word == typed || word.starts_with("--") && word.ends_with(&typed);
    let found = arguments.iter_mut().find(|word| word.to_str().is_some_and(is_it));
    let Some(word) = found.filter(|_| half_width(&typed) != typed) else { return false };
    *word = half_width(&word.to_string_lossy()).into();
    true
}

fn in_chinese(command: Command) -> Command {
    let mut command = command.mut_subcommands(with_positionals_first);
    // This adds --help, --version and the help command.
    command.build();
    translated(command).mut_subcommands(|it| translated(it).next_line_help(true))
}

/// Headings of our own come in the order of their first arguments.
fn with_positionals_first(command: Command) -> Command {
    let options = command.get_arguments().filter(|arg| !arg.is_positional());
    let options = options.map(|arg| arg.get_id().clone()).collect_vec();
    // Changing an argument moves it to the end.
    options.into_iter().fold(command, |command, id| command.mut_arg(id, |arg| arg))
}

fn translated(command: Command) -> Command {
    let heading = command.get_styles().get_usage();
    let template = format!(
        "{{about-with-newline}}\n{heading}用法:{heading:#} {{usage}}\n\n{{all-args}}{{after-help}}"
    );
    let needed = command.get_arguments().filter(|it| it.is_positional() || it.is_required_set());
    let needed = needed.sorted_by_key(|arg| arg.is_positional()).map(Arg::to_string);
    let needed = needed.chain(command.has_subcommands().then(|| "<命令>".into())).join(" ");
    let usage = format!("{} [选项] {needed}", command.get_bin_name().unwrap_or(command.get_name()));
    let command = match command.get_name() {
        "help" => command.about("显示本帮助，或某个命令的帮助").mut_subcommands(translated),
        _ => command,
    };
    command
        .help_template(template)
        .override_usage(usage.trim_end().to_owned())
        .subcommand_help_heading("命令")
        // clap breaks lines only at spaces, which Chinese lacks.
        .term_width(0)
        .mut_args(translated_argument)
}

fn translated_argument(arg: Arg) -> Arg {
    let mut help = match arg.get_action() {
        ArgAction::Help => "显示帮助".into(),
        ArgAction::Version => "显示版本".into(),
        _ => arg.get_help().map(ToString::to_string).unwrap_or_default(),
    };
    let takes_value = arg.get_action().takes_values();
    let defaults = arg.get_default_values().iter().filter(|_| takes_value);
    let aliases = arg.get_visible_aliases().unwrap_or_default();
    let remarks = [
        ("默认", defaults.map(|value| value.to_string_lossy()).join("、")),
        ("别名", aliases.iter().map(|alias| format!("--{alias}")).join("、")),
        ("可选值", arg.get_possible_values().iter().map(|value| value.get_name()).join("、")),
    ];
    for (what, words) in remarks.iter().filter(|(_, words)| !words.is_empty()) {
        help += &format!(" [{what}：{words}]");
    }
    let usual_heading = if arg.is_positional() { "参数" } else { "选项" };
    let heading = arg.get_help_heading().unwrap_or(usual_heading).to_owned();
    let width = console::text_width().saturating_sub(INDENT).max(2 * INDENT);
    let lines = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let arg = arg.help(textwrap::fill(&help, lines)).help_heading(heading);
    let arg = arg.hide_default_value(takes_value).hide_possible_values(takes_value);
    aliases_hidden(arg)
}

/// They go on working.
fn aliases_hidden(arg: Arg) -> Arg {
    let [visible, hidden] = [arg.get_visible_aliases(), arg.get_aliases()];
    let all = visible.into_iter().chain(hidden).flatten().map(String::from).collect_vec();
    arg.alias(None).aliases(all)
}

/// One of clap's errors in Chinese.
fn explain(error: &clap::Error) -> String {
    let part = |kind| match error.get(kind) {
        Some(ContextValue::Strings(several)) => several.join("、"),
        other => other.map(ToString::to_string).unwrap_or_default(),
    };
    let (arg, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    let (other, command) = (part(ContextKind::PriorArg), part(ContextKind::InvalidSubcommand));
    let cause = match error.kind() {
        ErrorKind::UnknownArgument if arg.starts_with('-') => format!("没有 '{arg}' 这个选项"),
        ErrorKind::UnknownArgument => format!("多了一个参数 '{arg}'"),
        ErrorKind::InvalidSubcommand => format!("没有 '{command}' 这个命令"),
        ErrorKind::MissingSubcommand => "缺少命令".into(),
        ErrorKind::MissingRequiredArgument => format!("缺少必需的参数 {arg}"),
        ErrorKind::ArgumentConflict if arg == other => format!("'{arg}' 只能用一次"),
        ErrorKind::ArgumentConflict => format!("'{arg}' 不能与 '{other}' 同时使用"),
        ErrorKind::NoEquals => format!("'{arg}' 的值要写在等号后面"),
        ErrorKind::InvalidValue if value.is_empty() => format!("'{arg}' 需要一个值"),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            format!("'{arg}' 的值不能是 '{value}'")
        }
        ErrorKind::TooManyValues => format!("'{arg}' 不接受值 '{value}'"),
        ErrorKind::InvalidUtf8 => "参数中有不是 UTF-8 编码的文字".into(),
        _ => "参数有误".into(),
    };
    let refusal = error.source().and_then(|it| it.downcast_ref::<rosenblatt_runner::Error>());
    let reason = refusal.map(|it| it.message().text(Lang::Zh).to_owned()).unwrap_or_default();
    let near =
        [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    let usage = part(ContextKind::Usage);
    let details = [
        ("  原因：", reason),
        ("  可选值：", part(ContextKind::ValidValue) + &part(ContextKind::ValidSubcommand)),
        ("  提示：也许是想写 ", near.map(part).concat()),
        // The first word is clap's heading.
        ("\n用法：", usage.split_once(' ').unwrap_or_default().1.into()),
    ];
    let details = details.iter().filter(|(_, words)| !words.is_empty());
    let details = details.map(|(heading, words)| format!("{heading}{words}\n")).join("");
    format!("错误：{cause}\n{details}\n加上 --help 可查看详细说明。")
}
