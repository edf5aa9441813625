//! JSON with one outer key to a line, which reads well and can be streamed.

use std::io::{self, Write};

use serde::Serialize;

/// Writes an object, one key to a line.
pub fn write(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    out.write_all(b"{")?;
    write_rest(out, object)
}

/// Ends an object whose first keys have been streamed, with the keys of `object`.
pub fn write_rest(out: &mut dyn Write, object: &impl Serialize) -> io::Result<()> {
    object.serialize(&mut serde_json::Serializer::with_formatter(&mut *out, KeyALine(0)))?;
    out.write_all(b"\n}")
}

/// Holds the depth of the object being written. It leaves out the outermost braces.
struct KeyALine(usize);

impl serde_json::ser::Formatter for KeyALine {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.0 += 1;
        out.write_all(if self.0 > 1 { b"{" } else { b"" })
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.0 -= 1;
        out.write_all(if self.0 > 0 { b"}" } else { b"" })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        write!(out, "{}{}", if first { "" } else { "," }, if self.0 > 1 { "" } else { "\n  " })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(if self.0 > 1 { b":" } else { b": " })
    }
}
