//! Shows that a long job is alive, and lets Ctrl-C stop it.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::time::{Duration, Instant};

use console::Term;
use rosenblatt::Progress;
use rosenblatt_text::number::count;
use rosenblatt_text::{Lang, say};

/// A job that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(100);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
/// Whether a job is under way that can stop by itself.
static LISTENING: AtomicBool = AtomicBool::new(false);

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

pub fn unless_interrupted() -> ControlFlow<()> {
    if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// A line on the terminal, gone when this is dropped.
pub struct Monitor {
    lang: Lang,
    began: Instant,
    visible: bool,
    runs: usize,
    finished: AtomicUsize,
    /// How long after the beginning the line is next due.
    next_line: Mutex<Duration>,
}

impl Monitor {
    /// For a job of so many runs. While it lasts Ctrl-C asks it to stop, and a second insists.
    pub fn new(runs: usize, lang: Lang) -> Self {
        static HANDLER: Once = Once::new();
        LISTENING.store(true, Relaxed);
        HANDLER.call_once(|| {
            // Without the handler Ctrl-C still ends the process, only with nothing printed.
            let _ = ctrlc::set_handler(|| {
                if INTERRUPTED.swap(true, Relaxed) || !LISTENING.load(Relaxed) {
                    std::process::exit(crate::Status::Interrupted as i32);
                }
            });
        });
        let (finished, next_line) = (AtomicUsize::new(0), Mutex::new(PATIENCE));
        Self {
            lang,
            began: Instant::now(),
            visible: std::io::stderr().is_terminal(),
            runs,
            finished,
            next_line,
        }
    }

    /// For when other output is under way on the same screen.
    pub fn hide(&mut self) {
        self.visible = false;
    }

    pub fn finish_run(&self) {
        self.finished.fetch_add(1, Relaxed);
    }

    pub fn hear(&self, progress: Progress) -> ControlFlow<()> {
        if self.visible
            && let Ok(mut next) = self.next_line.try_lock()
            && self.began.elapsed() > *next
        {
            *next = self.began.elapsed() + TICK;
            let (doing, seconds) = (self.describe(progress), self.began.elapsed().as_secs());
            show(&say!(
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
        if self.next_line.get_mut().is_ok_and(|next| *next > PATIENCE) {
            show("");
        }
    }
}

/// Replaces the line. It stops short of the edge, or an echoed ^C would wrap and strand it.
fn show(text: &str) {
    let terminal = Term::stderr();
    let room = usize::from(terminal.size().1).saturating_sub(4);
    let _ = terminal
        .clear_line()
        .and_then(|()| terminal.write_str(&console::truncate_str(text, room, "…")));
}
