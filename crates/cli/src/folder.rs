//! Writes a report into a folder that may hold other things.
//!
//! A list in the folder names the files that the last report wrote, with their checksums. Only a
//! file that is listed and unchanged is ever replaced or removed.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path};

use rosenblatt_input::write_atomically;
use rosenblatt_report::File;
use rosenblatt_runner::Result;
use rosenblatt_text::{message, refuse};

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
            Ok(_) if is_among(&path, inputs) => refuse!(
                "the report would overwrite its input {}; choose another folder with -o",
                "报告会覆盖它的输入文件 {}；请用 -o 另选文件夹",
                path.display()
            ),
            Ok(content) if is_ours(&file.path, &content) => changed.push(file),
            _ if force || !path.exists() => changed.push(file),
            _ => refuse!(
                "{} is in the way: it was edited, or no report wrote it. Move it, choose another \
                 folder with -o, or replace it with --force",
                "{} 已存在，而且被修改过或不是报告生成的。请移走它，用 -o 另选文件夹，或用 \
                 --force 覆盖",
                path.display()
            ),
        }
    }
    for parent in
        files.iter().filter_map(|file| Path::new(&file.path).parent()).collect::<HashSet<_>>()
    {
        let path = folder.join(parent);
        if let Err(error) = fs::create_dir_all(&path) {
            refuse!(
                "cannot make the folder {}: {}",
                "无法创建文件夹 {}：{}",
                path.display(),
                error
            );
        }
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
            fs::remove_file(&path).map_err(|error| {
                message!("cannot remove {}: {}", "无法删除 {}：{}", path.display(), error)
            })?;
        }
    }
    Ok(save(LIST, list.as_bytes())?)
}
