//! Writes a report into a folder that may hold other things.
//!
//! A list in the folder names the files that the last report wrote, with their checksums. Only a
//! file that is listed and unchanged is ever replaced or removed.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};
use rosenblatt_input::write_atomically;
use rosenblatt_report::File;

use crate::output::is_among;

const LIST: &str = ".rosenblatt-files";

fn entry(path: &str, content: &[u8]) -> String {
    format!("{:08x} {path}", crc32fast::hash(content))
}

/// Unless `force` is set, writes nothing if a file of the user's is in the way. The report's
/// `inputs` are never touched.
pub fn write(folder: &Path, files: &[File], inputs: &[&Path], force: bool) -> Result<()> {
    let earlier = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let listed: HashSet<&str> = earlier.lines().collect();
    let is_ours = |path: &str, content: &[u8]| listed.contains(entry(path, content).as_str());

    let mut changed = Vec::new();
    for file in files {
        let path = folder.join(&file.path);
        match fs::read(&path) {
            Ok(content) if content == file.content => {}
            Ok(_) if is_among(&path, inputs) => bail!(
                "the report would overwrite its input {}; choose another folder with -o",
                path.display()
            ),
            Ok(content) if is_ours(&file.path, &content) => changed.push(file),
            _ if force || !path.exists() => changed.push(file),
            _ => bail!(
                "{} is in the way: it was edited, or no report wrote it. Move it, choose another \
                 folder with -o, or replace it with --force",
                path.display()
            ),
        }
    }
    for parent in
        files.iter().filter_map(|file| Path::new(&file.path).parent()).collect::<HashSet<_>>()
    {
        fs::create_dir_all(folder.join(parent))
            .with_context(|| format!("cannot make the folder {}", folder.join(parent).display()))?;
    }

    // Should writing stop halfway, both the old files and the new are known as ours.
    let list: String = files.iter().map(|file| entry(&file.path, &file.content) + "\n").collect();
    let save = |path: &str, content: &[u8]| {
        write_atomically(folder.join(path), |out| out.write_all(content))
    };
    save(LIST, format!("{list}{earlier}").as_bytes())?;
    changed.iter().try_for_each(|file| save(&file.path, &file.content))?;

    let current: HashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
    for (_, stale) in listed.iter().filter_map(|line| line.split_once(' ')) {
        let inside = Path::new(stale).components().all(|part| matches!(part, Component::Normal(_)));
        let path = folder.join(stale);
        let unwanted = inside && !current.contains(stale) && !is_among(&path, inputs);
        if unwanted && fs::read(&path).is_ok_and(|it| is_ours(stale, &it)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    Ok(save(LIST, list.as_bytes())?)
}
