//! xlsx, xls and ods.

use std::io::{Cursor, Write};

use rosenblatt_input::Note;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{assert_refused, read, shown};

/// A workbook of named sheets, each a list of cells such as `B2=1.5`, `C2='text` or `D2==B2`,
/// and of merged ranges such as `A2:A4`.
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
        (at, formula) if formula.starts_with('=') => {
            format!("<c r='{at}'><f>{}</f><v/></c>", &formula[1..])
        }
        (at, error) if error.starts_with('#') => format!("<c r='{at}' t='e'><v>{error}</v></c>"),
        (at, number) => format!("<c r='{at}'><v>{number}</v></c>"),
    };
    let (mut list, mut links) = (String::new(), String::new());
    for (id, (name, cells)) in sheets.iter().enumerate() {
        list += &format!("<sheet name='{name}' sheetId='{id}' r:id='r{id}'/>");
        links += &link(id, "worksheet", &format!("worksheets/s{id}.xml"));
        let (cells, ranges): (Vec<_>, Vec<_>) =
            cells.split_whitespace().partition(|it| it.contains('='));
        let cells: String = cells.into_iter().map(cell).collect();
        let merges: String = ranges.iter().map(|it| format!("<mergeCell ref='{it}'/>")).collect();
        let data = format!("<sheetData><row>{cells}</row></sheetData>");
        let xml = format!("<worksheet>{data}<mergeCells>{merges}</mergeCells></worksheet>");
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

#[test]
fn a_formula_needs_its_value_and_an_error_is_missing() {
    let unsaved = xlsx(&[("S", "A1='p B1='q C1='class A2=1 B2==A2 C2='a A3=2 B3==A3 C3='b")]);
    assert_refused(&unsaved, "", &["line 2", "column 2", "formula"]);
    assert_eq!(shown(&read(&unsaved, "'ignore':['q']")), "1 a; 2 b");
    let failed = xlsx(&[("S", "A1=1 B1='a A2=2 B2=#VALUE! A3=3 B3='b")]);
    assert_refused(&failed, "", &["line 2", "#VALUE!", "--missing drop"]);
    assert_eq!(shown(&read(&failed, "'missing':'drop'")), "1 a; 3 b");
}

#[test]
fn a_merged_cell_counts_in_each_of_its_rows_but_for_the_header() {
    let header = "A1='team B1='p C1='class B2='(cm) A1:A2 C1:C2";
    let rows = "A3=7 B3=1 C3='a B4=2 B5=3 C5='b A6=8 B6=4 A3:A5 C3:C4 C5:C1048576";
    let data = read(xlsx(&[("S", &format!("{header} {rows}"))]), "");
    assert_eq!(shown(&data), "7 1 a; 7 2 a; 7 3 b; 8 4 b");
    assert_eq!(data.features(), ["team", "p"]);
    let tall = "A1=1 B1='a A3=2 B3='b A1:A2 B1:B2 A3:A4 B3:B4";
    assert_eq!(shown(&read(xlsx(&[("S", tall)]), "")), "1 a; 2 b");
    let past_its_end = "A1=1 B1='a A2=2 A3=3 A4=4 B4='b B1:B2";
    assert_refused(xlsx(&[("S", past_its_end)]), "", &["line 3", "empty"]);
}

/// The fixtures hold one table, written by openpyxl (with a totals row), xlwt and odfpy.
#[test]
fn every_kind_of_workbook_reads_alike_with_durations_in_seconds() {
    let xlsx = &include_bytes!("../fixtures/laps.xlsx")[..];
    for file in
        [xlsx, include_bytes!("../fixtures/laps.xls"), include_bytes!("../fixtures/laps.ods")]
    {
        let data = read(file, "");
        assert_eq!(data.features(), ["km", "time"]);
        assert_eq!(shown(&data), "1.5 600 1; 10 5430 0; 100 90000 0");
    }
    assert_eq!(read(xlsx, "").notes, [Note::TotalsLeftOut { row: 5 }]);
}
