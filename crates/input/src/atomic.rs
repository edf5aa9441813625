//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes a file through `fill`. If anything fails, an existing file is left as it was.
///
/// A new file gets the usual permissions and a replaced one keeps its own. A link is followed,
/// and a device or a pipe is written to directly. Errors name the path.
pub fn write_atomically(
    path: impl AsRef<Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.as_ref();
    replace(path, fill).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            // The error's own text would name the temporary file.
            io::ErrorKind::PermissionDenied => error.kind().to_string(),
            _ => error.to_string(),
        };
        io::Error::new(error.kind(), format!("cannot write {}: {cause}", path.display()))
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    let existing = fs::metadata(path).ok();
    let path = match &existing {
        Some(existing) if !existing.is_file() => return write(&File::create(path)?),
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = &existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    write(draft.as_file())?;
    if existing.is_some() {
        // Otherwise a power cut could leave neither the old content nor the new.
        draft.as_file().sync_all()?;
    }
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
