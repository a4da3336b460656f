//! Tables, plots and the page, as a reader gets them.

use std::fs;

use parlour_report::{
    Axis, Categories, Cell, Figure, HeatMap, Lines, Plot, Qualification, Qualifications, Report, Section,
    Table,
};
use proptest::prelude::*;

const MARKUP: &str = "<script>alert(1)</script>";

fn scores() -> Table {
    let mut table = Table::new("Scores", ["Agent", "Games", "Score"]);
    table.row(["mcts:sims=200,c=1".into(), Cell::count(12000), Cell::percent((0.625, [0.6, 0.65]))]);
    table.row(["=1+1".into(), Cell::count(8), Cell::percent(0.05)]);
    table
}

fn plots_of(name: &str, points: &[(f64, f64, f64)]) -> [Plot; 4] {
    let curve = || points.iter().map(|&(x, y, reach)| (x, (y, [y - reach, y + reach])));
    let names = vec![name; points.len()];
    [
        Lines::new(name, Axis::log(name), Axis::percent(name))
            .series(name, curve())
            .reference(0.5, name)
            .into(),
        Lines::new(name, Axis::number(name), Axis::number(name)).series(name, curve()).into(),
        Categories::bars(name, Axis::number(name), curve().map(|(_, y)| (name, y))).into(),
        HeatMap::new(name, &names, &[name], |row, _| Some(points[row].1)).into(),
    ]
}

#[test]
fn terminal_columns_align_on_the_value_not_the_interval() {
    let expected = "Agent               Games                 Score\n\
                    mcts:sims=200,c=1  12,000  62.5% [60.0%, 65.0%]\n\
                    =1+1                    8   5.0%\n";
    assert_eq!(scores().to_string(), expected);
}

#[test]
fn csv_keeps_every_digit_splits_intervals_and_disarms_formulas() {
    let expected = "Agent,Games,Score,Score low,Score high\n\
                    \"mcts:sims=200,c=1\",12000,0.625,0.6,0.65\n\
                    '=1+1,8,0.05,,\n";
    assert_eq!(scores().csv(), expected);
}

#[test]
fn numbers_are_never_shown_as_nan_or_minus_zero() {
    assert_eq!(Cell::number((f64::NAN, [-0.2, f64::INFINITY]), 0).to_string(), "– [0, ∞]");
    assert_eq!(Cell::number(-12345.678, 1).to_string(), "-12,345.7");
}

#[test]
fn the_page_holds_its_origin_and_plots_and_users_text_stays_text() {
    let mut table = Table::new(MARKUP, [MARKUP]);
    table.row([MARKUP.into()]);
    let section = Section::new(MARKUP).paragraph(MARKUP).figure(MARKUP, MARKUP).table(table).table(scores());
    let sections = [plots_of(MARKUP, &[(1.0, 0.5, 0.1)]).into_iter().fold(section, Section::plot)];
    let folder = tempfile::tempdir().unwrap();
    let report = Report { title: MARKUP, seed: 77, settings: MARKUP, sections: &sections };
    let page = fs::read_to_string(report.write(folder.path()).unwrap()).unwrap();
    assert!(!page.contains("<script") && !page.contains("src="));
    assert!(page.contains(&format!("parlour {} with seed 77", env!("CARGO_PKG_VERSION"))));
    // Each plot is laid out for a desktop and for a phone.
    assert_eq!([860, 366].map(|width| page.matches(&format!("svg\" width=\"{width}\"")).count()), [4, 4]);
    // The page, two tables, and a picture and a table for each plot: one title does not make one file.
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1 + 2 + 2 * 4);
}

#[test]
fn a_curve_of_a_million_points_makes_a_small_picture() {
    let points = (0..1_000_000).map(|x| (f64::from(x), f64::from(x).sin()));
    let plot = Plot::from(Lines::new("Long", Axis::number("x"), Axis::number("y")).series("", points));
    assert!(plot.svg().len() < 30_000);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_names_and_numbers_are_drawn_inside_the_picture(
        name in "(?s).{0,200}",
        points in prop::collection::vec((number(), number(), number()), 0..6),
    ) {
        for svg in plots_of(&name, &points).map(|plot| plot.svg()) {
            prop_assert!(!svg.contains(|c: char| c.is_control() && c != '\n'));
            for place in svg.split(" x=\"").skip(1) {
                let x: i64 = place.split('"').next().unwrap().parse().unwrap();
                prop_assert!((0..=3440).contains(&x), "{x}");
            }
        }
    }
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![prop::num::f64::ANY, -2.0..2.0, Just(0.0), Just(1e17)]
}

#[test]
fn an_exact_figure_shows_no_interval() {
    assert_eq!(Cell::percent((0.5031, [0.5031, 0.5031])).to_string(), "50.31%");
}

#[test]
fn a_phone_gets_every_value_of_a_grid_at_full_size_and_wide_tables_as_cards() {
    let names: Vec<_> = (0..12).map(|power| format!("pimc:samples={}", 1 << power)).collect();
    let grid = HeatMap::new("Grid", &names, &names, |_, _| Some(0.37));
    let sections = [Section::new("Results").table(scores()).plot(grid)];
    let folder = tempfile::tempdir().unwrap();
    let report = Report { title: "Phone", seed: 1, settings: "", sections: &sections };
    let page = fs::read_to_string(report.write(folder.path()).unwrap()).unwrap();
    let (_, phone) = page.split_once("<div class=\"phone\">").unwrap();
    assert!(phone.lines().next().unwrap().contains(" width=\"366\""));
    assert_eq!(phone.lines().filter(|&line| line == "37").count(), 144);
    assert!(names.iter().all(|name| phone.contains(name)));
    assert!(page.contains("class=\"wide cards\"") && page.contains("data-column=\"Games\">12,000<"));
}

#[test]
fn a_qualification_reaches_the_terminal_the_page_and_every_csv_and_svg() {
    let bound = Figure::from((0.5, [0.48, 0.52])).with(Qualification::LowerBound);
    let mut table = Table::new("Scores", ["Run", "Score"]);
    table.row(["learnt".into(), Cell::percent(bound.clone())]);
    table.row(["exact".into(), Cell::percent(0.513)]);
    let expected = "Run                    Score  Note\n\
                    learnt  50.0% [48.0%, 52.0%]  a lower bound\n\
                    exact   51.3%\n";
    assert_eq!(table.to_string(), expected);

    let curve = [(1.0, bound.clone()), (2.0, 0.6.into())];
    let section = Section::new("Responses")
        .figure("Score", Cell::percent(bound.clone()))
        .table(table)
        .plot(Lines::new("Curve", Axis::number("x"), Axis::percent("Score")).series("", curve))
        .plot(Categories::points("Points", Axis::percent("Score"), [("learnt", bound.clone())]))
        .plot(HeatMap::new("Grid", &["a"], &["b"], |_, _| Some(0.5)).qualified(&bound.qualifications))
        .qualified(&Qualification::Forfeits(3).into());
    assert!(section.to_string().contains("50.0% [48.0%, 52.0%] (a lower bound; with 3 games forfeited)"));
    assert!(section.to_string().contains("In every row: with 3 games forfeited."));
    let folder = tempfile::tempdir().unwrap();
    Report { title: "", seed: 1, settings: "", sections: &[section] }.write(folder.path()).unwrap();
    for file in fs::read_dir(folder.path()).unwrap().flatten() {
        let text = fs::read_to_string(file.path()).unwrap();
        assert!(text.contains("a lower bound") && text.contains("forfeit"), "{:?}", file.file_name());
    }
}

#[test]
fn json_lists_each_qualification_of_an_object_once() {
    let forfeits =
        Qualifications::default().with(Qualification::Forfeits(1)).with(Qualification::RepeatedGames(0));
    let mut object = serde_json::Map::new();
    Figure::new((0.5, [0.4, 0.6]), &forfeits).insert_into(&mut object, "score");
    Figure::new(-0.0, &forfeits).insert_into(&mut object, "elo");
    let expected = serde_json::json!({
        "score": 0.5, "score_ci": [0.4, 0.6], "elo": 0.0, "elo_ci": [0.0, 0.0],
        "qualifications": [{ "kind": "forfeits", "games": 1, "text": "with 1 game forfeited" }],
    });
    assert_eq!(serde_json::Value::from(object), expected);
}

#[test]
fn two_rows_or_curves_never_have_one_label() {
    let long = |middle: &str| format!("net:path={0}{middle}/{0}latest", "runs/".repeat(200));
    for names in [["bot".to_owned(), "bot".to_owned()], [long("a"), long("b")]] {
        let curves = Lines::new("", Axis::number(""), Axis::number(""));
        let plots: [Plot; 3] = [
            names.iter().fold(curves, |plot, name| plot.series(name, [(0.0, 0.5)])).into(),
            Categories::points("", Axis::number(""), names.iter().map(|name| (name, 0.5))).into(),
            HeatMap::new("", &names, &["x"], |_, _| Some(0.5)).into(),
        ];
        assert!(plots.iter().map(Plot::svg).all(|svg| svg.contains("#1\n") && svg.contains("#2\n")));
    }
}
