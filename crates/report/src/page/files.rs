//! The figures and tables that lie beside the page as files.

use rayon::prelude::*;
use rosenblatt_figures::{Figure, Format as FigureFormat};
use rosenblatt_runner::{Result, Words};
use rosenblatt_text::Lang;

use crate::document::render;
use crate::{Block, Format};

const TABLE_FILES: [(Format, &str, &str); 3] = [
    (Format::Csv, "csv", "CSV"),
    (Format::Markdown, "md", "Markdown"),
    (Format::Latex, "tex", "LaTeX"),
];

/// A file of a report, named from the report's folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub path: String,
    pub content: Vec<u8>,
}

pub struct Link {
    pub path: String,
    pub text: String,
}

pub struct Files<'a> {
    /// Those that a figure is written in besides SVG.
    formats: &'a [FigureFormat],
    lang: Lang,
    tables: Vec<File>,
    figures: Vec<(String, Figure, FigureFormat)>,
}

impl<'a> Files<'a> {
    pub fn new(formats: &'a [FigureFormat], lang: Lang) -> Self {
        Self { formats, lang, tables: Vec::new(), figures: Vec::new() }
    }

    pub fn figure(&mut self, stem: &str, title: &str, figure: &Figure) -> Vec<Link> {
        let file = |&format: &FigureFormat| {
            let path = format!("figures/{stem}.{format}");
            self.figures.push((path.clone(), figure.clone(), format));
            Link { path, text: format.to_string().to_uppercase() }
        };
        titled(title, [FigureFormat::Svg].iter().chain(self.formats).map(file).collect())
    }

    pub fn table(
        &mut self,
        stem: &str,
        title: Words,
        blocks: impl Fn(Format) -> Result<Vec<Block>>,
    ) -> Result<Vec<Link>> {
        let mut links = Vec::new();
        for (format, extension, name) in TABLE_FILES {
            let path = format!("tables/{stem}.{extension}");
            let text = render(&blocks(format)?, format);
            // Without the mark, Excel takes UTF-8 for the local code page.
            let mark = if format == Format::Csv && !text.is_ascii() { "\u{feff}" } else { "" };
            self.tables.push(File { path: path.clone(), content: format!("{mark}{text}").into() });
            links.push(Link { path, text: name.into() });
        }
        Ok(titled(self.lang.of(title), links))
    }

    /// The page, and then all the files. Figures are rendered only now, side by side.
    pub fn after(self, page: String) -> Result<Vec<File>> {
        let draw = |(path, figure, format): (String, Figure, FigureFormat)| {
            Ok(File { path, content: figure.render(format)? })
        };
        let figures: Vec<_> = self.figures.into_par_iter().map(draw).collect::<Result<_>>()?;
        let page = File { path: "index.html".into(), content: page.into() };
        Ok([page].into_iter().chain(self.tables).chain(figures).collect())
    }
}

fn titled(title: &str, mut links: Vec<Link>) -> Vec<Link> {
    links[0].text = format!("{title} {}", links[0].text);
    links
}
