//! Where work runs: without the GIL, on pools that are reused, safe across `fork`, and stopped by
//! Ctrl-C.
//!
//! Rayon's global pool is never used, since its threads would be missing in a forked child.

use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rosenblatt::OnProgress;

use crate::errors::{bad_parameter, exception};

/// On fewer values than this, waking other threads costs more than they save.
const SMALL: usize = 20_000;
const BETWEEN_SIGNAL_CHECKS: Duration = Duration::from_millis(40);

/// Makes this thread a pool of one, so that it can run small jobs itself. Rayon never frees such a
/// pool, which is why only the importing thread gets one.
pub fn adopt_this_one() {
    // If this fails the thread hands its jobs over, like any other.
    let _ =
        ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().map(std::mem::forget);
}

/// scikit-learn's `n_jobs`, as a number of threads. `None` is every core.
#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Default for Threads {
    fn default() -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        Self(*CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, Into::into)))
    }
}

impl FromPyObject<'_, '_> for Threads {
    type Error = PyErr;

    fn extract(n_jobs: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Self(cores) = Self::default();
        match n_jobs.extract::<Option<isize>>() {
            Ok(None) => Ok(Self(cores)),
            Ok(Some(wanted @ 1..)) => Ok(Self(cores.min(wanted as usize))),
            Ok(Some(spare @ ..=-1)) => Ok(Self((cores + 1).saturating_add_signed(spare).max(1))),
            _ => Err(bad_parameter("n_jobs", &n_jobs, "None or a whole number other than 0")),
        }
    }
}

impl Threads {
    pub const ONE: Self = Self(1);

    /// Runs a job on about `size` values. Its argument tells it when a signal handler has raised an
    /// exception, which is then raised from here.
    pub fn run<T: Send>(
        self,
        py: Python,
        size: usize,
        job: impl FnOnce(OnProgress) -> rosenblatt::Result<T> + Send,
    ) -> PyResult<T> {
        let threads = if size < SMALL { 1 } else { self.0 };
        let signals = Signals::default();
        let result = if threads == 1 && rayon::current_thread_index().is_some() {
            py.detach(|| run_here(&signals, job))
        } else {
            let pool = Idle::lock(py).take(threads)?;
            let result = py.detach(|| run_on(&pool, &signals, job));
            Idle::lock(py).pools.push(pool);
            result
        };
        signals.raised.into_inner().map_or_else(|| result.map_err(exception), Err)
    }
}

fn run_here<T>(signals: &Signals, job: impl FnOnce(OnProgress) -> T) -> T {
    let checked = Mutex::new(Instant::now());
    job(&|_| {
        let mut checked = checked.lock().unwrap_or_else(PoisonError::into_inner);
        if checked.elapsed() >= BETWEEN_SIGNAL_CHECKS {
            signals.check();
            *checked = Instant::now();
        }
        signals.verdict()
    })
}

/// Python runs signal handlers on its main thread alone, so the caller stays free to check.
fn run_on<T: Send>(
    pool: &ThreadPool,
    signals: &Signals,
    job: impl FnOnce(OnProgress) -> T + Send,
) -> T {
    let (sender, receiver) = channel();
    let result = pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(job(&|_| signals.verdict()))));
        loop {
            match receiver.recv_timeout(BETWEEN_SIGNAL_CHECKS) {
                Err(RecvTimeoutError::Timeout) => signals.check(),
                ended => return ended,
            }
        }
    });
    result.expect("the scope passes a panic on")
}

#[derive(Default)]
struct Signals {
    raised: OnceLock<PyErr>,
}

impl Signals {
    fn check(&self) {
        // A daemon thread cannot attach while the interpreter shuts down.
        if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
            self.raised.get_or_init(|| error);
        }
    }

    fn verdict(&self) -> ControlFlow<()> {
        self.raised.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }
}

/// Pools between jobs. A job has its pool to itself, so callers never queue behind one another.
struct Idle {
    process: u32,
    pools: Vec<ThreadPool>,
}

impl Idle {
    /// Asks for the GIL, which `fork` also holds, so that no child inherits a locked mutex.
    fn lock(_: Python) -> MutexGuard<'static, Self> {
        static IDLE: Mutex<Idle> = Mutex::new(Idle { process: 0, pools: Vec::new() });
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.process != std::process::id() {
            idle.process = std::process::id();
            // The parent's pools have no threads here, so even shutting them down is unsafe.
            std::mem::forget(std::mem::take(&mut idle.pools));
        }
        idle
    }

    fn take(&mut self, threads: usize) -> PyResult<ThreadPool> {
        if let Some(at) = self.pools.iter().rposition(|pool| pool.current_num_threads() == threads)
        {
            return Ok(self.pools.remove(at));
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        builder.thread_name(|index| format!("rosenblatt-{index}")).build().map_err(|error| {
            PyRuntimeError::new_err(format!("cannot start {threads} threads: {error}"))
        })
    }
}
