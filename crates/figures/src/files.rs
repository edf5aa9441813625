//! Figures and the files that they become.

use std::path::Path;

use rosenblatt_runner::record::Kind;
use rosenblatt_runner::{ends_at_once, method_name};
use rosenblatt_text::phrase::capitalized;
use rosenblatt_text::table::escape;
use rosenblatt_text::{Lang, say};

use crate::draw::style::{INK, SMALL, TEXT, TICK_TEXT};
use crate::draw::svg::{Anchor, Svg, shorten, wrap};
use crate::draw::{Drawing, WIDTH};
use crate::figures::{Detail, Step};
use crate::{
    Error, FONT_FAMILY, Figures, boundary, font_face, history, passes, raster, weight_space,
};

/// The kinds of file that a figure can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive, parse_err_ty = Error, parse_err_fn = unknown_format)]
pub enum Format {
    /// A vector picture.
    Svg,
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
    body: Svg,
    height: f64,
}

impl Figure {
    pub(crate) fn new(drawing: &Drawing, run: &Svg, kind: Kind, lang: Lang) -> Self {
        Self::titled(drawing, run, kind.title(lang), lang)
    }

    pub(crate) fn titled(drawing: &Drawing, run: &Svg, title: &'static str, lang: Lang) -> Self {
        let (body, height) = drawing.compose(run);
        let (svg, caption) = (element(title, height, &body), lang.paragraph(&drawing.caption));
        Self { svg, caption, title, body, height }
    }

    /// A standalone SVG file, with the caption underneath and the Chinese glyphs that it uses.
    pub fn file(&self) -> String {
        let font = font_face(&(self.body.0.clone() + &self.caption));
        let style = if font.is_empty() { font } else { format!("<style>{font}</style>") };
        self.captioned(&style) + "\n"
    }

    /// A PNG file of the picture and its caption.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        raster::png(&self.captioned(""))
    }

    /// The picture with its caption, and then any other elements.
    fn captioned(&self, more: &str) -> String {
        let (mut height, mut lines) = (self.height, Svg::default());
        for line in wrap(&self.caption, SMALL, WIDTH - 28.0) {
            lines.text([14.0, height + 9.0], &line, Anchor::Start, "");
            height += 16.0;
        }
        let mut body = self.body.clone();
        body.styled(TICK_TEXT, &lines);
        body.0 += more;
        element(self.title, height + 10.0, &body)
    }
}

fn element(title: &str, height: f64, body: &Svg) -> String {
    let (title, body) = (escape::html(title), &body.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{title}\" \
         font-family=\"{FONT_FAMILY}\" font-size=\"{TEXT}\" fill=\"{INK}\" stroke-linecap=\"round\" \
         stroke-linejoin=\"round\"><rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#fff\"/>{body}</svg>"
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
        let (lang, mut drawing) = (self.lang, Drawing::new(72.0));
        let who = capitalized(&method_name(self.options, lang));
        let why = say!(
            lang,
            "{who} finds its weights at once, so there are no updates to draw.",
            "{who}一步求出权向量，没有修正过程可画。"
        );
        drawing.ground.text([WIDTH / 2.0, 36.0], &why, Anchor::Middle, "");
        Drawing { caption: vec![self.run_ending()], ..drawing }
    }

    /// One figure of the run. Every kind can be drawn of every run.
    pub fn figure(&self, kind: Kind) -> Figure {
        let lang = self.lang;
        let drawing = self.drawing(kind, &self.steps(Detail::FIGURE), Detail::FIGURE);
        Figure::new(&drawing, &drawing.result, kind, lang)
    }

    /// The contents of a file that holds one figure.
    pub fn render(&self, kind: Kind, format: Format) -> Result<Vec<u8>, Error> {
        match format {
            Format::Svg => Ok(self.figure(kind).file().into_bytes()),
            Format::Png => self.figure(kind).png(),
            Format::Gif => self.animation(kind),
            Format::Html => Ok(self.page(&[kind]).into_bytes()),
        }
    }

    /// One frame for each step under a line that names it, and then the finished figure.
    fn animation(&self, kind: Kind) -> Result<Vec<u8>, Error> {
        let lang = self.lang;
        const HEADING: f64 = 22.0;
        let mut steps = self.steps(Detail::ANIMATION);
        if kind == Kind::WeightSpace && steps.first().is_some_and(|it| it.update.part == 0) {
            steps.retain(|step| step.update.part == 0);
        }
        let drawing = self.drawing(kind, &steps, Detail::ANIMATION);
        let frame = |run: &Svg, heading: &str| {
            let mut figure = Figure::new(&drawing, run, kind, lang);
            let picture = std::mem::take(&mut figure.body);
            figure.body.styled(&format!(r#"transform="translate(0 {HEADING})""#), &picture);
            let heading = shorten(heading, TEXT, WIDTH - 16.0);
            figure.body.text([WIDTH / 2.0, 16.0], &heading, Anchor::Middle, "");
            figure.height += HEADING;
            figure.captioned("")
        };
        let moments = steps.iter().enumerate();
        let moments = moments
            .map(|(now, step)| frame(&drawing.moment(&steps, now), &self.headline(step.update)));
        let finished = frame(&drawing.result, lang.pick("Result", "结果"));
        raster::gif(&moments.collect::<Vec<_>>(), &finished)
    }
}
