//! Model files, and data read as a model expects it.

use std::fs;
use std::io::{self, Cursor};

use rosenblatt::{Model, Options};
use rosenblatt_input::{Batches, Note, Result, SavedModel, Schema, read_like, write_atomically};

use crate::{assert_mentions, lines, options, read, rows, shown};

const VERSION_1: &str = include_str!("../fixtures/model-v1.json");

fn fixture() -> SavedModel {
    SavedModel::from_json(VERSION_1.as_bytes()).unwrap()
}

pub fn open(file: &str, schema: &Schema, fields: &str) -> Result<Batches> {
    Batches::from_reader("new", Cursor::new(file.to_owned()), schema, &options(fields))
}

/// A small file's rows and labels as `[1.0, 2.0] yes`, with `-` for no label.
pub fn applied(file: &str, schema: &Schema, fields: &str) -> Result<String> {
    let mut batches = open(file, schema, fields)?;
    let batch = batches.next().unwrap()?;
    let name = |label: Option<u32>| label.map_or("-", |label| &batches.labels()[label as usize]);
    let rows = rows(&batch.matrix).into_iter().zip(batch.labels);
    Ok(rows.map(|(row, label)| format!("{row:?} {}", name(label))).collect::<Vec<_>>().join("; "))
}

#[test]
fn version_1_models_still_predict() {
    let predict = |SavedModel { schema, model, .. }, file| {
        model.predict(&open(file, &schema, "").unwrap().next().unwrap().unwrap().matrix).unwrap()
    };
    assert_eq!(predict(fixture(), "size,colour\n2,red\n1,red\n6,green"), [0, 1, 0]);
    let sparse = SavedModel::from_json(include_bytes!("../fixtures/model-v1-libsvm.json"));
    assert_eq!(predict(sparse.unwrap(), "1:2 2:9 3:1\n3:1\n2:5"), [0, 1, 0]);
}

#[test]
fn saving_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    for file in ["id,大小,ink,c\n1,2,red,a\n2,3,blue,b", "a 1:1\nb 3:1"] {
        let weights = vec![vec![0.1 + 0.2, -5e-324, 1.797e300, 1.0 / 3.0]];
        let model = Model::new(weights, 3, &Options::default()).unwrap();
        let saved = SavedModel::new(read(file, "").schema, model).unwrap();
        saved.save(&path).unwrap();
        assert_eq!(SavedModel::load(&path).unwrap(), saved);
    }
    let utf16: Vec<_> =
        format!("\u{feff}{VERSION_1}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(SavedModel::from_json(&utf16).unwrap(), fixture());
}

#[test]
fn a_damaged_or_newer_model_says_so() {
    let error = |text: &str| SavedModel::from_json(text.as_bytes()).unwrap_err();
    let newer = r#"{"format": "rosenblatt-model", "version": 99, "model": "changed"}"#;
    assert_mentions(error(newer), &["version 99", "upgrade"]);
    assert_mentions(error("x,y\n1,2"), &["not a Rosenblatt model"]);
    assert_mentions(error(&VERSION_1[..200]), &["damaged"]);
    for (from, to) in [
        ("0.1, ", ""),
        ("0.1", "null"),
        (", \"green\"", ""),
        ("\"no\"", "\"yes\""),
        ("\"column\": 2", "\"column\": 0"),
        ("\"column\": 2", "\"column\": 3"),
        ("\"version\": 1", "\"version\": 0"),
    ] {
        assert_mentions(error(&VERSION_1.replace(from, to)), &["damaged"]);
    }
}

#[test]
fn columns_match_by_name_or_by_place() {
    let schema = fixture().schema;
    for (file, fields, label) in [
        ("Ripe,note, COLOUR,size\nNo,x,Green,2", "", "no"),
        ("colour,size\ngreen,2", "", "-"),
        ("size,colour,ripe\n2,green,?", "", "-"),
        ("size,colour,class\n2,green,rotten", "", "rotten"),
        ("hue,cm\ngreen,2", "'features':['cm','hue']", "-"),
        ("7,2,green,no", "", "no"),
        ("2,green,no", "", "no"),
        ("7,2,green", "", "-"),
        ("2,green", "", "-"),
    ] {
        assert_eq!(applied(file, &schema, fields).unwrap(), format!("[2.0, 0.0, 1.0] {label}"));
    }
    let error = |file| applied(file, &schema, "").unwrap_err();
    assert_mentions(error("size,hue\n2,red"), &["needs the column \"colour\"", "\"hue\""]);
    assert_mentions(error("1,2,3,4,5"), &["5 columns", "needs 2"]);
    assert_mentions(error("size,colour\n2,red\nbig,red\n3,red"), &["line 3", "\"big\""]);
    assert_mentions(error("size,colour\n2,red\n3,"), &["line 3", "--missing drop"]);
    assert_mentions(error("size,colour\n"), &["no rows"]);
}

#[test]
fn a_model_without_names_matches_by_place() {
    let schema = read("a,1,2\nb,3,4", "'label':'1','features':['3','2']").schema;
    for (file, label) in [("b,5,6", "b"), ("5,6", "-"), ("id,p,q,class\n1,5,6,b", "b")] {
        assert_eq!(applied(file, &schema, "").unwrap(), format!("[6.0, 5.0] {label}"));
    }
    let shifted = applied("1,5,6", &read("1,2,a\n3,4,b", "").schema, "");
    assert_mentions(shifted.unwrap_err(), &["column 3", "\"6\"", "--ignore"]);
    let words = read("sun,go\nrain,stay\nsun,go\nfog,go", "").schema;
    assert_eq!(applied("sun\nrain\nfog", &words, "").unwrap().matches(';').count(), 2);
    let odd = read("p,a\n\x1e+1,b", "").schema;
    assert_eq!(applied("\x1e+1,b", &odd, "").unwrap(), "[0.0, 1.0] b");
    let single = read("1,a\n2,b", "").schema;
    assert_eq!(applied("5\n6.5", &single, "").unwrap(), "[5.0] -; [6.5] -");
}

#[test]
fn tables_and_libsvm_serve_each_other() {
    let (sparse, dense) = (read("a 1:1\nb 2:1", "").schema, read("1,0,a\n0,1,b", "").schema);
    assert_eq!(applied("3,4,b", &sparse, "").unwrap(), "[3.0, 4.0] b");
    assert_eq!(applied("b 2:4", &dense, "").unwrap(), "[0.0, 4.0] b");
    assert_mentions(applied("b 3:4", &dense, "").unwrap_err(), &["line 1", "index 3"]);
    assert_mentions(applied("b 0:4", &sparse, "").unwrap_err(), &["line 1", "index 0"]);
    let mut batches = open("b 2:4 9:1", &sparse, "").unwrap();
    assert_eq!(rows(&batches.next().unwrap().unwrap().matrix), [[0.0, 4.0]]);
    assert_eq!(batches.notes(), [Note::UnseenIndices { values: 1 }]);
}

#[test]
fn a_long_file_comes_in_batches() {
    let line = |at| format!("{at}.0000000000000,{}", ["red", "?", "pink"][at % 3]);
    let file = lines("size,colour\n", 150_000, line);
    let mut batches = open(&file, &fixture().schema, "'missing':'drop'").unwrap();
    let all: Vec<_> = batches.by_ref().map(Result::unwrap).collect();
    assert!(all.len() > 1);
    let rows = all.iter().flat_map(|batch| batch.rows.iter().copied().zip(rows(&batch.matrix)));
    let expected = |at: usize| (at + 1, vec![at as f64, f64::from(at.is_multiple_of(3)), 0.0]);
    assert!(rows.eq((0..150_000).filter(|at| at % 3 != 1).map(expected)));
    assert!(matches!(
        batches.notes()[..],
        [Note::UnseenCategory { rows: 50_000, .. }, Note::MissingDropped { rows: 50_000 }]
    ));
}

#[test]
fn further_training_keeps_the_models_classes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "5,c\n6,b\n").unwrap();
    let like = |fields| read_like(&file, &read("1,a\n2,b\n3,c", fields).schema, &options(""));
    assert_eq!(like("").unwrap().samples.labels(), [2, 1]);
    assert_eq!(shown(&like("'positive':'b'").unwrap()), "5 not b; 6 b");
    let picked = like("'classes':['a','b']").unwrap();
    assert_eq!((shown(&picked).as_str(), picked.row_number(0)), ("6 b", 2));
    assert_eq!(picked.notes, [Note::OtherClassesDropped { rows: 1 }]);
    let unseen = read_like(&file, &read("1,a\n2,b", "").schema, &options(""));
    assert_mentions(unseen.unwrap_err(), &["line 1", "no class \"c\""]);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    write_atomically(&path, |out| out.write_all(b"old")).unwrap();
    let fail = |out: &mut dyn io::Write| out.write_all(b"new").and(Err(io::Error::other("full")));
    assert_mentions(write_atomically(&path, fail).unwrap_err(), &["cannot write", "full"]);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let lost = write_atomically(folder.path().join("no/file"), |_| Ok(()));
    assert_mentions(lost.unwrap_err(), &["folder does not exist"]);
}

#[cfg(unix)]
#[test]
fn writing_respects_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [plain, file, link] = ["plain", "file", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    write_atomically(&file, |_| Ok(())).unwrap();
    assert_eq!(mode(&file), mode(&plain));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"new")).unwrap();
    assert_eq!(
        (mode(&file), fs::read(&file).unwrap(), link.is_symlink()),
        (0o640, b"new".into(), true)
    );
}

#[test]
fn a_model_of_empty_columns_is_saved_small_and_remembers_its_training() {
    let rows = b"1 1:1\n-1 3000000:1\n";
    let data = rosenblatt_input::read_bytes("wide.svm", rows, &Default::default()).unwrap();
    let remembered = rosenblatt::Options { step: vec![0.5], ..Default::default() };
    let options = rosenblatt::Options { max_passes: Some(3), ..remembered.clone() };
    let model = rosenblatt::train(&data.samples, &options).unwrap().model;
    let saved = SavedModel::new(data.schema, model).unwrap().trained_with(&options);
    assert_eq!(saved.training, Some(remembered));

    let mut file = Vec::new();
    saved.write_json(&mut file).unwrap();
    assert!(file.len() < 2000);
    assert!(SavedModel::from_json(&file).unwrap() == saved);
    let damaged = String::from_utf8(file).unwrap().replace("\"3000000\":", "\"3000001\":");
    assert!(SavedModel::from_json(damaged.as_bytes()).is_err());
}
