//! HTTP on the loopback address: who is answered, and with what.

use std::io::{self, Read};
use std::net::{Ipv4Addr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};

use rosenblatt_figures::FONT;
use rosenblatt_text::Lang;
use serde::de::DeserializeOwned;
use serde_json::json;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::experiment::{Download, Session};
use crate::table::Upload;
use crate::{Refusal, Result, limits, page};

/// The port that is tried first, so that a saved address works another day and on another machine.
pub const USUAL_PORT: u16 = 1958;
/// Several, so that a slow run holds up no newer one; few, so that work in hand is bounded.
const WORKERS: usize = 4;

const JSON: &str = "application/json";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// A server that is listening but not yet answering.
pub struct Playground {
    server: Server,
    port: u16,
    lang: Lang,
}

struct Reply {
    status: u16,
    media: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn of(media: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media, body: body.into() }
    }

    fn error(status: u16, message: impl Into<String>) -> Self {
        Self { status, ..Self::of(JSON, json!({ "error": message.into() }).to_string()) }
    }
}

impl Playground {
    /// Listens on a port of 127.0.0.1. With none given, that is [`USUAL_PORT`] or any free one.
    /// The page opens in Chinese if `lang` or the browser is Chinese.
    pub fn bind(port: Option<u16>, lang: Lang) -> io::Result<Self> {
        let listen = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => listen(port)?,
            None => listen(USUAL_PORT).or_else(|_| listen(0))?,
        };
        // Connections inherit this. Otherwise a reply's end can wait 40 ms for an acknowledgement.
        socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
        let port = listener.local_addr()?.port();
        Ok(Self {
            server: Server::from_listener(listener, None).map_err(io::Error::other)?,
            port,
            lang,
        })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Answers requests until the process ends.
    pub fn serve(&self) {
        std::thread::scope(|scope| {
            for _ in 0..WORKERS {
                scope.spawn(|| self.server.incoming_requests().for_each(|it| self.respond(it)));
            }
        });
    }

    fn respond(&self, mut request: Request) {
        let reply = catch_unwind(AssertUnwindSafe(|| self.reply(&mut request)));
        let Reply { status, media, body } =
            reply.unwrap_or_else(|_| Reply::error(500, "the playground failed on this request"));
        let headers = [
            ("Content-Type", media),
            ("Content-Security-Policy", POLICY),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
            ("Cache-Control", "no-store"),
        ];
        let headers = headers.into_iter().flat_map(|(name, value)| Header::from_bytes(name, value));
        let response = Response::from_data(body).with_status_code(status);
        // A page that has been closed needs no answer.
        let _ = request.respond(headers.fold(response, Response::with_header));
    }

    /// Whether a request is addressed to this server and comes from its own page. Another site
    /// can name this address, or point a name of its own at it, but cannot forge these headers.
    fn is_own(&self, request: &Request) -> bool {
        let Some(host) = header(request, "Host") else { return false };
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        let addressed = ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string();
        let reads = request.method() == &Method::Get;
        let from_page = match header(request, "Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => reads,
        };
        // A link to an experiment may be followed from anywhere.
        let by_link = reads && header(request, "Sec-Fetch-Dest") == Some("document");
        let same_site =
            matches!(header(request, "Sec-Fetch-Site"), None | Some("same-origin" | "none"));
        addressed && from_page && (same_site || by_link)
    }

    fn reply(&self, request: &mut Request) -> Reply {
        if !self.is_own(request) {
            return Reply::error(403, format!("only the page at {} is answered", self.url()));
        }
        let json = |value: serde_json::Value| Reply::of(JSON, value.to_string());
        match (request.method(), request.url().split('?').next().unwrap_or_default()) {
            (Method::Get, "/") => Reply::of("text/html; charset=utf-8", page::html()),
            (Method::Get, "/playground.css") => Reply::of("text/css; charset=utf-8", page::css()),
            (Method::Get, "/playground.js") => {
                Reply::of("text/javascript; charset=utf-8", page::js(self.lang))
            }
            (Method::Get, "/font.ttf") => Reply::of("font/ttf", FONT),
            (Method::Post, "/run") => answer(request, |session: Session| session.show().map(json)),
            (Method::Post, "/open") => answer(request, |upload: Upload| upload.read().map(json)),
            (Method::Post, "/download") => answer(request, |download: Download| {
                Ok(Reply::of("application/octet-stream", download.bytes()?))
            }),
            _ => Reply::error(404, "there is nothing at this address"),
        }
    }
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
}

/// Reads a request's JSON and does what it asks.
fn answer<T: DeserializeOwned>(
    request: &mut Request,
    work: impl FnOnce(T) -> Result<Reply>,
) -> Reply {
    let Some(length) = request.body_length().filter(|&length| length <= limits::REQUEST_BYTES)
    else {
        let most = limits::REQUEST_BYTES >> 20;
        return Reply::error(413, format!("a request must state its length, of at most {most} MB"));
    };
    let mut body = Vec::new();
    let read = request.as_reader().take(length as u64).read_to_end(&mut body);
    match read.and_then(|_| Ok(serde_json::from_slice(&body)?)) {
        // A setting that will not do is an ordinary answer, which the page shows.
        Ok(asked) => work(asked).unwrap_or_else(|Refusal(why)| Reply::error(200, why)),
        Err(error) => Reply::error(400, format!("the request cannot be read: {error}")),
    }
}
