//! Findings as text, tables and plots.

use parlour_core::text::thousands;
use parlour_report::{Axis, Cell, Estimate, Lines, Section, Table};

use crate::findings::Rows;
use crate::rule::Worth;
use crate::study::Study;
use crate::{By, Findings, Inference, Odds, Question};

const OPEN_HANDS: &str = "These are open-hand figures: `open` sees every hand, which no real player may.";

impl Findings {
    /// For a terminal or a report.
    pub fn section(&self) -> Section {
        let (Question { game, agent, against, seat, .. }, odds) = (&self.question, &self.overall);
        let played = self.series.as_ref().map_or(game.clone(), |series| format!("{series} of {game}"));
        let mut section = Section::new(format!("Seat {seat} in {played}: {agent} against {against}"));
        if let Some((rule, error)) = self.study.as_ref().map(Study::rule_of_thumb) {
            section =
                section.paragraph(rule.in_words()).figure("The rule's error", error_cell(rule.worth, *error));
        }
        if let Some(points) = odds.points {
            section = section.figure("Points a game", Cell::number(points, 2));
        }
        for (label, chance) in ["Wins", "Draws", "Losses"]
            .into_iter()
            .zip(odds.chances)
            .chain(odds.blocked.map(|chance| ("Blocked", chance)))
        {
            section = section.figure(label, Cell::percent_to(odds.estimate(chance), 2));
        }
        section = section.figure(if self.series.is_some() { "Series" } else { "Deals" }, self.method());
        if self.sees_all {
            section = section.paragraph(OPEN_HANDS);
        }
        if !self.leads.is_empty() {
            section = section.table(self.leads_table());
        }
        if let Some(hedged) = &self.hedged {
            section = self.with_inferences(section, hedged);
        }
        for rows in &self.rows {
            section = section.table(rows.table(self));
            if rows.odds.len() > 1 {
                section = rows.curves(self).into_iter().fold(section, Section::plot);
            }
        }
        // Until somebody passes or law 7 speaks, one unseen tile is as likely as another.
        if self.unseen.windows(2).any(|pair| pair[0].seats != pair[1].seats)
            || !self.question.moves.trim().is_empty()
        {
            section = self.unseen_table().into_iter().fold(section, Section::table);
        }
        if let Some(study) = &self.study {
            section = self.with_study(section, study);
        }
        section.qualified(&self.qualifications)
    }

    /// A title that says who plays, since a plot may be shown away from its report.
    fn titled(&self, subject: &str) -> String {
        let Question { agent, against, .. } = &self.question;
        let against = if agent == against { String::new() } else { format!(" against {against}") };
        let series = self.series.as_ref().map_or(String::new(), |series| format!(", in {series}"));
        format!("{subject}: {agent}{against}{series}{}", if self.sees_all { ", hands shown" } else { "" })
    }

    fn method(&self) -> String {
        let deals = thousands(self.overall.deals);
        match (self.overall.sample, self.overall.counts) {
            (None, Some(counts)) => {
                let [won, drawn, lost] = counts.map(thousands);
                format!("all {deals}: {won} won, {drawn} drawn, {lost} lost")
            }
            (None, None) => format!("all {deals}, with every line of play"),
            (Some(_), Some(_)) => format!("{deals} sampled"),
            (Some(_), None) => format!("{deals} sampled by strata, and weighted back"),
        }
    }

    fn with_inferences(&self, section: Section, hedged: &Inference) -> Section {
        let mut table = Table::new(
            "The other seats' moves as evidence",
            self.columns(&["Deals", "Count", "Wins", "Draws", "Losses"]),
        );
        let shown = if self.has_boneyard { "tiles, draws and passes" } else { "tiles and passes" };
        table.row(odds_row(&format!("All that fit the {shown}"), &self.overall));
        table.row(odds_row("Inferred, against unknown players", &hedged.odds).map(|mut cell| {
            cell.qualify(&hedged.qualifications);
            cell
        }));
        let against = &self.question.against;
        if let Some(inferred) = &self.inferred {
            table.row(odds_row(&format!("Only if they play exactly as {against}"), &inferred.odds));
            return section.table(table);
        }
        let among = if self.overall.sample.is_some() { "any deal that was sampled" } else { "any deal" };
        section.table(table).paragraph(format!("{against} would not have made those moves in {among}."))
    }

    /// The headings of a table of odds, and in a game for points one more.
    fn columns<'a>(&self, headings: &[&'a str]) -> Vec<&'a str> {
        headings.iter().copied().chain(self.overall.points.map(|_| "Points")).collect()
    }

    fn leads_table(&self) -> Table {
        let mut table = Table::new(
            self.titled("Odds by lead"),
            self.columns(&["Lead", "Deals", "Wins", "Draws", "Losses"]),
        );
        self.leads.iter().for_each(|lead| table.row(odds_row(&lead.question.moves, &lead.overall)));
        table
    }

    fn unseen_table(&self) -> Option<Table> {
        let others: Vec<_> =
            (0..self.unseen.first()?.seats.len()).filter(|&seat| seat != self.question.seat).collect();
        let rest = if self.has_boneyard { "Boneyard" } else { "Out of play" };
        let seats = others.iter().map(|seat| format!("Seat {seat}")).chain([rest.into()]);
        let inferred =
            others.iter().filter(|_| self.hedged.is_some()).map(|seat| format!("Seat {seat}, inferred"));
        let mut table =
            Table::new("Unseen tiles", ["Unseen tile".into()].into_iter().chain(seats).chain(inferred));
        for (place, unseen) in self.unseen.iter().enumerate() {
            let hedged = self.hedged.iter().map(|hedged| &hedged.unseen[place]);
            let inferred = hedged.flat_map(|tile| others.iter().map(|&seat| tile.seats[seat]));
            let chances =
                others.iter().map(|&seat| unseen.seats[seat]).chain([unseen.out_of_play()]).chain(inferred);
            table.row([unseen.tile.to_string().into()].into_iter().chain(chances.map(Cell::percent)));
        }
        Some(table)
    }

    fn with_study(&self, mut section: Section, study: &Study) -> Section {
        for rows in self.rows.iter().filter(|rows| rows.by == By::Pips) {
            let shares = rows.shares.iter().map(|(&pips, &share)| (f64::from(pips), share));
            let plot = Lines::new(
                format!("How often each count of pips is dealt in {}", self.question.game),
                Axis::number("Pips in the hand"),
                Axis::percent("Share of deals"),
            );
            section = section.plot(plot.series(format!("seat {}, exact", self.question.seat), shares));
        }
        let mut explained =
            Table::new(self.titled("What the counts predict"), ["Knowing", "Variance of winning explained"]);
        let names = By::ALL.map(By::heading).into_iter().chain(["The whole hand"]);
        for (name, share) in names.zip(study.explained.into_iter().chain([study.explained_by_hand])) {
            explained.row([name.into(), Cell::percent(share)]);
        }
        let heat_map = study.pips_by_doubles.heat_map(self.titled("Chance of winning by pips and doubles"));
        section = section.plot(heat_map).table(explained);
        for (rules, title, heading) in [
            (study.points_rules.as_ref(), "Rules of thumb in points", "Points a game"),
            (Some(&study.rules), "Rules of thumb", "Chance of winning in %"),
        ] {
            let Some(rules) = rules else { continue };
            let mut table = Table::new(self.titled(title), [heading, "Error"]);
            rules.iter().for_each(|(rule, error)| {
                table.row([rule.to_string().into(), error_cell(rule.worth, *error)])
            });
            section = section.table(table);
        }
        section.paragraph(format!(
            "An error is the root mean square gap from a hand's true worth, on {} hands that the rule was not fitted to.",
            thousands(study.test_hands)
        ))
    }
}

fn error_cell(worth: Worth, error: Estimate) -> Cell {
    if worth == Worth::Points { Cell::number(error, 2) } else { Cell::percent_to(error, 1) }
}

fn odds_row(name: &str, odds: &Odds) -> impl Iterator<Item = Cell> {
    let [win, draw, loss] = odds.chances;
    [
        name.into(),
        Cell::count(odds.deals),
        Cell::percent_to(odds.estimate(win), 1),
        Cell::percent(draw),
        Cell::percent(loss),
    ]
    .into_iter()
    .chain(points_cell(odds))
}

fn points_cell(odds: &Odds) -> Option<Cell> {
    odds.points.map(|points| Cell::number(points, 2))
}

impl Rows {
    fn table(&self, findings: &Findings) -> Table {
        let tells_blocks = self.odds.values().any(|odds| odds.blocked.is_some());
        let columns = [self.by.heading(), "Share of deals", "Deals", "Wins", "Draws", "Losses"];
        let mut table = Table::new(
            findings.titled(&format!("Odds by {}", self.by)),
            findings.columns(&columns).into_iter().chain(tells_blocks.then_some("Blocked")),
        );
        for (&key, odds) in &self.odds {
            let [win, draw, loss] = odds.chances;
            let counts =
                [Cell::count(key.into()), Cell::percent_to(self.share(key), 5), Cell::count(odds.deals)];
            let rest = [draw, loss]
                .map(Cell::percent)
                .into_iter()
                .chain(points_cell(odds))
                .chain(odds.blocked.map(Cell::percent));
            table.row(counts.into_iter().chain([Cell::percent_to(odds.estimate(win), 1)]).chain(rest));
        }
        table
    }

    /// The chance of winning by the count, and in a game for points the points too.
    fn curves(&self, findings: &Findings) -> Vec<Lines> {
        let curve = |subject: &str, y: Axis, of: fn(&Odds) -> Option<Estimate>| {
            let points = self.odds.iter().map(|(&key, odds)| Some((f64::from(key), of(odds)?)));
            let x = Axis::number(format!("{} in the hand", self.by.heading()));
            let plot = Lines::new(findings.titled(&format!("{subject} by {}", self.by)), x, y);
            let name = format!("seat {} in {}", findings.question.seat, findings.question.game);
            Some(plot.series(name, points.collect::<Option<Vec<_>>>()?))
        };
        let wins = curve("Chance of winning", Axis::percent("Wins"), |odds| Some(odds.estimate(odds.win())));
        wins.into_iter().chain(curve("Points", Axis::number("Points a game"), |odds| odds.points)).collect()
    }
}
