//! The most that one request may ask for.

use std::time::Duration;

use rosenblatt_runner::{Error, Result};
use rosenblatt_text::number::count;
use rosenblatt_text::{Message, message, refuse};

/// Bytes in a file that is opened.
pub const FILE_BYTES: usize = 1 << 20;
/// Bytes in a request, which may hold a file in base 64, or two tables and one of them as a file.
pub const REQUEST_BYTES: usize = 4 << 20;
/// Samples.
pub const ROWS: usize = 5_000;
/// Features, and terms once a degree has multiplied them out.
pub const FEATURES: usize = 100;
/// Samples times features, so that the experiment fits in an address.
pub const VALUES: usize = 50_000;
/// Classes.
pub const CLASSES: usize = 10;
/// How long a run goes on before the page is shown how far it has come.
pub const GLANCE: Duration = Duration::from_millis(60);
/// The same in updates. `fruit` needs fewer, and a run that needs more often needs millions.
pub const GLANCE_UPDATES: u64 = 100_000;
/// How long training and proving may take.
pub const TIME: Duration = Duration::from_secs(5);
/// How long the runs of a report may take.
pub const REPORT_TIME: Duration = Duration::from_secs(120);

/// Refuses more of something than the playground takes.
pub(crate) fn within(amount: usize, limit: usize, what: Message) -> Result<()> {
    if amount > limit {
        let (amount, limit) = (count(amount as u64), count(limit as u64));
        refuse!(
            "there are {amount} {}, and the playground takes {limit}; `rosenblatt train` and `rosenblatt plot` take more",
            "共有 {amount} 个{}，而演练场最多接受 {limit} 个；更大的规模请用 `rosenblatt train` 和 `rosenblatt plot`",
            what
        );
    }
    Ok(())
}

pub(crate) fn too_slow() -> Error {
    let seconds = TIME.as_secs();
    message!(
        "this run takes more than {seconds} seconds; set a lower limit, or use `rosenblatt train`",
        "这次训练超过 {seconds} 秒；请调低上限，或改用 `rosenblatt train`"
    )
    .into()
}
