//! Checks where a result is to go, before any work is done.

use std::path::Path;

use anyhow::{Result, ensure};
use rosenblatt_input::require_writable;
use same_file::Handle;

/// Refuses a file that cannot be written, or that is one of the `inputs`.
pub fn check_file(output: &Path, inputs: &[&Path]) -> Result<()> {
    require_name(output)?;
    let name = output.display();
    ensure!(!is_among(output, inputs), "-o {name} would overwrite the data; choose another name");
    Ok(require_writable(output)?)
}

/// Refuses a folder that cannot be made or written in.
pub fn check_folder(output: &Path) -> Result<()> {
    require_name(output)?;
    let (name, whole) = (output.display(), std::path::absolute(output)?);
    let nearest = whole.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&whole);
    ensure!(nearest.is_dir(), "cannot write in {name}: {} is not a folder", nearest.display());
    let tried = tempfile::tempfile_in(nearest).map_err(|error| error.kind());
    tried.map(drop).map_err(|cause| anyhow::anyhow!("cannot write in {name}: {cause}"))
}

fn require_name(output: &Path) -> Result<()> {
    ensure!(
        output != Path::new("-"),
        "-o - is not a name to save under; give one, or ./- for that very name"
    );
    Ok(())
}

/// Whether a file is an input under any of its names, or is what standard input comes from.
pub fn is_among(path: &Path, inputs: &[&Path]) -> bool {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input =
        |&path: &&Path| if path == Path::new("-") { Handle::stdin().ok() } else { open(path) };
    open(path).is_some_and(|file| inputs.iter().filter_map(input).any(|input| input == file))
}
