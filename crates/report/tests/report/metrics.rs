//! `metrics.csv`, as parlour writes it and as spreadsheets save it.

use parlour_report::metrics::{self, MetricsRow};
use parlour_report::{Qualification, Qualifications};
use proptest::prelude::*;

const CLEAN: &str = "games,cpu_seconds,opponent,score,score_low,score_high\n\
                     100,1.5,greedy,0.25,0.125,0.375\n\
                     2048,30.25,greedy,0.75,0.625,0.875\n";

fn refusal(text: &str) -> String {
    metrics::read(text).unwrap_err().to_string()
}

#[test]
fn a_file_that_went_through_a_spreadsheet_gives_the_same_rows() {
    let clean = metrics::read(CLEAN).unwrap();
    assert_eq!(clean[1].figure(), Some((0.75, [0.625, 0.875]).into()));
    assert_eq!((clean[1].games, clean[1].cpu_seconds), (2048, Some(30.25)));
    let lines: Vec<_> = CLEAN.lines().collect();
    let european = CLEAN.replace(',', ";").replace('.', ",");
    for form in [
        [lines[0], lines[2], lines[1]].join("\n"),
        [lines[0], "   ", lines[1], "", ",,,,,", lines[0], lines[2], lines[2]].join("\n"),
        format!("My run, games and scores\n\n{CLEAN}"),
        format!("sep=;\n{european}"),
        european.replace("2048", "2.048"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace('\n', ",,\r\n"),
        CLEAN.replace("games,cpu_seconds", "Games, CPU Seconds").replace("score", "SCORE"),
        CLEAN.replace("100,", "100.0,").replace("2048", "\"2,048\""),
        CLEAN.replace("0.75,0.625,0.875", "75%,62.5%,87.5 %"),
    ] {
        assert_eq!(metrics::read(&form).unwrap(), clean, "{form}");
    }
}

#[test]
fn a_file_that_cannot_be_read_for_certain_names_its_line_and_the_cause() {
    assert_eq!(refusal(" \n"), "it is empty");
    assert!(refusal("100,greedy,0.5").contains("no header"));
    for (right, wrong, expected) in [
        ("0.75,", "55.4,", "line 3: `score` is `55.4`, which is no share from 0 to 1; a percentage needs"),
        ("\n2048", "\n\n\nTotal", "line 5: `games` is `Total`, which is not a number"),
        ("2048", "20.5", "line 3: `games` is `20.5`, which is not a whole number"),
        ("1.5", "1,5", "line 2: the header has 6 fields, and this line has 7"),
        (",0.875\n", "", "line 3: the header has 6 fields, and this line has 5"),
        ("0.75,", "0.075,", "line 3: `score` is `0.075`, which is not between"),
        ("2048", "100", "lines 2 and 3 give two scores against `greedy` after 100 games"),
        ("1.5,greedy", "1.5,Greedy", "the opponent `Greedy` is also spelt `greedy`"),
        ("score_low", "Score", "line 1: two columns are named `score`"),
    ] {
        let message = refusal(&CLEAN.replace(right, wrong));
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(refusal("games;score\n1,024;1").contains("decimal mark or a separator of thousands"));
}

#[test]
fn what_is_written_is_read_back_with_its_qualifications() {
    let qualifications = Qualifications::from_iter([
        Qualification::LowerBound,
        Qualification::Forfeits(1200),
        Qualification::StandInNet("dominoes-2x7".into()),
        Qualification::AllHandsSeen("open".into()),
        Qualification::RepeatedGames(1),
        Qualification::EarlierRelease("0.1.0".into()),
        Qualification::Other("at odds".into()),
    ]);
    let first = MetricsRow { games: 8, seconds: Some(1.234), opponent: "=a,b".into(), ..Default::default() };
    let second =
        MetricsRow { games: 16, score: Some(0.5), points: Some(-3.0), qualifications, ..first.clone() };
    let rows = [first, second];
    assert_eq!(metrics::read(&metrics::csv(&rows)).unwrap(), rows);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_gives_ordered_rows_of_shares_or_an_error(body in "([0-9]{0,2}[.,;%\"é \r\n]?){0,12}") {
        let rows = metrics::read(&format!("games;score\n{body}")).unwrap_or_default();
        prop_assert!(rows.is_sorted_by_key(|row| row.games));
        prop_assert!(rows.iter().filter_map(|row| row.score).all(|score| (0.0..=1.0).contains(&score)));
    }
}
