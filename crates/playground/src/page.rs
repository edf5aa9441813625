//! The page's own files, all of them part of the program.

use rosenblatt_figures::{FONT_FAMILY, REPLAY_CSS, REPLAY_JS, class_mark, font_face};
use rosenblatt_text::Lang;
use serde_json::json;

use crate::{form, limits};

/// Lets the static page load its own parts, and nothing else.
const STATIC_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; \
    worker-src blob:; style-src 'unsafe-inline'; font-src data:; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'";

/// The page for a static host, with its style and script inside. It finds the engine in files
/// beside it, or in elements that are appended to it; `scripts/site` makes both.
pub fn static_page() -> String {
    let policy =
        format!(r#"<meta http-equiv="Content-Security-Policy" content="{STATIC_POLICY}">"#);
    html(&format!("{policy}\n<style>{}</style>", css()), &format!("<script>{}</script>", js(None)))
}

pub fn html(head: &str, script: &str) -> String {
    include_str!("../web/index.html").replace("<!-- style -->", head) + script + "\n"
}

pub fn css() -> String {
    // The whole font is loaded only for a page that has more Chinese than its language button.
    let (font, own) = (font_face("中文"), include_str!("../web/playground.css"));
    format!("{font}\nbody {{ font-family: {FONT_FAMILY}; }}\n{REPLAY_CSS}{own}")
}

/// `server` is the language of the command, if that serves the page.
pub fn js(server: Option<Lang>) -> String {
    let mut product = form::controls();
    product["server"] = json!(server.map(|lang| json!({ "lang": lang })));
    product["marks"] = (0..limits::CLASSES).map(|class| json!(class_mark(class, 4.5))).collect();
    product["limits"] = json!({
        "fileBytes": limits::FILE_BYTES,
        "run": limits::TIME.as_secs(),
        "download": limits::REPORT_TIME.as_secs(),
    });
    // With no "<" in it, no wording can end the script.
    let product = product.to_string().replace('<', "\\u003c");
    let own = concat!(
        include_str!("../web/common.js"),
        include_str!("../web/samples.js"),
        include_str!("../web/address.js"),
        include_str!("../web/workers.js"),
        include_str!("../web/engine.js"),
        include_str!("../web/form.js"),
        include_str!("../web/bare.js"),
        include_str!("../web/editor.js"),
        include_str!("../web/result.js"),
        include_str!("../web/runner.js"),
        include_str!("../web/reading.js"),
        include_str!("../web/start.js"),
    );
    format!("{REPLAY_JS}(() => {{\n\"use strict\";\nconst PRODUCT = {product};\n{own}}})();\n")
}
