//! A question that has been checked, and the work that answers it.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use parlour_agents::{Roster, check_for_series, player};
use parlour_core::dominoes::{Account, Deals, Dominoes, TileSet};
use parlour_core::{Error, Playing, Result, text};
use parlour_jobs::stored::Sources;
use parlour_jobs::{Context, Stop, Task, Work};
use parlour_openhand::all_deals::{LARGEST_HAND, Shard};
use parlour_report::{Qualification, Qualifications};
use serde::{Deserialize, Serialize};

use crate::dealing::Strata;
use crate::findings::{Findings, Inference, Rows, Unseen};
use crate::folder::OddsFolder;
use crate::hedging::{Hedging, has_evidence};
use crate::leading::Way;
use crate::listing::{self, Listing, Method, Walk, out_of_reach};
use crate::odds::{Group, Kind, Odds, Results};
use crate::sampling::{AnySeating, Counter, Dealer, GAMES_A_TRIAL_HAND, Seating};
use crate::study::Study;
use crate::tally::{Sums, Tally};
use crate::traits::Traits;
use crate::{Advice, By, Question, all_deals};

const MAX_GAMES: u64 = 10_000_000_000;
const MIN_GAMES_OF_A_STUDY: u64 = 10_000;
/// The most games against unknown players that an answer includes.
const HEDGED_GAMES: u64 = 10_000;

/// A [`Question`] that has been checked and is within reach. Making one takes a moment and writes nothing.
pub struct Query {
    question: Question,
    setting: Setting,
    sources: Sources,
    /// Those of its players.
    qualifications: Qualifications,
    dealer: OnceLock<Dealer>,
    listing: OnceLock<Listing>,
    /// With rows by lead, the question after each.
    leads: Vec<Query>,
}

#[allow(clippy::large_enum_variant, reason = "a query has only one")]
enum Setting {
    Games(Box<dyn AnySeating>),
    Hands(Seating<Dominoes>, Option<Box<Account>>),
}

/// The games or deals of a question, the games on which its rule of thumb is tested, or those that are led in
/// one way.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Phase {
    Main,
    Trial,
    Led(Way),
}

struct Counting<'a> {
    query: &'a Query,
    phase: Phase,
    context: &'a Context,
}

impl Work for Counting<'_> {
    type Output = Tally;

    fn worker(&self) -> impl FnMut(Range<u64>, &Stop<'_>) -> Result<Tally> {
        let mut count = self.query.counter(self.phase, self.context);
        move |mut units, stop| {
            let mut tally = Tally::default();
            units.try_for_each(|unit| stop.check().and_then(|()| count(unit, &mut tally))).map(|()| tally)
        }
    }

    /// An agent in the calling program cannot be made from its name on another machine.
    fn task(&self, context: &Context) -> Result<Option<Task>> {
        let Query { question, sources, .. } = self.query;
        let can_travel = [&question.agent, &question.against].iter().all(|name| !context.is_host_agent(name));
        let task =
            || parlour_jobs::task(("odds", &question.game), &(question, self.phase), &sources.files, context);
        can_travel.then(task).transpose()
    }
}

impl Query {
    /// A question about any game, whose games are sampled from its own start.
    pub fn of_games<G: Roster>(game: &G, question: &Question, context: &Context) -> Result<Self> {
        let game = &question.rules(game)?;
        if question.hand.is_some() || question.by.is_some() || question.study {
            return Err(Error::usage(format!("--hand, --by and --study are for dominoes, not for {game}")));
        } else if game.has_hidden_information() && !question.moves.trim().is_empty() {
            return Err(Error::usage(format!("--moves cannot be used with {game}, whose start is hidden")));
        }
        let start = game.start(&mut parlour_core::random::stream(question.seed, 0, 0));
        Playing::after(game, start, &question.moves).map_err(|error| error.about("moves"))?;
        let query = Self::new(game, question, |seating| Setting::Games(Box::new(seating)), context)?;
        question
            .games
            .map(|_| query)
            .ok_or_else(|| out_of_reach(&format!("{game} has too many lines of play")))
    }

    /// A question about dominoes, which may also be exact, be about one hand, or compare hands.
    pub fn of_hands(game: &Dominoes, question: &Question, context: &Context) -> Result<Self> {
        let game = &question.rules(game)?;
        let account = match &question.hand {
            None if !question.moves.trim().is_empty() => {
                return Err(
                    Error::usage("--moves needs --hand, the seat's tiles as they were dealt").about("moves")
                );
            }
            Some(_) if question.study => {
                return Err(Error::usage("--study compares all hands, so it takes no --hand").about("study"));
            }
            Some(hand) => {
                let hand = hand.parse().map_err(|error: Error| error.at("--hand").about("hand"))?;
                let account = |moves, key| {
                    Account::new(game, question.seat, hand, moves).map_err(|error| error.about(key))
                };
                Some(Box::new(account("", "hand").and_then(|_| account(&question.moves, "moves"))?))
            }
            None => None,
        };
        let leads = match question.by {
            Some(By::Lead) if account.is_none() => Way::check(game, question).map(|()| Vec::new())?,
            Some(By::Lead) => Self::after_leads(game, question, account.as_deref(), context)?,
            _ => Vec::new(),
        };
        let query =
            Self { leads, ..Self::new(game, question, |seating| Setting::Hands(seating, account), context)? };
        if let (Setting::Hands(seating, account), None, None) =
            (&query.setting, question.games, query.all_deals())
        {
            listing::check_reach(seating, account.as_deref(), context)?;
        }
        Ok(query)
    }

    /// The question after each tile that can be led, for all that the seat knows.
    fn after_leads(
        game: &Dominoes,
        question: &Question,
        account: Option<&Account>,
        context: &Context,
    ) -> Result<Vec<Self>> {
        let Some(hand) =
            account.filter(|account| account.history.is_empty()).map(|account| account.view.hand())
        else {
            return Err(Error::usage("--by lead takes no --moves").about("by"));
        };
        let leads = TileSet::ALL.iter().map(|tile| tile.to_string());
        let possible = leads.filter(|lead| Account::new(game, question.seat, hand, lead).is_ok());
        possible
            .map(|moves| Self::of_hands(game, &Question { moves, by: None, ..question.clone() }, context))
            .collect()
    }

    fn new<G: Roster>(
        game: &G,
        question: &Question,
        setting: impl FnOnce(Seating<G>) -> Setting,
        context: &Context,
    ) -> Result<Self> {
        let Question { seat, agent, against, .. } = question;
        let min_games = if question.study { MIN_GAMES_OF_A_STUDY } else { 1 };
        if let Some(games) = question.games.filter(|games| !(min_games..=MAX_GAMES).contains(games)) {
            let [least, most] = [min_games, MAX_GAMES].map(text::thousands);
            let when = if question.study { " with --study" } else { "" };
            return Err(Error::usage(format!("--games must be from {least} to {most}{when}, not {games}"))
                .about("games"));
        } else if *seat >= game.seats() {
            let last = game.seats() - 1;
            return Err(
                Error::usage(format!("the seats of {game} are 0 to {last}, not {seat}")).about("seat")
            );
        }
        let named = |name, key| player(game, name, context).map_err(|error| error.about(key));
        let agent = named(agent, "agent")?;
        let against = if agent.spec() == against { agent.clone() } else { named(against, "against")? };
        let players = [agent, against];
        let series = question.series(game)?;
        if series.is_some() && question.games.is_none() {
            return Err(
                Error::usage("series are sampled, so --to takes --games N and not --exact").about("to")
            );
        } else if series.is_some() {
            check_for_series(game, [&question.agent, &question.against], context)?;
        }
        let standing = series.as_ref().map(|series| series.standing().to_vec());
        Ok(Self {
            question: Question { game: game.to_string(), standing, ..question.clone() },
            sources: Sources::of(game, &players),
            qualifications: Qualifications::of_players(game, &players),
            setting: setting(Seating { game: game.clone(), seat: *seat, players, series }),
            dealer: OnceLock::new(),
            listing: OnceLock::new(),
            leads: Vec::new(),
        })
    }

    /// Does a task of the kind `odds`, whose question `query` checks.
    pub fn serve(
        task: &Task,
        query: impl FnOnce(&Question) -> Result<Self>,
        context: &Context,
    ) -> Result<Vec<u8>> {
        let (question, phase) = parlour_jobs::decode(&task.payload)?;
        let query = query(&question)?;
        if task.units.end > query.units(phase) {
            return Err(Error::failure("a task of odds does not fit its question"));
        }
        parlour_jobs::serve(&Counting { query: &query, phase, context }, task, context)
    }

    /// Its players, and their files.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// What to tell the player of its hand. Once another seat has moved, that holds for players who are not known.
    pub fn advise(&self, context: &Context) -> Result<Advice> {
        let Setting::Hands(seating, Some(account)) = &self.setting else {
            return Err(Error::usage("advice is for one hand of dominoes"));
        };
        Advice::new(
            seating,
            account,
            self.question.games.unwrap_or(HEDGED_GAMES),
            self.question.seed,
            context,
        )
    }

    /// The odds against unknown players from so many games, if another seat has moved. They are of one game.
    fn hedge(&self, games: u64, context: &Context) -> Result<Option<Inference>> {
        let Setting::Hands(seating, Some(account)) = &self.setting else { return Ok(None) };
        if !has_evidence(account) || seating.series.is_some() {
            return Ok(None);
        }
        let hedging = Hedging::new(seating, account, &[None], self.question.seed, context)?;
        let tally = hedging.gather(games, context)?.remove(0);
        let players = hedging.models.iter().chain(&seating.players[..1]);
        let qualifications = Qualifications::of_players(&seating.game, players);
        let kind = Kind { sampled: true, tells_blocks: true, for_points: seating.is_for_points() };
        Ok(self.inference(&tally, kind, qualifications).map(|found| Inference { is_hedged: true, ..found }))
    }

    /// What the evidence in `tally` gives, if there is any.
    fn inference(&self, tally: &Tally, kind: Kind, qualifications: Qualifications) -> Option<Inference> {
        let Setting::Hands(seating, Some(account)) = &self.setting else { return None };
        let evidence = tally.evidence.as_ref()?;
        Some(Inference {
            odds: Odds::given(evidence, kind)?,
            qualifications: qualifications.with(Qualification::Forfeits(tally.faults)),
            is_hedged: false,
            unseen: Unseen::all(&seating.game, &account.view, evidence.holding_chances()),
        })
    }

    /// Does the work. With a folder `out`, it also writes tables and a report there, and the solver of all
    /// deals keeps its shards there, so that the same call resumes from where it was stopped.
    pub fn answer(&self, out: Option<&Path>, context: &Context) -> Result<Findings> {
        let folder =
            out.map(|out| OddsFolder::open(out, &self.question, &self.sources, context)).transpose()?;
        let (mut hands, mut solving_time, mut tally) = (Vec::new(), None, Tally::default());
        if let Some(game) = self.all_deals() {
            let shards = folder.as_ref().map(OddsFolder::shards);
            let shards = all_deals::solve(&game, self.question.seat, shards.as_deref(), context)?;
            solving_time = Some(shards.iter().map(Shard::cpu_time).sum::<Duration>());
            hands.extend(
                shards.iter().flat_map(Shard::hands).map(|(hand, counts)| (hand, Sums::counted(counts))),
            );
            hands.retain(|(_, sums)| sums.deals > 0);
            hands.sort_unstable_by_key(|(hand, _)| hand.0);
        } else {
            tally = self.gather(Phase::Main, context)?;
            if self.question.games.is_none() {
                hands.extend(
                    std::mem::take(&mut tally.sums)
                        .into_iter()
                        .map(|(hand, sums)| (TileSet(hand as u32), sums)),
                );
            }
        }
        hands.iter().for_each(|(hand, sums)| tally.at(Traits::of(*hand).0).merge(sums));
        let mut findings = self.conclude(&tally, &hands, context)?;
        findings.leads =
            self.leads.iter().rev().map(|lead| lead.answer(None, context)).collect::<Result<_>>()?;
        if self.question.by == Some(By::Lead) && self.question.hand.is_none() {
            for way in Way::ALL {
                let mut led = self.conclude(&self.gather(Phase::Led(way), context)?, &[], context)?;
                led.question.moves = way.name().into();
                findings.leads.push(led);
            }
        }
        findings.leads.sort_by(|a, b| b.overall.merit().total_cmp(&a.overall.merit()));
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
    fn all_deals(&self) -> Option<Dominoes> {
        let Setting::Hands(seating @ Seating { game, .. }, None) = &self.setting else { return None };
        let fits =
            game.players() == 2 && game.hand_size() <= LARGEST_HAND && Method::of(seating) == Method::Solve;
        (fits && self.question.games.is_none()).then_some(*game)
    }

    fn units(&self, phase: Phase) -> u64 {
        match (phase, self.question.games) {
            (Phase::Main | Phase::Led(_), games) => {
                games.or_else(|| self.listing().map(Listing::units)).unwrap_or(0)
            }
            (Phase::Trial, games) => games.unwrap_or(0) / 2 / GAMES_A_TRIAL_HAND * GAMES_A_TRIAL_HAND,
        }
    }

    fn gather(&self, phase: Phase, context: &Context) -> Result<Tally> {
        let label = match (phase, self.question.games) {
            (Phase::Main, Some(_)) => "Playing",
            (Phase::Main, None) => "Going through every deal",
            (Phase::Led(_), _) => "Trying a way to lead",
            (Phase::Trial, _) => "Testing the rule of thumb",
        };
        let (mut tally, units) = (Tally::default(), self.units(phase));
        parlour_jobs::map(&Counting { query: self, phase, context }, 0..units, context, |done, more| {
            tally.merge(more);
            context.progress(label, done.end, units);
            Ok(ControlFlow::Continue(()))
        })?;
        if let Some((_, reason)) = &tally.first_fault {
            context.warn(&format!(
                "{} games were lost by a fault; the first: {reason}",
                text::thousands(tally.faults)
            ));
        }
        Ok(tally)
    }

    fn counter<'a>(&'a self, phase: Phase, context: &'a Context) -> Counter<'a> {
        let seed = self.question.seed;
        match (&self.setting, self.listing()) {
            (Setting::Games(seating), _) => seating.counter(seed, &self.question.moves),
            (Setting::Hands(seating, _), Some(listing)) => {
                let mut walk = Walk::new(seating, context);
                Box::new(move |unit, tally| listing.add(unit, &mut walk, tally))
            }
            (Setting::Hands(seating, _), None) => {
                let own = if let Phase::Led(way) = phase { Dealer::Led(way) } else { Dealer::Trial };
                let main = self.dealer().filter(|_| phase == Phase::Main);
                let mut agents = seating.agents();
                Box::new(move |index, tally| {
                    main.unwrap_or(&own).play(seating, &mut agents, seed, index, tally)
                })
            }
        }
    }

    /// The deals to go through, if the odds of dominoes are exact.
    fn listing(&self) -> Option<&Listing> {
        let (Setting::Hands(seating, account), None) = (&self.setting, self.question.games) else {
            return None;
        };
        Some(self.listing.get_or_init(|| Listing::new(&seating.game, account.as_deref())))
    }

    /// The source of deals, if dominoes is sampled.
    fn dealer(&self) -> Option<&Dealer> {
        let Setting::Hands(seating, account) = &self.setting else { return None };
        let (games, by) = (self.question.games?, self.counts().first().copied());
        Some(self.dealer.get_or_init(|| Dealer::new(seating, account.as_deref(), by, games)))
    }

    /// The counts to group by. A sample is dealt by the first.
    fn counts(&self) -> Vec<By> {
        let Question { by, study, .. } = self.question;
        let by = by.filter(|&by| by != By::Lead);
        by.into_iter().chain(By::ALL.into_iter().filter(|&other| study && Some(other) != by)).collect()
    }

    /// The findings from a `tally` by traits, and from the sums of all `hands` if the odds are exact.
    fn conclude(&self, tally: &Tally, hands: &[(TileSet, Sums)], context: &Context) -> Result<Findings> {
        let (counts, mut told_apart) = (self.counts(), BTreeMap::<Traits, Sums>::new());
        for (&key, sums) in &tally.sums {
            told_apart.entry(Traits(key as u32).needed_for(&counts)).or_default().merge(sums);
        }
        let group = |(traits, sums)| Group {
            traits,
            sums,
            weight: self.dealer().map_or(1.0, |dealer| dealer.weight(traits)),
        };
        let results = Results { groups: told_apart.into_iter().map(group).collect(), kind: self.kind() };
        let overall = results.such_that(|_| true).ok_or_else(|| Error::failure("no game was played"))?;
        let study = self.question.study.then(|| self.study(&results, &overall, hands, context));
        let hedged_games = self.question.games.map_or(HEDGED_GAMES, |games| games.min(HEDGED_GAMES));
        let mut findings = Findings {
            overall,
            qualifications: self.qualifications.clone().with(Qualification::Forfeits(tally.faults)),
            inferred: self.inference(tally, results.kind, self.qualifications.clone()),
            hedged: self.hedge(hedged_games, context)?,
            leads: Vec::new(),
            question: self.question.clone(),
            series: None,
            sees_all: false,
            has_boneyard: false,
            faults: tally.faults,
            rows: Vec::new(),
            unseen: Vec::new(),
            study: study.transpose()?,
        };
        let Setting::Hands(seating @ Seating { game, seat, .. }, account) = &self.setting else {
            // Nothing is hidden, so the moves show nothing new.
            let qualifications = findings.qualifications.clone();
            findings.inferred =
                Some(Inference { odds: overall, qualifications, is_hedged: false, unseen: Vec::new() });
            return Ok(findings);
        };
        let table = |by| Rows { by, odds: results.by(by), shares: Strata::new(game, *seat, by).shares() };
        findings.rows = counts.into_iter().map(table).collect();
        findings.sees_all = seating.agents().iter().any(|agent| agent.sees_all());
        findings.series.clone_from(&seating.series);
        findings.has_boneyard = game.draws();
        if let Some(Account { view, .. }) = account.as_deref() {
            findings.unseen = Unseen::all(game, view, Deals::new(game, view).holding_chances());
        }
        Ok(findings)
    }

    fn kind(&self) -> Kind {
        let sampled = self.question.games.is_some();
        match &self.setting {
            Setting::Games(seating) => {
                Kind { sampled, tells_blocks: false, for_points: seating.is_for_points() }
            }
            Setting::Hands(seating, _) => Kind {
                sampled,
                tells_blocks: seating.series.is_none() && (sampled || Method::of(seating) != Method::Solve),
                for_points: seating.is_for_points(),
            },
        }
    }

    /// Its rules of thumb are tested on all `hands` if the odds are exact, and otherwise on a trial of their own.
    fn study(
        &self,
        results: &Results,
        overall: &Odds,
        hands: &[(TileSet, Sums)],
        context: &Context,
    ) -> Result<Study> {
        if !results.kind.sampled {
            return Ok(Study::new(
                results,
                overall,
                hands.iter().map(|&(hand, sums)| (Traits::of(hand), sums)),
            ));
        }
        let trial = self.gather(Phase::Trial, context)?.sums;
        Ok(Study::new(results, overall, trial.iter().map(|(&key, &sums)| (Traits(key as u32), sums))))
    }
}
