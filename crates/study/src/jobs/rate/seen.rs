//! Telling a copy of a game from another game with the same moves.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;

use parlour_eval::plain_name;
use parlour_records::Record;

use crate::jobs::recording::{RECURRENCE, hash_of, play_of};

/// A game is compared tag by tag with at most so many that were played alike. Later ones need the very same tags.
const MAX_COMPARED: usize = 100;

/// The games that have been read.
#[derive(Default)]
pub(super) struct Seen {
    /// Each play with each of its occasions.
    exactly: HashSet<u64>,
    /// The first occasions of each play.
    occasions: HashMap<u64, Vec<Occasion>>,
    /// How often each bare result has stood in the present file.
    bare_results: HashMap<u64, u64>,
}

/// When and where a game was played, as hashes of the tags that are known.
#[derive(Clone, Copy, Default, Hash)]
struct Occasion {
    date: Option<NonZeroU32>,
    time: Option<NonZeroU32>,
    round: Option<NonZeroU32>,
    event: Option<NonZeroU32>,
    site: Option<NonZeroU32>,
    /// Whether the date has its day.
    is_dated: bool,
}

impl Seen {
    pub(super) fn begin_file(&mut self) {
        self.bare_results.clear();
    }

    /// Adds a game between the players of these `names`, and says whether it is new.
    pub(super) fn insert(&mut self, record: &Record, names: &[String]) -> bool {
        let (play, occasion) = (play_of(record, names), Occasion::of(record));
        if is_between_programs(record) {
            // Programs play alike on any occasion, unless their match found that it was by chance.
            let recurrence = record.tag(RECURRENCE).map(|number| (record.seed, number));
            return self.exactly.insert(hash_of((play, recurrence)));
        }
        let mut exact = hash_of((play, occasion));
        if record.moves.is_empty() {
            // A list of results with no rounds may well say the same thing twice.
            if occasion.round.is_none() {
                let count = self.bare_results.entry(exact).or_default();
                *count += 1;
                exact = hash_of((exact, *count));
            }
            return self.exactly.insert(exact);
        }
        if !self.exactly.insert(exact) {
            return false;
        }
        let known = self.occasions.entry(play).or_insert_with(|| Vec::with_capacity(1));
        if let Some(same) = known.iter_mut().find(|known| known.may_be(occasion)) {
            same.complete(occasion);
            return false;
        }
        known.extend((known.len() < MAX_COMPARED).then_some(occasion));
        true
    }
}

/// Our matches write a seed and no date. Other testers say what the players are.
fn is_between_programs(record: &Record) -> bool {
    let is_program = |tag| record.tag(tag).is_some_and(|kind| kind.eq_ignore_ascii_case("program"));
    (record.seed.is_some() && record.tag("Date").is_none())
        || (is_program("BlackType") && is_program("WhiteType"))
}

impl Occasion {
    fn of(record: &Record) -> Self {
        let short = |hash: u64| NonZeroU32::new(hash as u32 | 1);
        // Only the numbers of a date or a time count, whatever stands between them.
        let numbers = |tags: [&str; 2]| -> Vec<u64> {
            let text = tags.into_iter().find_map(|tag| record.tag(tag)).unwrap_or_default();
            text.split(|letter: char| !letter.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
        };
        let [date, time] = [["Date", "UTCDate"], ["Time", "UTCTime"]].map(numbers);
        let of_numbers = |numbers: &[u64]| short(hash_of(numbers)).filter(|_| !numbers.is_empty());
        let of_text = |tag| {
            let text = plain_name(record.tag(tag)?).to_lowercase();
            short(hash_of(&text)).filter(|_| !["", "?", "-"].contains(&text.as_str()))
        };
        Self {
            date: of_numbers(&date),
            time: of_numbers(&time),
            round: of_text("Round"),
            event: of_text("Event"),
            site: of_text("Site"),
            is_dated: date.len() >= 3,
        }
    }

    /// Whether no tag tells them apart. Collections spell events and places in many ways, so those count only where a
    /// date is missing.
    fn may_be(self, other: Self) -> bool {
        let fits = |own: Option<NonZeroU32>, other| own.zip(other).is_none_or(|(own, other)| own == other);
        let is_same_place = fits(self.event, other.event) && fits(self.site, other.site);
        fits(self.date, other.date)
            && fits(self.time, other.time)
            && fits(self.round, other.round)
            && (is_same_place || (self.is_dated && other.is_dated))
    }

    /// Takes what a copy adds, so that a game with no tags cannot pass for two that have different ones.
    fn complete(&mut self, copy: Self) {
        self.date = self.date.or(copy.date);
        self.time = self.time.or(copy.time);
        self.round = self.round.or(copy.round);
        self.event = self.event.or(copy.event);
        self.site = self.site.or(copy.site);
        self.is_dated |= copy.is_dated;
    }
}
