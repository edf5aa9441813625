//! Study files of the first release, beside the tables that it made of them.

use crate::Desk;

#[test]
fn its_studies_give_the_runs_that_they_gave() {
    let fixture = |name: &str| {
        let path = format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::read_to_string(path).unwrap()
    };
    for name in ["standard-0.1.0", "loose-0.1.0"] {
        let desk = Desk::new().with("exam.csv", &fixture("exam.csv"));
        let desk = desk.with("study.toml", &fixture(&format!("{name}.toml")));
        let table = desk.text("report study.toml --format csv");
        // The last column, which says whose the weights are, is newer.
        let rows = table.lines().map(|row| row.rsplit_once(',').unwrap().0).collect::<Vec<_>>();
        assert_eq!(rows, fixture(&format!("{name}.csv")).lines().collect::<Vec<_>>());
    }
}
