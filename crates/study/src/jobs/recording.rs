//! The record of a match or a tournament.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use parlour_core::{Clock, Error, Game, Player, Result, Seat, TimeControl};
use parlour_eval::{Adjudicator, Extras, PlayedGame};
use parlour_jobs::Context;
use parlour_jobs::stored::fingerprint;
use parlour_records::{Format, Note, NoteKind, Record, Writer};
use parlour_report::{Qualification, Qualifications};

use super::replay::finish;

/// The tag of a game that equals an earlier one of its record and still counts. Its value is 2 the second time.
pub(super) const RECURRENCE: &str = "Recurrence";
/// The [seat's tag](seat_tag) that holds a key to the agent's options and files, where its name does not tell them.
pub(super) const AGENT: &str = "Agent";
/// The seat's tag of an agent that saw every hand.
pub(super) const SEES: &str = "Sees";
/// The seat's tag that names a stand-in net.
pub(super) const STAND_IN: &str = "StandIn";

const MAX_FILE_BYTES: u64 = 1 << 30;

/// The name of a tag that is about one seat, such as `Seat1Agent`.
pub(super) fn seat_tag(seat: Seat, what: &str) -> String {
    format!("Seat{}{what}", seat + 1)
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A hash that games share if the players of these `names` played them alike.
pub(super) fn play_of(record: &Record, names: &[String]) -> u64 {
    hash_of((names, &record.start, &record.moves, &record.result))
}

/// Refuses a record whose format cannot hold `game`.
pub(super) fn check(path: Option<&Path>, game: &impl Game) -> Result<()> {
    let format = path.map(|path| Format::for_file(path, &game.to_string())).transpose();
    format.map(drop).map_err(|error| error.about("record"))
}

/// Calls `play`, and writes its games to `path` if there is one.
pub(super) fn play_recorded<G: Game, R>(
    game: &G,
    (path, seed): (Option<&Path>, u64),
    adjudicator: Option<Adjudicator<G>>,
    context: &Context,
    play: impl FnOnce(Extras<'_, G>) -> Result<R>,
) -> Result<R> {
    let Some(path) = path else { return play(Extras { adjudicator, record: None }) };
    let mut writer = Writer::create(path)?;
    let mut scribe = Scribe { game, seed, context, agents: HashMap::new(), plays: HashMap::new() };
    let mut record = |played: PlayedGame<'_, G>| writer.write(&scribe.record_of(&played));
    let result = play(Extras { adjudicator, record: Some(&mut record) });
    // The games before an interruption or a failure of ours are worth keeping.
    if !scribe.plays.is_empty() && !result.as_ref().is_err_and(Error::is_forfeit) {
        finish(writer, path, context)?;
    }
    result
}

type Tag = (String, String);

/// Turns the games of one match or tournament into records.
struct Scribe<'a, G> {
    game: &'a G,
    seed: u64,
    context: &'a Context,
    /// The seat's tags of each player, by its spec.
    agents: HashMap<String, Vec<(&'static str, String)>>,
    /// How often each [play](play_of) has been recorded.
    plays: HashMap<u64, u32>,
}

impl<G: Game> Scribe<'_, G> {
    fn record_of(&mut self, played: &PlayedGame<'_, G>) -> Record {
        let PlayedGame { playing, players, .. } = played;
        let mut record = Record::new(self.game, playing.start(), playing.history(), Some(played.outcome));
        record.agents = players.iter().map(|player| player.name().to_owned()).collect();
        record.seed = Some(self.seed);
        record.fault = played.fault.map(|(seat, reason)| format!("{}: {reason}", players[seat].name()));
        let note =
            |(ply, text): &(usize, String)| Note { ply: *ply, kind: NoteKind::Comment, text: text.clone() };
        record.notes = played.comments.iter().map(note).collect();

        record.tags.push(("Round".into(), played.number.to_string()));
        let controls: Vec<_> = players.iter().map(|player| player.time_control()).collect();
        let has_colours = Format::for_file(Path::new("games.pdn"), &record.game).is_ok();
        record.tags.extend(clock_tags(&controls, has_colours));
        record.tags.extend(termination(played).map(|reason| ("Termination".into(), reason.into())));
        for (seat, player) in players.iter().enumerate() {
            let tags = self.agent_tags(player).iter();
            record.tags.extend(tags.map(|(what, value)| (seat_tag(seat, what), value.clone())));
        }
        let times = self.plays.entry(play_of(&record, &record.agents)).or_default();
        *times += 1;
        record.tags.extend((*times > 1).then(|| (RECURRENCE.into(), times.to_string())));
        record
    }

    /// What `rate` must know of a player besides its name.
    fn agent_tags(&mut self, player: &Player<G>) -> &[(&'static str, String)] {
        if !self.agents.contains_key(player.spec()) {
            let mut tags = Vec::new();
            if player.name() != player.spec() || files_of(player).next().is_some() {
                tags.push((AGENT, self.agent_key(player)));
            }
            for qualification in Qualifications::of_players(self.game, [player]).iter() {
                match qualification {
                    Qualification::AllHandsSeen(_) => tags.push((SEES, "every hand".into())),
                    Qualification::StandInNet(net) => tags.push((STAND_IN, net.clone())),
                    _ => {}
                }
            }
            self.agents.insert(player.spec().to_owned(), tags);
        }
        &self.agents[player.spec()]
    }

    /// A digest, since the spec may hold a command or a path that its `name` is meant to hide.
    fn agent_key(&self, player: &Player<G>) -> String {
        let mut parts: Vec<_> = player.spec().split([':', ',']).map(|part| part.trim().to_owned()).collect();
        parts.sort();
        for path in files_of(player) {
            // A file that is too large to read costs no record.
            parts.extend(self.context.read(path, MAX_FILE_BYTES).map(|bytes| fingerprint(&bytes)));
        }
        fingerprint(parts.join(",").as_bytes())[..12].to_owned()
    }
}

/// The weights and programs that decide how `player` plays. Folders of tables do not change under one name.
fn files_of<G: Game>(player: &Player<G>) -> impl Iterator<Item = &PathBuf> {
    player.files().iter().chain(player.local_files().iter().filter(|path| path.is_file()))
}

/// PDN takes these words from PGN.
fn termination<G: Game>(played: &PlayedGame<'_, G>) -> Option<&'static str> {
    let is_on_time = played.fault.is_some_and(|(_, reason)| reason.starts_with(Clock::LOST_ON_TIME));
    is_on_time.then_some("time forfeit").or(played.adjudicated.then_some("adjudication"))
}

/// The tags of PDN 3.0 for each seat's clock. A control that its grammar cannot hold is `?` there, and stands in full in
/// a tag of our own.
fn clock_tags(controls: &[Option<TimeControl>], has_colours: bool) -> Vec<Tag> {
    let tags = |whose: &str, control: Option<TimeControl>| {
        let standard = format!("TimeControl{whose}");
        let Some(control) = control else { return vec![(standard, "-".into())] };
        match control.in_pdn() {
            Some(written) => vec![(standard, written)],
            None => vec![(standard, "?".into()), (format!("Clock{whose}"), control.to_string())],
        }
    };
    if controls.iter().all(|control| *control == controls[0]) {
        return if controls[0].is_some() { tags("", controls[0]) } else { Vec::new() };
    }
    let whose = |seat: Seat| if has_colours { ["Black", "White"][seat].into() } else { seat_tag(seat, "") };
    controls.iter().enumerate().flat_map(|(seat, &control)| tags(&whose(seat), control)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(typed: [&str; 2], has_colours: bool) -> String {
        let controls = typed.map(|typed| TimeControl::parse(typed, 16).unwrap());
        let tags = clock_tags(&controls, has_colours).into_iter();
        tags.map(|(name, value)| format!("[{name} {value}]")).collect()
    }

    #[test]
    fn clocks_get_only_tags_that_pdn_3_allows() {
        assert_eq!(tags(["inf", "inf"], true), "");
        assert_eq!(tags(["1:20+1", "80+1"], true), "[TimeControl 80+1]");
        assert_eq!(tags(["0.2+0.01", "0.2+0.01"], true), "[TimeControl ?][Clock 0.2+0.01]");
        assert_eq!(tags(["40/1", "inf"], true), "[TimeControlBlack 40/1][TimeControlWhite -]");
        assert_eq!(
            tags(["2", "40/2+1"], true),
            "[TimeControlBlack 2][TimeControlWhite ?][ClockWhite 40/2+1]"
        );
        assert_eq!(tags(["2", "1"], false), "[TimeControlSeat1 2][TimeControlSeat2 1]");
    }
}
