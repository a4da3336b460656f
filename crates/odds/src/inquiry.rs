//! A question that has been checked, and the work that answers it.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use parlour_core::dominoes::{Account, Deals, Dominoes, TileSet};
use parlour_core::draughts::{self, Draughts};
use parlour_core::{AnyGame, Context, Error, Game, Player, Result, text};
use parlour_openhand::all_deals::{LARGEST_HAND, Shard};

use crate::dealing::Strata;
use crate::findings::{Findings, Rows, Unseen};
use crate::folder::Folder;
use crate::listing::{self, Listing, Method, Walk, out_of_reach};
use crate::odds::{Group, Results};
use crate::sampling::{Dealer, GAMES_A_TRIAL_HAND, Seating, resume};
use crate::spread::{Courier, Job, on_threads};
use crate::study::Study;
use crate::tally::{Sums, Tally, certain};
use crate::traits::Traits;
use crate::{By, Cast, Question, all_deals};

const MAX_GAMES: u64 = 10_000_000_000;
const LEAST_GAMES_OF_A_STUDY: u64 = 10_000;

/// A [`Question`] that can be answered.
pub struct Inquiry {
    question: Question,
    setting: Setting,
    dealer: OnceLock<Dealer>,
}

enum Setting {
    Draughts(Seating<Draughts>, Vec<draughts::Move>),
    Dominoes(Seating<Dominoes>, Option<Box<Account>>),
}

impl Inquiry {
    pub(crate) fn new(question: &Question, cast: Cast, context: &Context) -> Result<Self> {
        let refuse = |message: &str| Err(Error::usage(message));
        let (any_game, has_moves) = (question.game.parse::<AnyGame>()?, !question.moves.trim().is_empty());
        let least_games = if question.study { LEAST_GAMES_OF_A_STUDY } else { 1 };
        if let Some(games) = question.games.filter(|games| !(least_games..=MAX_GAMES).contains(games)) {
            let [least, most] = [least_games, MAX_GAMES].map(text::thousands);
            let when = if question.study { " with --study" } else { "" };
            return refuse(&format!("--games must be from {least} to {most}{when}, not {games}"));
        }
        let setting = match (any_game, &question.hand) {
            (AnyGame::Draughts(_), hand) if hand.is_some() || question.by.is_some() || question.study => {
                return refuse("--hand, --by and --study are for dominoes, since draughts has no hands");
            }
            (AnyGame::Draughts(game), _) => {
                let history = game.play_written(&mut draughts::State::default(), &question.moves)?;
                Setting::Draughts(seat(game, cast.draughts, question, context)?, history)
            }
            (_, None) if has_moves => {
                return refuse("--moves needs --hand, the seat's tiles as they were dealt");
            }
            (_, Some(_)) if question.study => {
                return refuse("--study compares all hands, so it takes no --hand");
            }
            (AnyGame::Dominoes(game), hand) => {
                let account = hand.as_ref().map(|hand| {
                    let hand = hand.parse().map_err(|error: Error| error.at("--hand"))?;
                    Account::new(&game, question.seat, hand, &question.moves).map(Box::new)
                });
                Setting::Dominoes(seat(game, cast.dominoes, question, context)?, account.transpose()?)
            }
        };
        let question = Question { game: any_game.to_string(), ..question.clone() };
        Ok(Self { question, setting, dealer: OnceLock::new() })
    }

    pub(crate) fn check_reach(&self, context: &Context) -> Result<()> {
        match &self.setting {
            _ if self.question.games.is_some() || self.all_deals().is_some() => Ok(()),
            Setting::Draughts(..) => Err(out_of_reach("draughts has too many lines of play")),
            Setting::Dominoes(seating, account) => listing::check_reach(seating, account.as_deref(), context),
        }
    }

    /// Does the work. With a folder `out`, it also writes tables and a report there, and the solver of all
    /// deals keeps its shards there, so that the same call goes on from where it was stopped.
    pub fn answer(&self, out: Option<&Path>, context: &Context) -> Result<Findings> {
        let folder = out.map(|out| Folder::open(out, &self.question)).transpose()?;
        let (mut hands, mut solving_time, mut tally) = (Vec::new(), None, Tally::default());
        if let Some(game) = self.all_deals() {
            let (shards, courier) =
                (folder.as_ref().map(Folder::shards), Courier::new(&self.question, Vec::new(), context)?);
            let shards = all_deals::solve(&game, self.question.seat, shards.as_deref(), courier, context)?;
            solving_time = Some(shards.iter().map(Shard::cpu_time).sum::<Duration>());
            hands.extend(
                shards.iter().flat_map(Shard::hands).map(|(hand, counts)| (hand, Sums::counted(counts))),
            );
            hands.retain(|(_, sums)| sums.deals > 0);
            hands.sort_unstable_by_key(|(hand, _)| hand.0);
        } else {
            tally = self.gather(Job::Main, context)?;
            if self.question.games.is_none() {
                hands.extend(
                    std::mem::take(&mut tally.sums)
                        .into_iter()
                        .map(|(hand, sums)| (TileSet(hand as u32), sums)),
                );
            }
        }
        hands.iter().for_each(|(hand, sums)| tally.at(Traits::of(*hand).0).merge(sums));
        let findings = self.conclude(&tally, &hands, context)?;
        if let Some(folder) = folder {
            folder.write(&findings, if self.question.hand.is_none() { &hands } else { &[] }, solving_time)?;
        }
        Ok(findings)
    }

    /// Whether the work is long enough to be worth a folder that it can be resumed from.
    pub fn is_long(&self) -> bool {
        self.all_deals().is_some_and(|game| game.hand_size() > 5)
    }

    /// The game, if the question is one for the solver of all deals.
    pub(crate) fn all_deals(&self) -> Option<Dominoes> {
        let Setting::Dominoes(seating @ Seating { game, .. }, None) = &self.setting else { return None };
        let fits =
            game.players() == 2 && game.hand_size() <= LARGEST_HAND && Method::of(seating) == Method::Solve;
        (fits && self.question.games.is_none()).then_some(*game)
    }

    pub(crate) fn has_units(&self, job: Job, units: &Range<u64>) -> bool {
        units.start < units.end && units.end <= self.units(job)
    }

    fn units(&self, job: Job) -> u64 {
        match (job, self.question.games, &self.setting) {
            (Job::Main, Some(games), _) => games,
            (Job::Main, None, Setting::Dominoes(seating, account)) => {
                Listing::new(&seating.game, account.as_deref()).units()
            }
            (Job::Trial, Some(games), _) if self.question.study => {
                games / 2 / GAMES_A_TRIAL_HAND * GAMES_A_TRIAL_HAND
            }
            _ => 0,
        }
    }

    fn label(&self, job: Job) -> &'static str {
        match (job, self.question.games) {
            (Job::Main, Some(_)) => "Playing",
            (Job::Main, None) => "Going through every deal",
            (Job::Trial, _) => "Testing the rule of thumb",
        }
    }

    fn gather(&self, job: Job, context: &Context) -> Result<Tally> {
        let files = match &self.setting {
            Setting::Draughts(seating, _) => seating.files(),
            Setting::Dominoes(seating, _) => seating.files(),
        };
        let tally = match Courier::new(&self.question, files, context)? {
            Some(courier) => courier.gather(self.label(job), job, self.units(job), context)?,
            None => self.work(job, 0..self.units(job), context)?,
        };
        if let Some((_, reason)) = &tally.first_fault {
            context.warn(&format!(
                "{} games were lost by a fault; the first: {reason}",
                text::thousands(tally.faults)
            ));
        }
        Ok(tally)
    }

    /// Does some units of a job on this machine.
    pub(crate) fn work(&self, job: Job, units: Range<u64>, context: &Context) -> Result<Tally> {
        let (label, seed) = (self.label(job), self.question.seed);
        match (&self.setting, self.dealer()) {
            (Setting::Draughts(seating, history), _) => on_threads(label, units, context, || {
                let mut agents = seating.agents();
                move |index, tally: &mut Tally| {
                    let mut playing = resume(&seating.game, draughts::State::default(), history);
                    let verdict = seating.finish(&mut playing, &mut agents, (seed, index), tally)?;
                    tally.at(Traits::default().0).add(certain(verdict, false));
                    Ok(())
                }
            }),
            (Setting::Dominoes(seating, _), Some(dealer)) => on_threads(label, units, context, || {
                let (dealer, mut agents) =
                    (if job == Job::Trial { &Dealer::Trial } else { dealer }, seating.agents());
                move |index, tally: &mut Tally| dealer.play(seating, &mut agents, (seed, index), tally)
            }),
            (Setting::Dominoes(seating, account), None) => {
                let listing = &Listing::new(&seating.game, account.as_deref());
                on_threads(label, units, context, || {
                    let mut walk = Walk::new(seating, context);
                    move |unit, tally: &mut Tally| listing.add(unit, &mut walk, tally)
                })
            }
        }
    }

    /// The source of deals, if dominoes is sampled.
    fn dealer(&self) -> Option<&Dealer> {
        let Setting::Dominoes(seating, account) = &self.setting else { return None };
        let (games, by) = (self.question.games?, self.counts().first().copied());
        Some(self.dealer.get_or_init(|| Dealer::new(seating, account.as_deref(), by, games)))
    }

    /// The counts to group by. A sample is dealt by the first.
    fn counts(&self) -> Vec<By> {
        let Question { by, study, .. } = self.question;
        by.into_iter().chain(By::ALL.into_iter().filter(|&other| study && Some(other) != by)).collect()
    }

    /// The findings from a `tally` by traits, and from the sums of all `hands` if the odds are exact.
    fn conclude(&self, tally: &Tally, hands: &[(TileSet, Sums)], context: &Context) -> Result<Findings> {
        let group = |(&key, &sums): (&u64, &Sums)| {
            let traits = Traits(key as u32);
            Group { traits, sums, weight: self.dealer().map_or(1.0, |dealer| dealer.weight(traits)) }
        };
        let sampled = self.question.games.is_some();
        let mut results =
            Results { groups: tally.sums.iter().map(group).collect(), sampled, tells_blocks: false };
        let (mut rows, mut unseen, mut sees_all) = (Vec::new(), Vec::new(), false);
        if let Setting::Dominoes(seating @ Seating { game, seat, .. }, account) = &self.setting {
            results.tells_blocks = sampled || Method::of(seating) != Method::Solve;
            let table = |by| Rows { by, odds: results.by(by), shares: Strata::new(game, *seat, by).shares() };
            rows.extend(self.counts().into_iter().map(table));
            sees_all = seating.agents().iter().any(|agent| agent.sees_all());
            if let Some(account) = account {
                let chances = Deals::new(game, &account.view).holding_chances();
                let seats = |index: usize| chances[..game.players()].iter().map(|seat| seat[index]).collect();
                unseen.extend(
                    account.view.unseen().iter().map(|tile| Unseen { tile, seats: seats(tile.index()) }),
                );
                unseen.reverse();
            }
        }
        let overall = results.such_that(|_| true).ok_or_else(|| Error::failure("no game was played"))?;
        let study = match (self.question.study, sampled) {
            (false, _) => None,
            (true, false) => Some(Study::new(
                &results,
                &overall,
                hands.iter().map(|&(hand, sums)| (Traits::of(hand), sums)),
            )),
            (true, true) => {
                let trial = self.gather(Job::Trial, context)?.sums;
                Some(Study::new(
                    &results,
                    &overall,
                    trial.iter().map(|(&key, &sums)| (Traits(key as u32), sums)),
                ))
            }
        };
        Ok(Findings {
            overall,
            question: self.question.clone(),
            sees_all,
            faults: tally.faults,
            rows,
            unseen,
            study,
        })
    }
}

fn seat<G: Game>(
    game: G,
    cast: fn(&G, &str, &Context) -> Result<Player<G>>,
    Question { seat, agent, against, .. }: &Question,
    context: &Context,
) -> Result<Seating<G>> {
    if *seat >= game.seats() {
        return Err(Error::usage(format!("the seats of {game} are 0 to {}, not {seat}", game.seats() - 1)));
    }
    let agent = cast(&game, agent, context)?;
    let against = if agent.name() == against { agent.clone() } else { cast(&game, against, context)? };
    Ok(Seating { game, seat: *seat, players: [agent, against] })
}
