//! `rosenblatt play`

use clap::Args;
use rosenblatt_playground::Playground;
use rosenblatt_runner::Result;
use rosenblatt_text::{Lang, message, say};

use crate::language::tr;
use crate::{Status, console};

#[derive(Args)]
#[command(about = tr(
    "Serve the playground, a page on which to try the perceptron live",
    "启动演练场：在网页上即时试验感知器",
))]
pub struct Play {
    #[arg(long, value_name = "N")]
    #[arg(help = tr(
        "The port on 127.0.0.1; 0 takes any free one [default: 1958, if it is free]",
        "127.0.0.1 上的端口；0 表示任一空闲端口 [默认：1958，若未被占用]",
    ))]
    port: Option<u16>,
}

impl Play {
    pub fn run(self, lang: Lang) -> Result<Status> {
        let playground = Playground::bind(self.port, lang).map_err(|error| {
            let port = self.port.unwrap_or_default();
            message!(
                "cannot listen on port {port}; choose another, or leave out --port: {}",
                "无法使用端口 {port}：{}；请换一个端口，或去掉 --port",
                error
            )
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
