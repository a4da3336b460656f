//! A real game as the player is shown it.

use parlour_core::dominoes::{Ending, Move, Step};
use parlour_core::text::list;
use parlour_core::{Seat, Series, Verdict};
use serde::Serialize;

use super::real_game::{RealGame, Setup};
use crate::round::TileLayout;

#[derive(Serialize)]
pub(crate) struct Scene {
    pub setup: Setup,
    /// That of the next game, but for its hand.
    pub next: Setup,
    /// In the order of play, from the player's own.
    pub seats: Vec<SeatScene>,
    /// Each tile's numbers from left to right, and the places of the first and the latest tile.
    pub line: Vec<[u8; 2]>,
    pub lead: usize,
    pub last: Option<usize>,
    /// In the draw game, the tiles that are left to draw.
    pub boneyard: Option<usize>,
    pub moves: Vec<Ply>,
    /// The player's own moves, on the player's turn.
    pub legal: Vec<String>,
    /// The tiles that may be entered next, as far as a glance tells.
    pub plausible: Vec<String>,
    /// What is to be entered next.
    pub prompt: String,
    /// Once the game is over, how it ended.
    pub result: Option<String>,
    /// In a series, the scores in words.
    pub standing: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct SeatScene {
    pub seat: Seat,
    pub label: &'static str,
    pub count: usize,
    /// Those of its tiles that the player has seen.
    pub tiles: Vec<String>,
    /// Whether the next entry is about it.
    pub is_due: bool,
}

#[derive(Serialize)]
pub(crate) struct Ply {
    pub who: &'static str,
    pub text: String,
}

impl RealGame {
    pub fn scene(&self) -> Scene {
        let (game, account, ending) = (&self.seen.game, &self.seen.account, self.seen.ending.as_ref());
        let (view, line, steps) = (&account.view, account.view.line(), account.steps(game));
        let due = if ending.is_some() { self.seat_to_show() } else { Some(line.turn()) };
        let seat = |seat| SeatScene {
            seat,
            label: self.role(seat).label,
            count: line.count(seat),
            tiles: ending.map_or(view.known(seat), |ending| ending.shown(seat)).names(),
            is_due: due == Some(seat),
        };
        let ply = |step: &Step| Ply {
            who: self.role(step.seat).label,
            text: step.drawn.map_or_else(|| step.chosen.in_words(step.ends), |tile| format!("draw {tile}")),
        };
        let layout = TileLayout::of_steps(&steps);
        Scene {
            setup: self.setup(),
            next: self.next(),
            seats: self.seats().map(seat).collect(),
            line: layout.tiles.into(),
            lead: layout.lead,
            last: layout.last,
            boneyard: game.draws().then(|| line.boneyard(game)),
            moves: steps.iter().map(ply).collect(),
            legal: view.moves(game).iter().map(Move::to_string).collect(),
            plausible: due.map(|seat| self.plausible(seat)).unwrap_or_default(),
            prompt: due.map(|seat| self.prompt(seat)).unwrap_or_default(),
            result: ending.map(|ending| self.result(ending)),
            standing: self.series.as_ref().map(|series| self.standing_in_words(series)),
        }
    }

    fn plausible(&self, seat: Seat) -> Vec<String> {
        let (game, account) = (&self.seen.game, &self.seen.account);
        let (view, line) = (&account.view, account.view.line());
        let mut moves = view.moves(game);
        if let Some(ending) = &self.seen.ending {
            let hidden = self.seats().fold(view.unseen(), |hidden, other| hidden - ending.shown(other));
            return (hidden - line.lacking(seat)).names();
        } else if moves == [Move::Draw] || seat != view.seat() && line.ends().is_none() {
            return view.unseen().names();
        } else if seat != view.seat() {
            let has_just_drawn = account.history.last() == Some(&Move::Draw);
            let held = if has_just_drawn { view.unseen() } else { view.unseen() - line.lacking(seat) };
            line.each_move(game, held, |found| moves.push(found));
        }
        moves.iter().filter_map(|known| Some(known.tile()?.to_string())).collect()
    }

    fn prompt(&self, seat: Seat) -> String {
        let (view, who) = (&self.seen.account.view, self.role(seat).name);
        match (&self.seen.ending, &view.moves(&self.seen.game)[..]) {
            (Some(ending), _) => match ending.hidden(seat) {
                1 => format!("Which tile has {who} left?"),
                count => format!("Which {count} tiles has {who} left?"),
            },
            (_, []) if view.line().ends().is_none() => format!("What did {who} lead?"),
            (_, []) => format!("What did {who} play?"),
            (_, [Move::Pass]) => "You can't go, and must pass.".into(),
            (_, [Move::Draw]) => "You can't go. Which tile did you draw?".into(),
            _ => "Your move.".into(),
        }
    }

    fn result(&self, ending: &Ending) -> String {
        let game = &self.seen.game;
        let how = match self.seen.account.view.line().gone_out(game) {
            Some(seat) => format!("{} went out.", self.role(seat).subject()),
            None if game.early_block_note().is_some() => {
                "Under these rules, two passes block the game.".into()
            }
            None => "The game is blocked.".into(),
        };
        let you = if game.partners() { "Your side" } else { "You" };
        let verdict = match ending.verdict() {
            Some(Verdict::Win) => format!("{you} won"),
            Some(Verdict::Loss) => format!("{you} lost"),
            Some(Verdict::Draw) => "It is a draw".into(),
            None => "The tiles that are left decide it".into(),
        };
        let points = self.gains().filter(|_| game.for_points()).map(|gains| gains.iter().sum::<f64>());
        match points {
            Some(1.0) => format!("{how} {verdict}, for 1 point."),
            Some(points) => format!("{how} {verdict}, for {points} points."),
            None => format!("{how} {verdict}."),
        }
    }

    fn standing_in_words(&self, series: &Series) -> String {
        let (scores, target) = (self.scores(), series.target());
        let label = |seat| match self.seen.game.partners() {
            true if seat == self.seen.seat() => "Your side",
            true => "theirs",
            false => self.role(seat).label,
        };
        let sides = list(self.seats().zip(&scores).map(|(seat, score)| format!("{} {score}", label(seat))));
        match Series::winner(target, &scores) {
            Some(0) => format!("{sides}. You have won the series."),
            Some(_) => format!("{sides}. You have lost the series."),
            None => format!("{sides}, in a series to {target}."),
        }
    }
}
