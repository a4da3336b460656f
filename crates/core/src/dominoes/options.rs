//! The options of dominoes, and its name.

use std::fmt;

use crate::random::{Rng, weighted};
use crate::{Error, Result, Spec};

/// Who leads, and with what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead {
    /// The leader is chosen by lot, and leads any tile.
    Draw,
    /// Law 7: the holder of the highest double leads it, or with no double dealt, the heaviest tile.
    Double,
}

/// What the players play for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// The win alone.
    Win,
    /// The pips of the other sides less the winners' own, and never below 0.
    Points,
    /// The pips of the other sides.
    Losers,
    /// The pips in every hand.
    All,
}

impl Scoring {
    /// The values of the option `score`, in the order of the variants.
    const NAMED: [(&str, Self); 4] =
        [("win", Self::Win), ("points", Self::Points), ("losers", Self::Losers), ("all", Self::All)];

    fn option(self) -> String {
        format!("score={}", Self::NAMED[self as usize].0)
    }
}

/// Dominoes with the double-six set. Options that make no difference are dropped, so equal games compare
/// equal and have one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dominoes {
    players: u8,
    hand: u8,
    lead: Lead,
    passes_to_block: u8,
    partners: bool,
    team_count: bool,
    draws: bool,
    scoring: Scoring,
}

impl Default for Dominoes {
    fn default() -> Self {
        Self {
            players: 2,
            hand: 7,
            lead: Lead::Draw,
            passes_to_block: 2,
            partners: false,
            team_count: false,
            draws: false,
            scoring: Scoring::Win,
        }
    }
}

impl Dominoes {
    /// The game that a name such as `dominoes:players=4` stands for.
    pub fn from_spec(spec: &Spec) -> Result<Self> {
        spec.allow(&["players", "hand", "lead", "block", "partners", "count", "draw", "score", "rules"])?;
        // `rules` only changes the defaults, so other options override it.
        let partnership = spec.choice("rules", &[("partnership", ())])?.is_some();
        let players = spec.number("players", 2..=4)?.unwrap_or(if partnership { 4 } else { 2 });
        let hand = spec
            .number("hand", 1..=28 / players)
            .map_err(|error| error.at(format_args!("with {players} players")))?
            .unwrap_or(7);
        let lead = spec.choice("lead", &[("draw", Lead::Draw), ("double", Lead::Double)])?;
        let all_must_pass = spec.choice("block", &[("two", false), ("all", true)])?.unwrap_or(partnership);
        let partners = spec.switch("partners")?.unwrap_or(players == 4);
        if partners && players != 4 {
            return Err(Error::usage(format!("partners=yes needs players=4, not {players}")));
        }
        let team_count = spec.choice("count", &[("player", false), ("team", true)])?.unwrap_or(partnership);
        let usual_scoring = if partnership { Scoring::Losers } else { Scoring::Win };
        Ok(Self {
            players,
            hand,
            lead: lead.unwrap_or(Lead::Draw),
            passes_to_block: if all_must_pass { players } else { 2 },
            partners,
            team_count: team_count && partners,
            draws: spec.switch("draw")?.unwrap_or(false) && players * hand < 28,
            scoring: spec.choice("score", &Scoring::NAMED)?.unwrap_or(usual_scoring),
        })
    }

    /// Any table, with the options that people use most drawn most often.
    pub(super) fn with_random_options(rng: &mut Rng) -> Self {
        let players = 2 + weighted(rng, &[3.5, 2.0, 4.5]) as u8;
        let hand = loop {
            let sizes = [0.3, 1.0, 1.5, 20.0, 4.0, 66.0, 1.5, 3.0, 1.0, 0.3, 0.3, 0.3, 0.5];
            let hand = 2 + weighted(rng, &sizes) as u8;
            if players * hand <= 28 {
                break hand;
            }
        };
        let mut is_drawn = |chance: f32| weighted(rng, &[chance, 1.0 - chance]) == 0;
        let partners = players == 4 && is_drawn(0.85);
        Self {
            players,
            hand,
            lead: if is_drawn(0.15) { Lead::Double } else { Lead::Draw },
            passes_to_block: if is_drawn(0.6) { players } else { 2 },
            partners,
            team_count: partners && is_drawn(0.6),
            draws: players * hand < 28 && is_drawn(0.35),
            scoring: Scoring::NAMED[weighted(rng, &[5.0, 1.8, 2.4, 0.8])].1,
        }
    }

    /// 2, 3 or 4.
    #[inline(always)]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    /// The tiles dealt to each player.
    #[inline(always)]
    pub fn hand_size(&self) -> usize {
        self.hand.into()
    }

    /// Who leads.
    #[inline(always)]
    pub fn lead(&self) -> Lead {
        self.lead
    }

    /// The same game under another lead rule.
    #[must_use]
    pub fn with_lead(self, lead: Lead) -> Self {
        Self { lead, ..self }
    }

    /// The passes in a row that block the game.
    #[inline(always)]
    pub fn passes_to_block(&self) -> usize {
        self.passes_to_block.into()
    }

    /// What to tell someone whose game went on after two passes, if these rules end it there and most tables do not.
    pub fn early_block_note(&self) -> Option<String> {
        let usual = Self { passes_to_block: self.players, ..*self };
        (usual != *self).then(|| {
            format!(
                "two passes in a row block this game, and with block=all ({usual}) every player must pass"
            )
        })
    }

    /// Whether seats 0 and 2 play against 1 and 3.
    #[inline(always)]
    pub fn partners(&self) -> bool {
        self.partners
    }

    /// Whether partners add their pips in a blocked game.
    #[inline(always)]
    pub fn team_count(&self) -> bool {
        self.team_count
    }

    /// Whether a player who cannot go draws from the boneyard. It is false if every tile is dealt.
    #[inline(always)]
    pub fn draws(&self) -> bool {
        self.draws
    }

    /// Whether the winner scores the pips that are left.
    #[inline(always)]
    pub fn for_points(&self) -> bool {
        self.scoring != Scoring::Win
    }

    /// What the winner scores.
    #[inline(always)]
    pub fn scoring(&self) -> Scoring {
        self.scoring
    }

    /// The tiles in the boneyard before the lead.
    #[inline(always)]
    pub(super) fn boneyard_size(&self) -> usize {
        if self.draws { 28 - self.players() * self.hand_size() } else { 0 }
    }

    /// Refuses the draw game and play for points on behalf of `what`, which cannot serve them, and says what to use
    /// `instead`.
    pub fn require_block_for_wins(&self, what: &str, instead: &str) -> Result<()> {
        let options = match (self.draws, self.for_points()) {
            (false, false) => return Ok(()),
            (true, false) => "draw=yes".into(),
            (false, true) => self.scoring.option(),
            (true, true) => format!("draw=yes or {}", self.scoring.option()),
        };
        Err(Error::usage(format!(
            "{what} is for the block game played for wins, not for {options}; {instead}"
        )))
    }
}

impl fmt::Display for Dominoes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = [
            (self.players != 2, format!("players={}", self.players)),
            (self.hand != 7, format!("hand={}", self.hand)),
            (self.lead == Lead::Double, "lead=double".into()),
            (self.passes_to_block != 2, "block=all".into()),
            (self.players == 4 && !self.partners, "partners=no".into()),
            (self.team_count, "count=team".into()),
            (self.draws, "draw=yes".into()),
            (self.for_points(), self.scoring.option()),
        ];
        let given: Vec<_> =
            options.into_iter().filter_map(|(given, option)| given.then_some(option)).collect();
        write!(f, "dominoes{}{}", if given.is_empty() { "" } else { ":" }, given.join(","))
    }
}
