//! The `rosenblatt` command, for the script that pip installs.

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// As much as a program's first thread has.
const STACK_BYTES: usize = 8 << 20;
/// What a Rust program exits with after a panic.
const PANICKED: u8 = 101;

/// Runs the command and returns its exit status. It takes over the process, Ctrl-C included.
#[pyfunction]
pub fn command(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
    let run = || {
        let status = rosenblatt_cli::run(["rosenblatt".into()].into_iter().chain(arguments));
        // Python's exit does not flush Rust's buffer.
        let _ = std::io::stdout().flush();
        status
    };
    // The importing thread is a pool of one, and the command is to have every core.
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?;
    Ok(py.detach(|| thread.join().unwrap_or(PANICKED)))
}
