//! HTTP on the loopback address: who is answered, and with what.

use std::convert::Infallible;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use rosenblatt_figures::FONT;
use rosenblatt_text::{Lang, Message, message};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use crate::{InTime, Reply, limits, page};

/// The port that is tried first, so that a saved address works another day and on another machine.
pub const USUAL_PORT: u16 = 1958;
/// Several, so that a slow run holds up no newer one; few, so that work in hand is bounded.
const WORKERS: usize = 4;
/// How long a connection may take to send a request's head, and then its body.
const PATIENCE: Duration = Duration::from_secs(5);

const JSON: &str = "application/json";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src data:; \
    connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Response = hyper::Response<Full<Bytes>>;

/// A server that is listening but not yet answering.
pub struct Playground {
    listener: TcpListener,
    runtime: Runtime,
    site: Site,
}

impl Playground {
    /// Listens on a port of 127.0.0.1. With none given, that is [`USUAL_PORT`] or any free one.
    /// The page opens in Chinese if `lang` or the browser is Chinese.
    pub fn bind(port: Option<u16>, lang: Lang) -> io::Result<Self> {
        let runtime =
            Builder::new_current_thread().enable_all().max_blocking_threads(WORKERS).build()?;
        let listen = |port: u16| runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let listener = match port {
            Some(port) => listen(port)?,
            None => listen(USUAL_PORT).or_else(|_| listen(0))?,
        };
        let site = Site { port: listener.local_addr()?.port(), lang };
        Ok(Self { listener, runtime, site })
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        self.site.url()
    }

    /// Answers requests until the process ends.
    pub fn serve(&self) {
        let site = self.site;
        let reply = move |request| async move { Ok::<_, Infallible>(site.reply(request).await) };
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
        self.runtime.block_on(async {
            loop {
                // Out of file handles, most likely. Idle connections will soon give theirs back.
                let Ok((stream, _)) = self.listener.accept().await else {
                    sleep(Duration::from_millis(50)).await;
                    continue;
                };
                // Otherwise a reply's end can wait 40 ms for an acknowledgement.
                let _ = stream.set_nodelay(true);
                tokio::spawn(http.serve_connection(TokioIo::new(stream), service_fn(reply)));
            }
        })
    }
}

#[derive(Clone, Copy)]
struct Site {
    port: u16,
    lang: Lang,
}

impl Site {
    fn url(self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Whether a request is addressed to this server and comes from its own page. Another site
    /// can name this address, or point a name of its own at it, but cannot forge these headers.
    fn is_own(self, request: &Request<Incoming>) -> bool {
        let header = |name: &str| request.headers().get(name).map(|it| it.to_str().unwrap_or("?"));
        let Some(host) = header("Host") else { return false };
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        let addressed = ["127.0.0.1", "localhost"].contains(&name) && port == self.port.to_string();
        let reads = request.method() == Method::GET;
        let from_page = match header("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => reads,
        };
        // A link to an experiment may be followed from anywhere.
        let by_link = reads && header("Sec-Fetch-Dest") == Some("document");
        let same_site = matches!(header("Sec-Fetch-Site"), None | Some("same-origin" | "none"));
        addressed && from_page && (same_site || by_link)
    }

    async fn reply(self, request: Request<Incoming>) -> Response {
        if !self.is_own(&request) {
            let url = self.url();
            let why = message!("only the page at {url} is answered", "只响应 {url} 页面的请求");
            return self.refuse(StatusCode::FORBIDDEN, why);
        }
        let work = match (request.method().as_str(), request.uri().path()) {
            ("GET", "/") => {
                let style = r#"<link rel="stylesheet" href="playground.css">"#;
                let html = page::html(style, r#"<script src="playground.js"></script>"#);
                return response("text/html; charset=utf-8", html);
            }
            ("GET", "/playground.css") => return response("text/css; charset=utf-8", page::css()),
            ("GET", "/playground.js") => {
                return response("text/javascript; charset=utf-8", page::js(Some(self.lang)));
            }
            ("GET", "/font.ttf") => return response("font/ttf", FONT),
            ("POST", "/run") => crate::run,
            ("POST", "/open") => crate::open,
            ("POST", "/download") => crate::download,
            _ => {
                let why = message!("there is nothing at this address", "此地址没有内容");
                return self.refuse(StatusCode::NOT_FOUND, why);
            }
        };
        let answer = answer(request.into_body(), work).await;
        answer.unwrap_or_else(|(status, why)| self.refuse(status, why))
    }

    fn refuse(self, status: StatusCode, why: Message) -> Response {
        let mut response = response(JSON, json!({ "error": why.text(self.lang) }).to_string());
        *response.status_mut() = status;
        response
    }
}

/// Reads a request's JSON and has the engine answer it. A setting that will not do is an ordinary
/// answer, which the page shows.
async fn answer(
    mut body: Incoming,
    work: fn(&[u8], InTime) -> serde_json::Result<Reply>,
) -> Result<Response, (StatusCode, Message)> {
    if body.size_hint().exact().is_none_or(|length| length > limits::REQUEST_BYTES as u64) {
        // A client hears no refusal until it has sent all that it has.
        let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
        tokio::spawn(timeout(PATIENCE, discard));
        let most = limits::REQUEST_BYTES >> 20;
        let why = message!(
            "a request must state its length, of at most {most} MB",
            "请求必须注明长度，且不得超过 {most} MB"
        );
        return Err((StatusCode::PAYLOAD_TOO_LARGE, why));
    }
    let unreadable =
        || (StatusCode::BAD_REQUEST, message!("the request cannot be read", "无法读取请求"));
    let Ok(Ok(body)) = timeout(PATIENCE, body.collect()).await else { return Err(unreadable()) };
    // When the page gives the request up, this future is dropped, and `wanted` with it.
    let wanted = Arc::new(());
    let watch = Arc::downgrade(&wanted);
    let reply = spawn_blocking(move || {
        let start = Instant::now();
        work(&body.to_bytes(), &|limit| watch.strong_count() > 0 && start.elapsed() < limit)
    });
    match reply.await {
        Ok(Ok(Reply::Json(value))) => Ok(response(JSON, value.to_string())),
        Ok(Ok(Reply::File(bytes))) => Ok(response("application/octet-stream", bytes)),
        Ok(Err(_)) => Err(unreadable()),
        Err(_) => {
            let why = message!("the playground failed on this request", "演练场处理此请求时出错");
            Err((StatusCode::INTERNAL_SERVER_ERROR, why))
        }
    }
}

fn response(media: &'static str, body: impl Into<Bytes>) -> Response {
    hyper::Response::builder()
        .header("Content-Type", media)
        .header("Content-Security-Policy", POLICY)
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("X-Content-Type-Options", "nosniff")
        .header("Cache-Control", "no-store")
        .body(Full::new(body.into()))
        .expect("the headers are valid")
}
