//! What each hand is worth when both seats play as a table does.

use std::collections::BTreeMap;
use std::path::Path;

use flate2::Compression;
use parlour_core::Result;
use parlour_core::dominoes::{Lead, Move, Tile, TileSet};
use parlour_equilibrium::{Play, Table, compress, hands_from};
use parlour_jobs::Context;
use parlour_odds::{By, HandScore, rule_for_scores};
use parlour_report::{self as report, Axis, Cell, Lines, Section};
use parlour_storage::files;

const SEATS: [&str; 2] = ["Leading", "Following"];

struct Hand {
    tiles: TileSet,
    /// By seat. With `lead=double`, some hands never have one of them.
    scores: [Option<HandScore>; 2],
    /// The tile that it leads most often.
    lead: Tile,
}

/// Every hand's exact scores.
pub(super) struct Worth(Vec<Hand>);

impl Worth {
    /// The name of its file in a run's folder.
    pub const FILE: &str = "by-hand.csv.gz";

    pub fn of(table: &mut Table, context: &Context) -> Result<Self> {
        let seats = [table.scores(0, Play::AsTable, context)?, table.scores(1, Play::AsTable, context)?];
        let hand = |(place, tiles)| Hand {
            tiles,
            scores: seats.each_ref().map(|seat| {
                seat.of(place).map(|score| HandScore { hand: tiles, deals: seat.deals(place) as f64, score })
            }),
            lead: likeliest_lead(table, tiles),
        };
        Ok(Self(hands_from(TileSet::ALL, table.game().hand_size()).enumerate().map(hand).collect()))
    }

    /// Writes its file, with the highest hands first.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut text = String::from("hand,leading,following,lead\n");
        for Hand { tiles, scores, lead } in self.0.iter().rev() {
            let [leading, following] =
                scores.map(|seat| seat.map_or(String::new(), |seat| format!("{:.6}", seat.score)));
            text += &format!("\"{tiles}\",{leading},{following},{lead}\n");
        }
        files::write(&folder.join(Self::FILE), compress(text.as_bytes(), Compression::default()))
    }

    fn seat(&self, seat: usize) -> impl Iterator<Item = HandScore> + Clone {
        self.0.iter().filter_map(move |hand| hand.scores[seat])
    }

    /// The mean score of `seat` for each value of a count.
    fn by(&self, by: By, seat: usize) -> BTreeMap<u32, f64> {
        let mut sums = BTreeMap::<_, [f64; 2]>::new();
        for HandScore { hand, deals, score } in self.seat(seat) {
            let [all, scored] = sums.entry(by.of(hand)).or_default();
            *all += deals;
            *scored += deals * score;
        }
        sums.into_iter().map(|(count, [deals, scored])| (count, scored / deals)).collect()
    }

    pub fn section(&self) -> Section {
        let mut rules = report::Table::new("Rules of thumb", ["Seat", "Score in %", "Error"]);
        for (seat, name) in SEATS.into_iter().enumerate() {
            for counts in [0, 1, By::ALL.len()] {
                let Some((rule, error)) = rule_for_scores(self.seat(seat), &By::ALL[..counts]) else {
                    continue;
                };
                rules.row([name.into(), rule.into(), Cell::percent_to(error, 1)]);
            }
        }
        let mut section = Section::new("What a hand is worth")
            .paragraph(format!(
                "These are exact scores when both seats play this strategy, and {} has them for every hand. A rule's \
                 error is its root mean square gap from the scores of the hands that it was not fitted to.",
                Self::FILE
            ))
            .table(rules);
        for by in By::ALL {
            let (title, seats) =
                (format!("Score by {}", by.heading().to_lowercase()), [0, 1].map(|seat| self.by(by, seat)));
            let mut hands = BTreeMap::new();
            self.0.iter().for_each(|hand| *hands.entry(by.of(hand.tiles)).or_default() += 1);
            let mut table = report::Table::new(&title, [by.heading(), "Hands"].into_iter().chain(SEATS));
            for (count, hands) in hands {
                let scores = seats
                    .iter()
                    .map(|seat| seat.get(&count).map_or("".into(), |&score| Cell::percent_to(score, 1)));
                table.row([Cell::count(count.into()), Cell::count(hands)].into_iter().chain(scores));
            }
            if by == By::Pips {
                let mut plot = Lines::new(
                    format!("{title} in each seat"),
                    Axis::number("Pips in the hand"),
                    Axis::percent("Score"),
                );
                for (name, scores) in SEATS.into_iter().zip(seats) {
                    plot =
                        plot.series(name, scores.into_iter().map(|(pips, score)| (f64::from(pips), score)));
                }
                section = section.plot(plot);
            }
            section = section.table(table);
        }
        section
    }
}

fn likeliest_lead(table: &Table, hand: TileSet) -> Tile {
    let leads: Vec<_> = hand.iter().map(Move::lead).collect();
    let chances = (table.game().lead() == Lead::Draw).then(|| table.chances(&[], hand, &leads)).flatten();
    let likeliest = chances.and_then(|chances| hand.iter().zip(chances).max_by(|a, b| a.1.total_cmp(&b.1)));
    likeliest.map(|(tile, _)| tile).or(hand.highest_lead()).expect("a hand has a tile")
}
