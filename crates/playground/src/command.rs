//! How the command must be told to read the page's file, so that it trains on the page's samples.

use itertools::Itertools;
use rosenblatt::Samples;
use rosenblatt_input::{Dataset, read_bytes};
use rosenblatt_runner::{DataRequest, DataSetting};

/// The name under which samples are downloaded.
pub const FILE_NAME: &str = "samples.csv";

type Flag = (&'static str, String);

/// The fewest flags with which `csv` reads back as the samples, and what is then read. `None` if no
/// flags do, as when two classes are called `1` and `1.0`. The reader guesses from the values, so
/// only reading tells; most files need no flag, or only the order of their classes.
pub fn reading_back(csv: &str, samples: &Samples) -> Option<(DataRequest, Dataset)> {
    let against_guesses = [
        ("label", (samples.features() + 1).to_string()),
        ("features", format!("1-{}", samples.features())),
        ("header", "yes".into()),
        ("keep-case", "yes".into()),
    ];
    against_guesses.into_iter().powerset().find_map(|mut flags| {
        flags.reverse();
        let mut found = read(csv, &flags).filter(|it| have_same_values(&it.1.samples, samples))?;
        if found.1.samples.labels() != samples.labels() {
            flags.push(class_order(&found.1, samples)?);
            found = read(csv, &flags)?;
        }
        (found.1.samples.labels() == samples.labels()).then_some(found)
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

/// The flag that orders the classes, by their names as read: the file has `'+ve` for `+ve`.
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

fn have_same_values(a: &Samples, b: &Samples) -> bool {
    let value = |of: &Samples, (row, column): (usize, usize)| of.matrix().row(row).get(column);
    let mut cells = (0..a.rows()).cartesian_product(0..a.features());
    (a.rows(), a.features()) == (b.rows(), b.features())
        && cells.all(|cell| value(a, cell) == value(b, cell))
}
