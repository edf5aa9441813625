//! `--missing fill` and `--na`.

use rosenblatt::{Model, Options};
use rosenblatt_input::{Note, SavedModel};

use crate::models::applied;
use crate::{assert_mentions, read, rows, shown};

const FILE: &str = "x,y,ink,class\n0.1,1,red,a\n?,2,,b\n0.2,9,red,a\n-99,4,NA,b\n7,7,red,?";
const FILL: &str = "'missing':'fill','na':['-99']";

#[test]
fn gaps_take_the_median_or_a_category_of_their_own() {
    let data = read(FILE, FILL);
    assert_eq!(data.features(), ["x", "y", "ink=red", "ink=?"]);
    assert_eq!(shown(&data), "0.1 1 1 0 a; 0.15 2 0 1 b; 0.2 9 1 0 a; 0.15 4 0 1 b");
    assert!(
        data.notes
            .ends_with(&[Note::MissingDropped { rows: 1 }, Note::MissingFilled { values: 4 }])
    );
}

#[test]
fn a_model_remembers_a_fill_for_every_column() {
    let written = |fields| {
        let data = read(FILE, fields);
        let inputs = data.samples.features();
        let model = Model::new(vec![vec![0.0; inputs + 1]], inputs, &Options::default()).unwrap();
        let mut json = Vec::new();
        SavedModel::new(data.schema, model).unwrap().write_json(&mut json).unwrap();
        String::from_utf8(json).unwrap()
    };
    assert_mentions(written("'missing':'drop','features':['y']"), &["\"version\": 1"]);
    assert_mentions(written(FILL), &["\"version\": 2"]);

    let fixture = include_str!("../fixtures/model-v2-fill.json");
    for json in [&written(FILL), fixture] {
        let schema = SavedModel::from_json(json.as_bytes()).unwrap().schema;
        let file = "x,y,ink\n-99,,NA\n1,2,red";
        assert_eq!(
            applied(file, &schema, "").unwrap(),
            "[0.15, 3.0, 0.0, 1.0] -; [1.0, 2.0, 1.0, 0.0] -"
        );
        assert_eq!(applied(file, &schema, "'missing':'drop'").unwrap(), "[1.0, 2.0, 1.0, 0.0] -");
    }
    let damaged = SavedModel::from_json(fixture.replace("0.15, ", "").as_bytes());
    assert_mentions(damaged.unwrap_err(), &["damaged", "median"]);
    let without = read("1,a\n2,b", "").schema;
    assert_mentions(applied("1,a\n?,b", &without, FILL).unwrap_err(), &["train the model with"]);
}

#[test]
fn fills_can_be_learnt_from_some_rows_alone() {
    let data = read(FILE, FILL);
    let (gaps, mut schema) = (data.gaps.unwrap(), data.schema);
    let matrix = gaps.refill(data.samples.matrix(), &mut schema, &[0, 1]).unwrap().unwrap();
    assert_eq!(rows(&matrix).iter().map(|row| row[0]).collect::<Vec<_>>(), [0.1, 0.1, 0.2, 0.1]);
    assert_eq!(applied("x,y,ink\n?,?,red", &schema, "").unwrap(), "[0.1, 1.5, 1.0, 0.0] -");
}
