use rosenblatt_text::table::{Cell, Column, Format, Table, TableWriter, escape};

#[test]
fn chinese_columns_line_up() {
    let columns = vec![Column::text("类别"), Column::number("n")];
    let table = Table::new(
        columns,
        [("是", 1200), ("maybe", 3)].map(|(name, n)| vec![name.into(), Cell::Count(n)]),
    );
    assert_eq!(
        table.render(Format::Text),
        "类别       n\n─────  ─────\n是     1,200\nmaybe      3\n"
    );
}

#[test]
fn a_spreadsheet_runs_no_formula_but_still_gets_numbers() {
    let fields = ["=1+1", " =A1", "@x", "-a", "+1", "-1.5", "-", "a,\"b\""].map(escape::csv);
    assert_eq!(fields, ["'=1+1", "' =A1", "'@x", "'-a", "+1", "-1.5", "-", "\"a,\"\"b\"\"\""]);
}

#[test]
fn latex_gets_its_own_symbols() {
    let latex = |text| escape::words(text, Format::Latex);
    assert_eq!(latex("a·y₁₂ ≤ ρ²"), r"a${\cdot}$y$_{12}$ $\le$ $\rho ^{2}$");
    assert_eq!(latex(r"[\{~}] --x"), r"{[}\textbackslash{}\{\textasciitilde{}\}] -{}-x");
}

#[test]
fn latex_needs_no_package_for_greek_and_says_when_it_does() {
    let table = |name: &str| Table::new(vec![Column::text(name)], []).render(Format::Latex);
    let greek = table(&('α'..='ω').chain("ΓΔΩ µ ± ∞ x⁻¹₂³".chars()).collect::<String>());
    assert!(
        greek.is_ascii() && !greek.contains('%') && greek.contains("^{-1} {}_{2} {}^{3}"),
        "{greek}"
    );
    assert!(!table("größe, año").contains('%'));
    assert!(table("花萼").starts_with("% Needs") && table("длина").starts_with("% Needs"));
}

#[test]
fn a_folded_table_has_every_column_beside_the_first() {
    let columns = (0..10).map(|at| Column::number(format!("x{at}"))).collect();
    let table = Table::new(columns, [(0..10).map(|at| Cell::Count(1000 + at)).collect()]);
    assert_eq!(table.folded(70), std::slice::from_ref(&table));
    let parts = table.folded(30);
    assert!(parts.iter().all(|part| part.width() <= 30 && part.columns[0].title == "x0"));
    assert!(parts.iter().flat_map(|part| &part.rows[0][1..]).eq(&table.rows[0][1..]));
}

#[test]
fn a_streamed_table_is_the_same_table() {
    let rows = (0..1000).map(|at| vec![Cell::Vector(vec![f64::from(at % 7), -0.0, 1e-9])]);
    let table = Table::new(vec![Column::text("a").in_csv(["a0", "a1", "a2"])], rows);
    for format in [Format::Text, Format::Csv, Format::Markdown, Format::Latex, Format::Html] {
        let mut bytes = Vec::new();
        let mut writer = TableWriter::new(&mut bytes, format, table.columns.clone());
        table.rows.iter().try_for_each(|row| writer.row(row)).unwrap();
        writer.finish().unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), table.render(format));
    }
    assert!(table.render(Format::Latex).contains("{longtable}"));
    assert!(table.render(Format::Csv).starts_with("a0,a1,a2\n0,0,1e-9\n"));
}
