//! Checks where a result is to go, before any work is done.

use std::io;
use std::path::Path;

use rosenblatt_input::require_writable;
use rosenblatt_runner::Result;
use rosenblatt_text::{message, refuse};
use same_file::Handle;

/// Refuses a file that cannot be written, or that is one of the `inputs`.
pub fn check_file(output: &Path, inputs: &[&Path]) -> Result<()> {
    require_name(output)?;
    let name = output.display();
    if is_among(output, inputs) {
        refuse!(
            "-o {name} would overwrite the data; choose another name",
            "-o {name} 会覆盖数据文件；请换一个文件名"
        );
    }
    Ok(require_writable(output)?)
}

/// Refuses a folder that cannot be made or written in.
pub fn check_folder(output: &Path) -> Result<()> {
    require_name(output)?;
    let (name, whole) = (output.display(), std::path::absolute(output)?);
    let nearest = whole.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&whole);
    if !nearest.is_dir() {
        refuse!(
            "cannot write in {name}: {} is not a folder",
            "无法写入 {name}：{} 不是文件夹",
            nearest.display()
        );
    }
    let tried = tempfile::tempfile_in(nearest).map_err(|error| io::Error::from(error.kind()));
    tried.map(drop).map_err(|cause| {
        message!("cannot write in {name}: {}", "无法写入 {name}：{}", cause).into()
    })
}

fn require_name(output: &Path) -> Result<()> {
    if output == Path::new("-") {
        refuse!(
            "-o - is not a name to save under; give one, or ./- for that very name",
            "-o - 不是可用来保存的名字；请给出文件名，确实要用这个名字时请写 ./-"
        );
    }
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
