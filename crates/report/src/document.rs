//! A result as sentences and tables, in any format.

use std::io::{self, Write};

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::table::{Format, Table, escape, in_memory, latex};

/// A labelled line.
pub type Fact = (&'static str, String);

/// One piece of a result. Its text is plain: it is escaped as it is written.
#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    /// The answer, in one sentence that stands out.
    Headline(String),
    Paragraph(String),
    List(Vec<String>),
    Facts(Vec<Fact>),
    Table(Table),
}

/// What a terminal can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Screen {
    /// Its width in characters.
    pub width: usize,
    /// Whether bold text is welcome.
    pub bold: bool,
}

/// Writes the blocks with a blank line between them. Text is wrapped only for a `screen`.
/// CSV has the tables alone.
pub fn write(
    out: &mut dyn Write,
    blocks: &[Block],
    format: Format,
    screen: Option<Screen>,
) -> io::Result<()> {
    let wanted = |block: &&Block| format != Format::Csv || matches!(block, Block::Table(_));
    for (index, block) in blocks.iter().filter(wanted).enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match (block, format) {
            (Block::Table(table), _) => table.write(out, format)?,
            (_, Format::Text) => writeln!(out, "{}", block.text(screen))?,
            _ => writeln!(out, "{}", block.marked_up(format))?,
        }
    }
    Ok(())
}

/// What [`write()`] writes.
pub fn render(blocks: &[Block], format: Format) -> String {
    in_memory(|out| write(out, blocks, format, None))
}

impl Block {
    fn text(&self, screen: Option<Screen>) -> String {
        let hang = |label: &str, text: &str| {
            let text = escape::words(text, Format::Text);
            let Some(screen) = screen else { return format!("{label}{text}") };
            let indent = " ".repeat(label.width());
            // A number or a flag that is broken in two cannot be copied.
            let layout = textwrap::Options::new(screen.width)
                .initial_indent(label)
                .subsequent_indent(&indent)
                .word_separator(textwrap::WordSeparator::Custom(breakable))
                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                .break_words(false);
            textwrap::fill(&text, layout)
        };
        match self {
            Self::Headline(text) if screen.is_some_and(|screen| screen.bold) => {
                format!("\x1b[1m{}\x1b[0m", hang("", text))
            }
            Self::Headline(text) | Self::Paragraph(text) => hang("", text),
            Self::List(items) => items.iter().map(|item| hang("- ", item)).join("\n"),
            Self::Facts(facts) => {
                let widest = facts.iter().map(|(label, _)| label.width()).max().unwrap_or(0);
                let padded =
                    |label: &str| label.to_owned() + &" ".repeat(widest + 2 - label.width());
                facts.iter().map(|(label, text)| hang(&padded(label), text)).join("\n")
            }
            Self::Table(table) => table.render(Format::Text),
        }
    }

    fn marked_up(&self, format: Format) -> String {
        let marks = Marks::of(format);
        let put = |text: &str, [before, after]: Pair| {
            let needs = if format == Format::Latex { latex::needs([text]) } else { "" };
            format!("{needs}{before}{}{after}", escape::words(text, format))
        };
        let within = |[before, after]: Pair, lines: Vec<String>| {
            format!("{before}{}{after}", lines.join("\n"))
        };
        match self {
            Self::Headline(text) => put(text, marks.headline),
            Self::Paragraph(text) => put(text, marks.paragraph),
            Self::List(items) => {
                within(marks.list, items.iter().map(|item| put(item, marks.item)).collect())
            }
            Self::Facts(facts) => {
                let fact = |(label, text): &(&str, String)| {
                    put(label, marks.label) + &put(text, marks.value)
                };
                within(marks.facts, facts.iter().map(fact).collect())
            }
            Self::Table(table) => table.render(format),
        }
    }
}

/// A line may break at a space, and before a Chinese character that is not a mark.
fn breakable(line: &str) -> Box<dyn Iterator<Item = textwrap::core::Word<'_>> + '_> {
    let may_break = |before: char, after: char| {
        let chinese = after.width() == Some(2) && after.is_alphabetic();
        (before == ' ' && after != ' ') || (chinese && !"（“".contains(before))
    };
    let pairs = line.char_indices().tuple_windows();
    let breaks =
        pairs.filter_map(move |((_, before), (at, after))| may_break(before, after).then_some(at));
    let bounds = [0].into_iter().chain(breaks).chain([line.len()]).tuple_windows();
    Box::new(bounds.map(|(start, end)| textwrap::core::Word::from(&line[start..end])))
}

/// What goes before and after some text.
type Pair = [&'static str; 2];

struct Marks {
    headline: Pair,
    paragraph: Pair,
    list: Pair,
    item: Pair,
    facts: Pair,
    label: Pair,
    value: Pair,
}

impl Marks {
    fn of(format: Format) -> Self {
        match format {
            Format::Html => Self {
                headline: ["<p class=\"headline\">", "</p>"],
                paragraph: ["<p>", "</p>"],
                list: ["<ul>", "</ul>"],
                item: ["<li>", "</li>"],
                facts: ["<dl>", "</dl>"],
                label: ["<dt>", "</dt>"],
                value: ["<dd>", "</dd>"],
            },
            Format::Latex => Self {
                headline: ["\\textbf{", "}"],
                paragraph: ["", ""],
                list: ["\\begin{itemize}\n", "\n\\end{itemize}"],
                item: ["\\item ", ""],
                facts: ["\\begin{description}\n", "\n\\end{description}"],
                label: ["\\item[", "] "],
                value: ["", ""],
            },
            _ => Self {
                headline: ["**", "**"],
                paragraph: ["", ""],
                list: ["", ""],
                item: ["- ", ""],
                facts: ["", ""],
                label: ["- **", "**: "],
                value: ["", ""],
            },
        }
    }
}
