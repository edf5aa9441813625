//! How the command must be told to read the page's file, so that it trains on the page's samples.

use itertools::Itertools;
use rosenblatt::Samples;
use rosenblatt_input::{Dataset, read_bytes};
use rosenblatt_runner::{DataRequest, DataSetting};

/// The name under which samples are downloaded.
pub const FILE_NAME: &str = "samples.csv";

type Flag = (&'static str, String);

/// The fewest flags with which `csv` reads back as the samples, and what is then read. `None` if no
/// flags do, as when two classes are called `1` and `1.0`.
pub fn reading_back(csv: &str, samples: &Samples) -> Option<(DataRequest, Dataset)> {
    let faithful = |flags: &[Flag]| read(csv, flags).filter(|it| are_same(&it.1.samples, samples));
    faithful(&[]).or_else(|| {
        let mut flags = vec![
            ("keep-case", "yes".into()),
            ("header", "yes".into()),
            ("features", format!("1-{}", samples.features())),
            ("label", (samples.features() + 1).to_string()),
        ];
        flags.push(class_order(&read(csv, &flags)?.1, samples)?);
        for (name, _) in flags.clone() {
            let fewer = flags.iter().filter(|flag| flag.0 != name).cloned().collect_vec();
            if faithful(&fewer).is_some() {
                flags = fewer;
            }
        }
        faithful(&flags)
    })
}

fn read(csv: &str, flags: &[Flag]) -> Option<(DataRequest, Dataset)> {
    let mut request = DataRequest::new(FILE_NAME);
    for (name, text) in flags {
        request.set(DataSetting::named(name)?, text).ok()?;
    }
    let dataset = read_bytes(FILE_NAME, csv.as_bytes(), &request.read).ok()?;
    Some((request, dataset))
}

/// Names the classes as the reader does, since the file guards a name such as `+ve` against
/// spreadsheets.
fn class_order(read: &Dataset, samples: &Samples) -> Option<Flag> {
    let name = |class: u32| {
        let row = samples.labels().iter().position(|&label| label == class)?;
        Some(read.classes()[*read.samples.labels().get(row)? as usize].as_str())
    };
    let names: Vec<_> = (0..samples.classes() as u32).map(name).collect::<Option<_>>()?;
    Some(match names[..] {
        [positive, _] => ("positive", positive.into()),
        _ => ("classes", names.join(",")),
    })
}

fn are_same(a: &Samples, b: &Samples) -> bool {
    let value = |of: &Samples, (row, column): (usize, usize)| of.matrix().row(row).get(column);
    let mut cells = (0..a.rows()).cartesian_product(0..a.features());
    (a.labels(), a.features()) == (b.labels(), b.features())
        && cells.all(|cell| value(a, cell) == value(b, cell))
}
