//! Figures and the files that they become.

use std::path::Path;

use rosenblatt_runner::record::Kind;
use rosenblatt_runner::{ends_at_once, method_name};
use rosenblatt_text::phrase::capitalized;
use rosenblatt_text::say;
use rosenblatt_text::table::escape;

use crate::draw::style::{CAPTION, INK, LARGEST, SOFT, TEXT};
use crate::draw::{Anchor, Drawing, Svg, WIDTH, wrap};
#[cfg(feature = "export")]
use crate::export;
use crate::figures::{Detail, Step};
use crate::{Error, FONT_FAMILY, Figures, boundary, font_face, history, passes, weight_space};

/// The kinds of file that a figure can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[strum(ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_format)]
pub enum Format {
    /// A vector picture.
    Svg,
    /// The same for LaTeX, with its fonts inside.
    Pdf,
    /// Pixels, at twice the SVG's size.
    Png,
    /// An animation of the updates.
    Gif,
    /// A self-contained page with the replay.
    #[strum(serialize = "html", serialize = "htm")]
    Html,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|_| unknown_format(&path.to_string_lossy()))
    }
}

fn unknown_format(name: &str) -> Error {
    Error::UnknownFormat(name.into())
}

/// A picture and its caption.
#[derive(Debug, Clone)]
pub struct Figure {
    /// An `<svg>` element for a page. It has no caption, no ids and no font of its own.
    pub svg: String,
    /// Plain text that says what is drawn and what is left out.
    pub caption: String,
    title: &'static str,
    pub(crate) body: Svg,
    pub(crate) height: f64,
}

impl Figure {
    pub(crate) fn new(drawing: &Drawing, title: &'static str) -> Self {
        let (body, height) = drawing.compose();
        let caption = drawing.lang.paragraph(&drawing.caption);
        Self { svg: element(title, height, &on_paper(height, &body)), caption, title, body, height }
    }

    /// A standalone SVG file, with the caption underneath and the Chinese glyphs that it uses.
    pub fn file(&self) -> String {
        let font = font_face(&(self.body.0.clone() + &self.caption));
        let style = if font.is_empty() { font } else { format!("<style>{font}</style>") };
        self.captioned(&style) + "\n"
    }

    /// A PNG file of the picture and its caption.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        self.render(Format::Png)
    }

    /// The picture and its caption as a file of any still format.
    pub fn render(&self, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Svg => Ok(self.file().into_bytes()),
            #[cfg(feature = "export")]
            Format::Pdf => export::pdf(&self.captioned("")),
            #[cfg(feature = "export")]
            Format::Png => export::png(&self.captioned("")),
            _ => Err(Error::Unavailable(format)),
        }
    }

    /// The picture with its caption, and then any other elements.
    pub(crate) fn captioned(&self, more: &str) -> String {
        let (mut height, mut lines) = (self.height, Svg::default());
        for line in wrap(&self.caption, CAPTION, WIDTH - 28.0) {
            lines.text([14.0, height + 9.0], &line, Anchor::Start, "");
            height += 16.0;
        }
        let mut body = self.body.clone();
        body.styled(&format!(r#"font-size="{CAPTION}" fill="{SOFT}""#), &lines);
        body.0 += more;
        element(self.title, height + 10.0, &on_paper(height + 10.0, &body))
    }
}

fn on_paper(height: f64, body: &Svg) -> String {
    format!(r##"<rect width="{WIDTH}" height="{height}" fill="#fff"/>{}"##, body.0)
}

pub fn element(title: &str, height: f64, body: &str) -> String {
    let title = escape::html(title);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{title}\" \
         font-family=\"{FONT_FAMILY}\" font-size=\"{TEXT}\" fill=\"{INK}\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\">{body}</svg>"
    )
}

impl Figures<'_> {
    pub(crate) fn drawing(&self, kind: Kind, steps: &[Step], detail: Detail) -> Drawing {
        match kind {
            _ if self.has_nothing_for(kind) => self.no_updates(),
            Kind::Boundary => boundary::draw(self, steps),
            Kind::WeightSpace => weight_space::draw(self, steps),
            Kind::History => history::draw(self, steps, detail),
            Kind::Passes => passes::draw(self, steps),
        }
    }

    /// Whether a figure is of updates, and the method makes none.
    pub(crate) fn has_nothing_for(&self, kind: Kind) -> bool {
        ends_at_once(self.options) && matches!(kind, Kind::History | Kind::Passes)
    }

    fn no_updates(&self) -> Drawing {
        let (lang, mut drawing) = (self.lang, Drawing::new(72.0, self.lang));
        let who = capitalized(&method_name(self.options, lang));
        let why = say!(
            lang,
            "{who} finds its weights at once, so there are no updates to draw.",
            "{who}一步求出权向量，没有修正过程可画。"
        );
        for (line, y) in wrap(&why, LARGEST, WIDTH - 28.0).iter().zip([26.0, 48.0]) {
            drawing.ground.text([WIDTH / 2.0, y], line, Anchor::Middle, "");
        }
        drawing.caption.extend(self.ending());
        drawing
    }

    /// One figure of the run. Every kind can be drawn of every run.
    pub fn figure(&self, kind: Kind) -> Figure {
        let drawing = self.drawing(kind, &self.steps(Detail::FIGURE), Detail::FIGURE);
        Figure::new(&drawing, kind.title(self.lang))
    }

    /// The contents of a file that holds one figure.
    pub fn render(&self, kind: Kind, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            #[cfg(feature = "export")]
            Format::Gif => self.animation(kind),
            Format::Html => Ok(self.page(&[kind]).into_bytes()),
            still => self.figure(kind).render(still),
        }
    }
}
