//! ARFF, LIBSVM, xlsx and gzip.

use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use rosenblatt_input::Note;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, read, shown};

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A workbook of named sheets, each a list of cells such as `B2=1.5` or `C2='text`.
fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let link = |id, kind, to: &str| {
        format!("<Relationship Id='r{id}' Type='{KIND}/{kind}' Target='{to}'/>")
    };
    let cell = |cell: &str| match cell.split_once('=').unwrap() {
        (at, text) if text.starts_with('\'') => {
            format!("<c r='{at}' t='inlineStr'><is><t>{}</t></is></c>", &text[1..])
        }
        (at, number) => format!("<c r='{at}'><v>{number}</v></c>"),
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (name, cells)) in sheets.iter().enumerate() {
        list += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &link(id, "worksheet", &format!("worksheets/s{id}.xml"));
        let cells: String = cells.split_whitespace().map(cell).collect();
        let xml = format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>");
        add(&format!("xl/worksheets/s{id}.xml"), xml);
    }
    let root = link(0, "officeDocument", "xl/workbook.xml");
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    add(
        "xl/workbook.xml",
        format!("<workbook xmlns:r='{KIND}'><sheets>{list}</sheets></workbook>"),
    );
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_reads_like_its_csv() {
    let table = "B1='Title B3='p C3='q D3='class B4=5.0999999999999996 C4=1.234 D4='a,b \
                 B6=0.30000000000000004 C6='2,5 D6='c";
    let file = xlsx(&[("Cover", "A1='Notes"), ("Data", table), ("More", "A1=1 B1=0 A2=2 B2=1")]);
    let data = read(&file, "");
    assert_eq!(shown(&data), "5.1 1.234 a,b; 0.3 2.5 c");
    assert_eq!(data.features(), ["p", "q"]);
    let others = vec!["Cover".into(), "More".into()];
    assert_eq!(data.notes[0], Note::SheetChosen { sheet: "Data".into(), others });
    for sheet in ["'sheet':'more'", "'sheet':'3'"] {
        assert_eq!(shown(&read(&file, sheet)), "1 0; 2 1");
    }
    assert_refused(&file, "'sheet':'Other'", &["\"Cover\", \"Data\""]);
    assert_refused(&file[..file.len() / 2], "", &["xlsx"]);
    assert_refused(xlsx(&[("S", "A1=1 B1=0 A2=2 B2=1 A5=3")]), "", &["line 5", "column 2"]);
    assert_refused(xlsx(&[("S", "A1=1 XFD1048576=2")]), "", &["limit"]);
}

const ARFF: &str = "% about\n@RELATION t\n\n@attribute 'wind speed' REAL\n@attribute gear{1, 2}\n\
                    @ATTRIBUTE\tplay\t{'no way', 'it\\'s on'}\n@DATA\n\
                    1.5,2,'no way'\n% between\n2, 1, 'it\\'s on'\n%\n";

#[test]
fn arff_follows_its_declarations() {
    let data = read(ARFF, "");
    assert_eq!(data.features(), ["wind speed", "gear=2", "gear=1"]);
    assert_eq!(shown(&data), "1.5 1 0 no way; 2 0 1 it's on");
    assert_refused(format!("{ARFF}3,3,'no way'"), "", &["line 12", "\"3\"", "declared"]);
    assert_refused(format!("{ARFF}?,1,'no way'"), "", &["line 12", "--missing drop"]);
    assert_refused(format!("{ARFF}{{0 1, 1 2}}"), "", &["line 12", "sparse"]);
    assert_refused(ARFF.replace("REAL", "relational"), "", &["line 4", "numeric"]);
    assert_refused(ARFF.replace("@DATA", ""), "", &["line 8", "@data"]);
}

#[test]
fn libsvm_stays_sparse() {
    let data = read("# about\n-1 1:0.5 3:2 \n+1\n1.0 qid:7 3:1 2:-1e1 1:0 # remark\n", "");
    assert_eq!(shown(&data), "0.5 0 2 -1; 0 0 0 1; 0 -10 1 1");
    assert_eq!((data.samples.matrix().is_sparse(), data.samples.matrix().stored()), (true, 4));
    assert_eq!(read("a 0:1 1:2\nb 1:3", "").features(), ["x0", "x1"]);
    assert_eq!(shown(&read("a 1:1 2:2 3:3\nb 3:4", "'ignore':['2']")), "1 3 a; 0 4 b");
    let wide = read("1 1:1\n-1 1000000:1", "");
    assert_eq!((wide.samples.features(), wide.samples.matrix().stored()), (1_000_000, 2));
}

#[test]
fn faulty_libsvm_names_the_line() {
    for (line, cause) in [
        ("1 2:x", "\"2:x\""),
        ("1 2:nan", "finite"),
        ("1 2:1 2:3", "twice"),
        ("1 99999999999:1", "limit"),
        ("1,2 2:1", "list of labels"),
        ("2:1", "empty"),
    ] {
        assert_refused(format!("1 1:1\n-1 2:1\n{line}"), "", &["line 3", cause]);
    }
    assert_refused("1 1:0,5\n-1 1:0,25", "", &["line 1", "\"1:0,5\""]);
    assert_refused("0.5 1:1\n0.25 1:2\n1.5 1:3", "", &["continuous"]);
}

#[test]
fn gzip_holds_any_text_format() {
    for text in [ARFF, "1 1:1\n-1 2:1\n", "1;2;a\n3;4;b\n"] {
        assert_eq!(shown(&read(gzip(text), "")), shown(&read(text, "")));
    }
    assert_eq!(shown(&read([gzip("1,a\n"), gzip("2,b\n")].concat(), "")), "1 a; 2 b");
    let packed = gzip(ARFF);
    assert_refused(&packed[..packed.len() - 9], "", &["gzip", "cut short"]);
}
