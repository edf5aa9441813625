//! Shows that a long job is alive, and lets Ctrl-C stop it.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use rosenblatt::Progress;
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};

/// A job that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Whether a job is under way that has something to show if it is stopped.
static LISTENING: AtomicBool = AtomicBool::new(false);
/// It is drawn only on a terminal.
static LINE: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("{msg}").expect("a valid template");
    ProgressBar::no_length().with_style(style)
});

/// From now on Ctrl-C asks a job that is listening to stop. Otherwise, or the second time, it ends
/// the process at once.
pub fn handle_interrupts() {
    // Without the handler Ctrl-C still ends the process, only less tidily.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Relaxed) || !LISTENING.load(Relaxed) {
            LINE.finish_and_clear();
            rosenblatt_input::exit_without_drafts(crate::Status::Interrupted as i32);
        }
    });
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

pub fn unless_interrupted() -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// A line on the terminal, gone when this is dropped.
pub struct Monitor {
    lang: Lang,
    /// False when other output is under way on the same screen.
    pub visible: bool,
    runs: usize,
    finished: AtomicUsize,
}

impl Monitor {
    /// For a job that has nothing to show unless it finishes.
    pub fn new(lang: Lang) -> Self {
        LINE.set_message("");
        LINE.reset();
        Self { lang, visible: true, runs: 0, finished: AtomicUsize::new(0) }
    }

    /// For so many runs, which after Ctrl-C give the state that they have reached.
    pub fn of_runs(runs: usize, lang: Lang) -> Self {
        LISTENING.store(true, Relaxed);
        let mut monitor = Self::new(lang);
        monitor.runs = runs;
        monitor
    }

    pub fn finish_run(&self) {
        self.finished.fetch_add(1, Relaxed);
    }

    pub fn runs_left(&self) -> usize {
        self.runs - self.finished.load(Relaxed)
    }

    pub fn hear(&self, progress: Progress) -> ControlFlow<()> {
        if self.visible && !LINE.is_hidden() && LINE.elapsed() > PATIENCE {
            let (doing, seconds) = (self.describe(progress), LINE.elapsed().as_secs());
            LINE.set_message(say!(
                self.lang,
                "{doing} ({seconds} s; Ctrl-C stops)",
                "{doing}（{seconds} 秒；按 Ctrl-C 停止）"
            ));
        }
        unless_interrupted()
    }

    fn describe(&self, progress: Progress) -> String {
        let lang = self.lang;
        match progress {
            _ if self.runs > 1 => {
                let (finished, runs) = (self.finished.load(Relaxed), self.runs);
                say!(lang, "{finished} of {runs} runs done", "已完成 {finished}/{runs} 次训练")
            }
            Progress::Solver => {
                say!(lang, "the solver is looking for a proof", "求解器正在寻找证明")
            }
            Progress::Rule { counts, .. } => {
                let (pass, updates) = (count(counts.passes), count(counts.updates));
                say!(lang, "pass {pass}, {updates} updates", "第 {pass} 轮，已修正 {updates} 次")
            }
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        LISTENING.store(false, Relaxed);
        LINE.finish_and_clear();
    }
}
