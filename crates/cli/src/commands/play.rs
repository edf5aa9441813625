//! `rosenblatt play`

use anyhow::{Context, Result};
use clap::Args;
use rosenblatt_playground::Playground;
use rosenblatt_text::{Lang, say};

use crate::{Status, console};

/// Serve the playground, a page on which to try the perceptron live
#[derive(Args)]
pub struct Play {
    /// The port on 127.0.0.1; 0 takes any free one [default: 1958, if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

impl Play {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let playground = Playground::bind(self.port, lang).with_context(|| {
            let port = self.port.unwrap_or_default();
            format!("cannot listen on port {port}; choose another, or leave out --port")
        })?;
        console::print(|out| writeln!(out, "{}", playground.url()))?;
        console::note(&say!(
            lang,
            "Open this address in a browser. Ctrl-C stops the playground.",
            "请在浏览器中打开此地址。按 Ctrl-C 退出。"
        ));
        playground.serve();
        Ok(Status::Answer)
    }
}
