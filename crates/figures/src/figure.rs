//! Figures and the files that they become.

use std::path::Path;
use std::str::FromStr;

use rosenblatt_runner::record::Kind;
use rosenblatt_text::Lang;
use rosenblatt_text::table::escape;

use crate::draw::Drawing;
use crate::draw::style::{INK, TEXT};
use crate::draw::svg::{Anchor, Svg, wrap};
use crate::record::{Detail, Step};
use crate::{Error, FONT_FAMILY, Recording, boundary, font_face, history, raster, weight_space};

/// The kinds of file that a figure can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A vector picture.
    Svg,
    /// Pixels, at twice the SVG's size.
    Png,
    /// An animation of the updates.
    Gif,
    /// A self-contained page with the replay.
    Html,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        extension.parse().map_err(|_| Error::UnknownFormat(path.display().to_string()))
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "svg" => Ok(Format::Svg),
            "png" => Ok(Format::Png),
            "gif" => Ok(Format::Gif),
            "html" | "htm" => Ok(Format::Html),
            _ => Err(Error::UnknownFormat(name.into())),
        }
    }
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
    size: [f64; 2],
}

impl Figure {
    pub(crate) fn new(drawing: &Drawing, run: &Svg, kind: Kind, lang: Lang) -> Self {
        let (body, height) = drawing.compose(run);
        let (title, size) = (kind.title(lang), [drawing.width, height]);
        Self {
            svg: element(title, size, &body),
            caption: lang.paragraph(&drawing.caption),
            title,
            body,
            size,
        }
    }

    /// A standalone SVG file, with the caption underneath and the Chinese glyphs that it uses.
    pub fn file(&self) -> String {
        let (mut body, size) = self.captioned();
        let font = font_face(&body.0);
        if !font.is_empty() {
            body.0 += &format!("<style>{font}</style>");
        }
        element(self.title, size, &body) + "\n"
    }

    /// A PNG file of the picture and its caption.
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        raster::png(&self.picture())
    }

    /// The picture and its caption, for rendering with the embedded font.
    fn picture(&self) -> String {
        let (body, size) = self.captioned();
        element(self.title, size, &body)
    }

    fn captioned(&self) -> (Svg, [f64; 2]) {
        const SIZE: f64 = 11.5;
        let ([width, mut height], mut lines) = (self.size, Svg::default());
        for line in wrap(&self.caption, SIZE, width - 28.0) {
            lines.text([14.0, height + 9.0], line.trim_end(), Anchor::Start, "");
            height += 16.0;
        }
        let mut body = self.body.clone();
        body.styled(crate::draw::style::TICK_TEXT, &lines);
        (body, [width, height + 10.0])
    }
}

fn element(title: &str, [width, height]: [f64; 2], body: &Svg) -> String {
    format!(
        concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#,
            r#"viewBox="0 0 {width} {height}" role="img" aria-label="{title}" font-family="{family}" "#,
            r#"font-size="{size}" fill="{ink}" stroke-linecap="round" stroke-linejoin="round">"#,
            r##"<rect width="{width}" height="{height}" fill="#fff"/>{body}</svg>"##
        ),
        width = width,
        height = height,
        title = escape::html(title),
        family = FONT_FAMILY,
        size = TEXT,
        ink = INK,
        body = body.0,
    )
}

impl Recording<'_> {
    pub(crate) fn drawing(
        &self,
        kind: Kind,
        steps: &[Step],
        detail: Detail,
        lang: Lang,
    ) -> Drawing {
        match kind {
            Kind::Boundary => boundary::draw(self, steps, lang),
            Kind::WeightSpace => weight_space::draw(self, steps, lang),
            Kind::History => history::draw(self, steps, detail, lang),
        }
    }

    /// One figure of the run. Every kind can be drawn of every run.
    pub fn figure(&self, kind: Kind, lang: Lang) -> Figure {
        let drawing = self.drawing(kind, &self.steps(Detail::FIGURE), Detail::FIGURE, lang);
        Figure::new(&drawing, &drawing.result, kind, lang)
    }

    /// The contents of a file that holds one figure.
    pub fn render(&self, kind: Kind, format: Format, lang: Lang) -> Result<Vec<u8>, Error> {
        match format {
            Format::Svg => Ok(self.figure(kind, lang).file().into_bytes()),
            Format::Png => self.figure(kind, lang).png(),
            Format::Gif => self.animation(kind, lang),
            Format::Html => Ok(self.page(&[kind], lang).into_bytes()),
        }
    }

    /// One frame for each step under a line that names it, and then the finished figure.
    fn animation(&self, kind: Kind, lang: Lang) -> Result<Vec<u8>, Error> {
        const HEADING: f64 = 22.0;
        let mut steps = self.steps(Detail::ANIMATION);
        if kind == Kind::WeightSpace && steps[0].part == 0 {
            steps.retain(|step| step.part == 0);
        }
        let drawing = self.drawing(kind, &steps, Detail::ANIMATION, lang);
        let frame = |run: &Svg, heading: &str| {
            let mut figure = Figure::new(&drawing, run, kind, lang);
            let picture = std::mem::take(&mut figure.body);
            figure.body.styled(&format!(r#"transform="translate(0 {HEADING})""#), &picture);
            let heading = crate::draw::svg::shorten(heading, TEXT, drawing.width - 16.0);
            figure.body.text([drawing.width / 2.0, 16.0], &heading, Anchor::Middle, "");
            figure.size[1] += HEADING;
            figure.picture()
        };
        let moments = steps.iter().enumerate();
        let moments = moments
            .map(|(now, step)| frame(&drawing.moment(&steps, now), &self.headline(step, lang)));
        let finished = frame(&drawing.result, lang.pick("Result", "结果"));
        raster::gif(&moments.collect::<Vec<_>>(), &finished)
    }
}
