//! The operating system's errors as messages.

use std::io::{self, ErrorKind};

use crate::{Lang, Message, Part};

/// A message on its way through code that deals in [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.text(Lang::En))]
struct Carried(Message);

impl Message {
    /// An [`io::Error`] from which the message can be had again.
    pub fn into_io_error(self, kind: ErrorKind) -> io::Error {
        io::Error::new(kind, Carried(self))
    }
}

impl From<&io::Error> for Message {
    fn from(error: &io::Error) -> Self {
        if let Some(Carried(message)) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
            return message.clone();
        }
        let cause = in_chinese(error.kind());
        let chinese = match error.raw_os_error() {
            Some(code) => format!("{cause}（系统错误 {code}）"),
            None => cause.into(),
        };
        [&*error.to_string(), &chinese].into()
    }
}

impl Part for io::Error {
    fn to_message(&self) -> Message {
        self.into()
    }
}

fn in_chinese(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::NotFound => "文件或文件夹不存在",
        ErrorKind::PermissionDenied => "没有权限",
        ErrorKind::AlreadyExists => "文件已存在",
        ErrorKind::IsADirectory => "这是一个文件夹",
        ErrorKind::NotADirectory => "路径中有一段不是文件夹",
        ErrorKind::DirectoryNotEmpty => "文件夹不是空的",
        ErrorKind::InvalidFilename => "文件名无效或过长",
        ErrorKind::ReadOnlyFilesystem => "磁盘是只读的",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "磁盘空间不足",
        ErrorKind::FileTooLarge => "文件过大",
        ErrorKind::ResourceBusy | ErrorKind::ExecutableFileBusy => "文件正被其他程序占用",
        ErrorKind::OutOfMemory => "内存不足",
        ErrorKind::AddrInUse => "端口已被占用",
        ErrorKind::AddrNotAvailable => "地址不可用",
        ErrorKind::BrokenPipe => "管道已关闭",
        ErrorKind::TimedOut => "操作超时",
        ErrorKind::Interrupted => "操作被中断",
        ErrorKind::UnexpectedEof => "内容不完整",
        ErrorKind::InvalidData => "内容无效",
        ErrorKind::InvalidInput => "参数无效",
        ErrorKind::Unsupported => "系统不支持此操作",
        _ => "读写失败",
    }
}
