//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rosenblatt_text::{Message, message};
use tempfile::NamedTempFile;

/// The hidden files that are being filled, each to be renamed when it is whole.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process at once, leaving no half-written file.
pub fn exit_without_drafts(status: i32) -> ! {
    // The lock is held to the end, so that no thread begins another draft.
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::process::exit(status)
}

/// Writes a file through `fill`. If anything fails, an existing file is left as it was.
///
/// A new file gets the usual permissions and a replaced one keeps its own. A link is followed,
/// and a device or a pipe is written to directly. Errors name the path.
pub fn write_atomically(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.as_ref();
    let write = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    let written = match is_device(path) {
        true => File::create(path).and_then(|device| write(&device)),
        false => with_draft(path, |draft, target| {
            write(draft.as_file())?;
            if target.exists() {
                // Otherwise a power cut could leave neither the old content nor the new.
                draft.as_file().sync_all()?;
            }
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        }),
    };
    written.map_err(|error| naming(path, &error))
}

/// Gives the error that [`write_atomically`] would give on beginning, and changes nothing.
pub fn require_writable(path: &Path) -> io::Result<()> {
    let tried = if is_device(path) { Ok(()) } else { with_draft(path, |_, _| Ok(())) };
    tried.map_err(|error| naming(path, &error))
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

fn naming(path: &Path, error: &io::Error) -> io::Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => message!("its folder does not exist", "所在的文件夹不存在"),
        io::ErrorKind::PermissionDenied => (&io::Error::from(error.kind())).into(),
        _ => Message::from(error),
    };
    message!("cannot write {}: {}", "无法写入 {}：{}", path.display(), cause)
        .into_io_error(error.kind())
}

/// Hands `finish` an empty draft, and the file beside it that it is to replace.
fn with_draft(
    path: &Path,
    finish: impl FnOnce(NamedTempFile, &Path) -> io::Result<()>,
) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        Some(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Some(_) => fs::canonicalize(path)?,
        None if path.to_string_lossy().ends_with(std::path::is_separator) => {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        None => std::path::absolute(path)?,
    };
    let (folder, mut listed) = (target.parent().unwrap_or(&target), drafts());
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let name = draft.path().to_owned();
    listed.push(name.clone());
    drop(listed);

    let permitted = existing.map_or(Ok(()), |it| draft.as_file().set_permissions(it.permissions()));
    let finished = permitted.and_then(|()| finish(draft, &target));
    drafts().retain(|other| *other != name);
    finished
}
