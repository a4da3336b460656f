//! Records of dominoes that hold what one seat saw, with `?` for each of the other hands.

use parlour_core::dominoes::{Account, Dominoes, Ending, TileSet};
use parlour_core::text::quote;
use parlour_core::{Error, Game, Result, Seat};

use crate::record::{Record, UNKNOWN, verdicts};

/// The tag that holds the tiles which each seat was seen to have left, with `/` between the seats.
const SHOWN: &str = "Shown";

/// A game of dominoes as one seat saw it.
#[derive(Clone, Debug)]
pub struct OneHand {
    /// The rules.
    pub game: Dominoes,
    /// The seat's hand and the moves.
    pub account: Account,
    /// The tiles that were left, once the game is over.
    pub ending: Option<Ending>,
}

impl OneHand {
    /// The game of `account`, at whose end no tile has been shown.
    pub fn new(game: Dominoes, account: Account) -> Self {
        Self { ending: Ending::of(&game, &account), game, account }
    }

    /// The seat that saw it.
    pub fn seat(&self) -> Seat {
        self.account.view.seat()
    }

    /// Its record, which has a result unless hidden tiles decide that.
    pub fn record(&self) -> Record {
        let Self { game, account, ending } = self;
        let mut hands = vec![UNKNOWN.to_owned(); game.players() + usize::from(game.draws())];
        hands[self.seat()] = account.start.hand().to_string();
        let mut record = Record {
            game: game.to_string(),
            start: hands.join("/"),
            moves: account.written(game),
            result: ending.as_ref().and_then(Ending::outcome).map(|outcome| verdicts(game, outcome)),
            ..Record::default()
        };
        let others =
            |ending: &Ending, seat| if seat == self.seat() { TileSet::EMPTY } else { ending.shown(seat) };
        if let Some(ending) = ending {
            let shown: Vec<_> = (0..game.players()).map(|seat| others(ending, seat).to_string()).collect();
            record.tags.extend((!shown.concat().is_empty()).then(|| (SHOWN.into(), shown.join("/"))));
        }
        record
    }

    fn show(&mut self, shown: &str) -> Result<()> {
        let (own, hands) = (self.seat(), Vec::from_iter(shown.split('/')));
        let ending = self.ending.as_mut().ok_or_else(|| Error::usage("the game is not over"))?;
        if hands.len() != self.game.players() {
            return Err(Error::usage("it needs a list of tiles for each seat, with / between them"));
        }
        for (seat, hand) in hands.into_iter().enumerate() {
            let known = if seat == own { ending.shown(own) } else { TileSet::EMPTY };
            (hand.parse::<TileSet>()? - known).iter().try_for_each(|tile| ending.show(seat, tile))?;
        }
        Ok(())
    }
}

impl Record {
    /// The game as the seat whose hand is known saw it.
    pub fn one_hand(&self) -> Result<OneHand> {
        if !self.has_unknown_hands() {
            return Err(Error::usage("it is no game of dominoes in which only one hand is known"));
        }
        let game = Dominoes::from_spec(&self.game.parse()?)?;
        let in_start = |error: Error| error.at(format_args!("bad start {}", quote(&self.start)));
        let (seat, hand) = known_hand(&game, &self.start).map_err(in_start)?;
        let (account, objection) =
            Account::as_far_as_fits(&game, seat, hand, &self.moves).map_err(in_start)?;
        let mut seen = objection.map_or_else(|| Ok(OneHand::new(game, account)), Err)?;
        if let Some(shown) = self.tag(SHOWN) {
            seen.show(shown).map_err(|error| error.at(format_args!("the tag {SHOWN}")))?;
        }
        Ok(seen)
    }
}

fn known_hand(game: &Dominoes, start: &str) -> Result<(Seat, TileSet)> {
    let parts = Vec::from_iter(start.split('/').map(str::trim));
    let known = Vec::from_iter((0..parts.len()).filter(|&seat| parts[seat] != UNKNOWN));
    let (players, has_boneyard) = (game.players(), game.draws() && parts.len() > game.players());
    match known[..] {
        [seat] if seat < players && parts.len() == players + usize::from(has_boneyard) => {
            Ok((seat, parts[seat].parse()?))
        }
        _ => Err(Error::usage(format!(
            "give all {players} hands, or one of them and {UNKNOWN} for each other"
        ))),
    }
}

/// Holds such a record to the rules, and writes its name, start and moves as the game does. Where hidden tiles decide
/// the result, the record's word is taken.
pub(crate) fn check(record: &mut Record) -> Result<(), String> {
    let seen = record.one_hand().map_err(|error| error.to_string())?;
    let Record { game, start, moves, result, .. } = seen.record();
    *record = Record { game, start, moves, ..std::mem::take(record) };
    record.check_seats(seen.game.seats())?;
    match (&seen.ending, result) {
        (Some(_), None) => Ok(()),
        (_, played) => record.check_result(played),
    }
}
