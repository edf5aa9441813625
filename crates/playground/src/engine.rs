//! The three things that the page can ask for, however its requests travel.

use std::ops::ControlFlow;
use std::time::Duration;

use rosenblatt::Progress;
use rosenblatt_runner::{Error, Result};
use rosenblatt_text::Lang;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::download::Download;
use crate::session::Session;
use crate::upload::Upload;

/// Whether the request is still wanted, and has taken less than this time. WebAssembly has no clock
/// of its own, so whoever carries the request keeps the time.
pub type InTime<'a> = &'a (dyn Fn(Duration) -> bool + Sync);

/// What the page is sent.
#[derive(Debug)]
pub enum Reply {
    /// A result; or an `error` in the page's language, with any `setting` that it is about.
    Json(Value),
    /// The content of a download.
    File(Vec<u8>),
}

/// Trains, and gives all that the page shows. This and the others fail only on JSON that the page
/// would never send.
pub fn run(request: &[u8], in_time: InTime) -> serde_json::Result<Reply> {
    answer(request, |session: Session| (session.lang, session.show(in_time).map(Reply::Json)))
}

/// Reads a file, or typed text, as a table of samples.
pub fn open(request: &[u8], _: InTime) -> serde_json::Result<Reply> {
    answer(request, |upload: Upload| (upload.lang, upload.read().map(Reply::Json)))
}

/// Makes a figure or a report. Nothing else needs the font or makes pixels, so a program that
/// never calls this is far smaller.
pub fn download(request: &[u8], in_time: InTime) -> serde_json::Result<Reply> {
    answer(request, |asked: Download| (asked.session.lang, asked.bytes(in_time).map(Reply::File)))
}

fn answer<T: DeserializeOwned>(
    request: &[u8],
    work: impl FnOnce(T) -> (Lang, Result<Reply>),
) -> serde_json::Result<Reply> {
    let (lang, reply) = work(serde_json::from_slice(request)?);
    Ok(reply.unwrap_or_else(|error| Reply::Json(refusal(&error, lang))))
}

pub(crate) fn refusal(error: &Error, lang: Lang) -> Value {
    let worded = error.on_form(lang);
    match worded.setting {
        Some(setting) => json!({ "error": worded.text, "setting": setting }),
        None => json!({ "error": worded.text }),
    }
}

/// A listener that stops a run once the request has taken so long.
pub(crate) fn until(
    limit: Duration,
    in_time: InTime,
) -> impl Fn(Progress) -> ControlFlow<()> + Sync {
    move |_| if in_time(limit) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
