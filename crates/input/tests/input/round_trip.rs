//! Any table, written in any dialect, reads back as itself.

use proptest::prelude::*;
use proptest::sample::select;
use rosenblatt_input::{ReadOptions, read_bytes};

use crate::formats::gzip;
use crate::{read, rows, seeded};

type Table = Vec<(Vec<f64>, usize)>;

const CLASSES: [&str; 2] = ["ripe", "生"];

fn number() -> impl Strategy<Value = f64> {
    let short = (-999_999..999_999, 0..7).prop_map(|(digits, places): (i32, i32)| {
        format!("{digits}e-{places}").parse::<f64>().unwrap()
    });
    prop_oneof![4 => short, 1 => (-3..4).prop_map(f64::from), 1 => prop::num::f64::NORMAL]
}

/// Too short to have an id, with both classes, and with numbers that show the decimal mark.
fn table() -> impl Strategy<Value = Table> {
    let row = |width| (prop::collection::vec(number(), width), 0..2_usize);
    (1..6_usize).prop_flat_map(move |width| prop::collection::vec(row(width), 3..9)).prop_map(
        |mut table| {
            (table[0].1, table[1].1, table[1].0[0], table[2].0[0]) = (0, 1, 7.0, 0.5);
            table
        },
    )
}

fn assert_reads_as(file: &[u8], table: &Table) {
    let data = read(file, "'chinese':true");
    let labels = data.samples.labels().iter().map(|&label| label as usize);
    let found: Table = rows(data.samples.matrix()).into_iter().zip(labels).collect();
    assert_eq!(&found, table, "{}", String::from_utf8_lossy(file));
    assert_eq!(data.classes(), CLASSES);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn delimited_text(
        table in table(),
        delimiter in select(vec![",", ", ", ";", "\t", " ", "  \t", "|", "，"]),
        end in select(vec!["\n", "\r\n", "\r", "\n\n", "\n# remark\n"]),
        title in select(vec!["", "Results\n\n", "% remark\n"]),
        [header, quote_all, decimal_comma, trailing, packed] in any::<[bool; 5]>(),
        encoding in 0..4,
    ) {
        let line = |cells: Vec<String>| {
            let quote = |cell: String| {
                let clashes = cell.contains(',') && delimiter.starts_with([',', '，']);
                if quote_all || clashes { format!("\"{cell}\"") } else { cell }
            };
            let cells: Vec<_> = cells.into_iter().map(quote).collect();
            cells.join(delimiter) + if trailing { delimiter } else { "" } + end
        };
        let mut text = title.to_owned();
        if header {
            text += &line((0..=table[0].0.len()).map(|at| format!("名{at}")).collect());
        }
        for (values, class) in &table {
            let mark = if decimal_comma { "," } else { "." };
            let cells = values.iter().map(|value| format!("{value:?}"));
 let cells = cells.map(|cell| cell.trim_end_matches(".0").replace('.', mark));
            text += &line(cells.chain([CLASSES[*class].into()]).collect());
        }
        let file = match encoding {
            0 => text.into_bytes(),
            1 => format!("\u{feff}{text}").into_bytes(),
            2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => encoding_rs::GBK.encode(&format!("# 西瓜的密度\n{text}")).0.into_owned(),
        };
        assert_reads_as(&if packed { gzip(file) } else { file }, &table);
    }

    #[test]
    fn arff_and_libsvm(table in table()) {
        let names: String = (0..table[0].0.len()).map(|at| format!("@attribute a{at} real\n")).collect();
        let mut arff = format!("@relation r\n{names}@attribute c {{ripe,生}}\n@data\n");
        let mut libsvm = String::new();
        for (values, class) in &table {
            libsvm += CLASSES[*class];
            for (at, value) in values.iter().enumerate() {
                arff += &format!("{value:?},");
                libsvm += &format!(" {}:{value:?}", at + 1);
            }
            arff += &format!("{}\n", CLASSES[*class]);
            libsvm += "\n";
        }
        assert_reads_as(arff.as_bytes(), &table);
        assert_reads_as(libsvm.as_bytes(), &table);
    }

    #[test]
    fn numbers_are_the_standard_librarys(text in "[-+]?([0-9]{1,15}(\\.[0-9]{0,20})?(e-[0-9]{1,2})?|[0-9]{1,9}e[0-9]{1,2})") {
        let value = read(format!("{text},0,0,0,a\n0.5,0,0,0,b"), "").samples.matrix().row(0).get(0);
        prop_assert_eq!(value, text.parse::<f64>().unwrap());
    }

    #[test]
    fn noise_is_read_or_refused_harmlessly(text in "[0-2ay.,;:#?\" \t\r\n，-]{0,60}") {
        match read_bytes("noise", text.as_bytes(), &ReadOptions::default()) {
            Ok(data) => prop_assert_eq!(data.features().len(), data.samples.features()),
            Err(error) => prop_assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n')),
        }
    }
}
