//! A game as a tree of positions: its main line, and every line that branches from it.

use parlour_core::dominoes::TileSet;
use parlour_core::{Error, Game, Result, Seat};
use parlour_records::{Item, NoteKind, Record, join_items};
use serde::Serialize;

use super::variation::read_items;
use crate::action::Action;
use crate::game::{TableGame, with_rules};
use crate::round::{GameStart, Round, Visibility, announce};
use crate::snapshot::Board;

/// Past either limit, a file's further variations are shown as text. Each is reached by replaying the moves before it.
const MAX_VARIATION_MOVES: usize = 10_000;
const MAX_REPLAYED_MOVES: usize = 1_000_000;

/// Where a move comes from. One that has several sources counts as from the first of them.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum MoveSource {
    Game,
    File,
    Judge,
    Tried,
}

/// A position, with the move that led to it.
#[derive(Serialize)]
pub(super) struct Node {
    pub parent: Option<usize>,
    /// The line goes on with the first.
    pub children: Vec<usize>,
    /// Empty at the root.
    #[serde(rename = "move")]
    pub played: String,
    pub origin: MoveSource,
    marks: Vec<String>,
    /// The comments before and after the move.
    preface: Vec<String>,
    comments: Vec<String>,
    /// The position as text, where the rules begin anew: at the root, and where the players went on past a draw by rule.
    start: Option<String>,
    board: Board,
    /// The seat to move, until the game ends.
    seat: Option<Seat>,
    legal: Vec<String>,
    /// If the rules have ended the game, how.
    result: Option<String>,
}

pub(super) struct Tree {
    game: TableGame,
    names: Vec<String>,
    /// The main line comes first, so that a ply is its node's index. A parent comes before its children.
    pub nodes: Vec<Node>,
    /// The length of the main line.
    pub plies: usize,
    /// The node that was reached last, which is nearly always the next to be played from.
    reached: Option<(usize, Box<dyn Round>)>,
    replayed: usize,
}

/// A variation that is being read.
struct Branch {
    /// Its last move, or until it has one, the move that it replaces.
    node: usize,
    has_begun: bool,
    preface: Vec<String>,
}

impl Branch {
    fn replacing(node: usize) -> Self {
        Self { node, has_begun: false, preface: Vec::new() }
    }
}

impl Tree {
    /// The moves and notes of `record`, as far as any new setup. `names` is by seat.
    pub fn of(record: &Record, names: &[String]) -> Result<Self> {
        let game: TableGame = record.game.parse()?;
        let mut tree =
            Self { game, names: names.into(), nodes: Vec::new(), plies: 0, reached: None, replayed: 0 };
        with_rules!(game, rules => tree.add_main_line(&rules, record))?;
        for note in record.notes.iter().take_while(|note| note.kind != NoteKind::Setup) {
            let Some(node) = tree.nodes[..=tree.plies].get_mut(note.ply) else { break };
            match note.kind {
                NoteKind::Mark => add_new(&mut node.marks, note.text.clone()),
                NoteKind::Variation => tree.add_variation(note.ply, read_items(game, &note.text)),
                _ => add_new(&mut node.comments, note.text.clone()),
            }
        }
        Ok(tree)
    }

    fn add_main_line<G: Game>(&mut self, rules: &G, record: &Record) -> Result<()> {
        for part in record.play_in_parts(rules)? {
            let start = rules.write_start(part.start());
            let mut node = self.node(&*self.begin(&start)?, MoveSource::Game);
            node.start = Some(start);
            // It takes the place of the drawn position that ended the part before.
            if let Some(drawn) = self.nodes.pop() {
                node.parent = drawn.parent;
                node.played = drawn.played;
            }
            self.nodes.push(node);
            self.reached = None;
            for chosen in part.history() {
                self.plies = self.play(self.plies, &chosen.to_string(), MoveSource::Game)?;
            }
        }
        Ok(())
    }

    /// Plays `moves` from the node `from`, and returns the node that they reach.
    pub fn add_line(&mut self, from: usize, moves: &[String], origin: MoveSource) -> Result<usize> {
        moves.iter().try_fold(from, |node, written| self.play(node, written, origin))
    }

    /// The moves from the root to `node`.
    pub fn line_to(&self, node: usize) -> Vec<String> {
        self.moves_between(0, node)
    }

    fn moves_between(&self, ancestor: usize, node: usize) -> Vec<String> {
        let path = self.ancestors(node).take_while(|&index| index != ancestor);
        let mut moves: Vec<_> = path.map(|index| self.nodes[index].played.clone()).collect();
        moves.reverse();
        moves
    }

    /// From `node` itself to the root.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&index| self.nodes[index].parent)
    }

    fn add_variation(&mut self, replaced: usize, items: Vec<Item>) {
        let mut open = vec![Branch::replacing(replaced)];
        let mut items = items.into_iter();
        while let Some(item) = items.next()
            && let Some(branch) = open.last_mut()
        {
            let node = branch.node;
            match item {
                Item::Open => open.push(Branch::replacing(node)),
                Item::Close => open.pop().into_iter().for_each(|branch| self.close(branch)),
                Item::Number { .. } | Item::Ellipsis => {}
                Item::Mark(text) | Item::Comment(text) if !branch.has_begun => branch.preface.push(text),
                Item::Mark(text) => add_new(&mut self.nodes[node].marks, text),
                Item::Comment(text) => add_new(&mut self.nodes[node].comments, text),
                Item::Move(written) if self.extend(branch, &written).is_ok() => {}
                // What cannot be played can still be read. This takes the rest of the branch, and its bracket.
                Item::Move(_) | Item::Setup(_) => {
                    let rest = join_items(std::iter::once(item).chain(items.by_ref()));
                    branch.preface.push(format!("({rest})"));
                    open.pop().into_iter().for_each(|branch| self.close(branch));
                }
            }
        }
        open.into_iter().for_each(|branch| self.close(branch));
    }

    /// Text that no move came to follow stays with the move before it.
    fn close(&mut self, branch: Branch) {
        self.nodes[branch.node].comments.extend(branch.preface);
    }

    fn extend(&mut self, branch: &mut Branch, written: &str) -> Result<()> {
        if self.nodes.len() > self.plies + MAX_VARIATION_MOVES || self.replayed > MAX_REPLAYED_MOVES {
            return Err(Error::failure("the game has too many variations"));
        }
        // A variation replaces the last move, though some writers use one to go on from it.
        let before = self.nodes[branch.node].parent.filter(|_| !branch.has_begun);
        branch.node = match before.map(|before| self.play(before, written, MoveSource::File)) {
            Some(Ok(node)) => node,
            _ => self.play(branch.node, written, MoveSource::File)?,
        };
        branch.has_begun = true;
        self.nodes[branch.node].preface.append(&mut branch.preface);
        Ok(())
    }

    /// The child of `from` that a move leads to, which is added if it is new.
    fn play(&mut self, from: usize, written: &str, origin: MoveSource) -> Result<usize> {
        if let Some(known) = self.child(from, written) {
            return Ok(known);
        }
        let mut round = self.round_at(from)?;
        round.act(round.to_move(), "", &Action::play(written))?;
        // A move can be written in several ways.
        let played = round.moves().pop().map_or(written.into(), |(_, played)| played);
        if let Some(known) = self.child(from, &played) {
            return Ok(known);
        }
        let index = self.nodes.len();
        self.nodes.push(Node { parent: Some(from), played, ..self.node(&*round, origin) });
        self.nodes[from].children.push(index);
        self.reached = Some((index, round));
        Ok(index)
    }

    fn child(&self, parent: usize, played: &str) -> Option<usize> {
        self.nodes[parent].children.iter().copied().find(|&child| self.nodes[child].played == played)
    }

    fn round_at(&mut self, node: usize) -> Result<Box<dyn Round>> {
        if let Some((_, round)) = self.reached.take().filter(|(reached, _)| *reached == node) {
            return Ok(round);
        }
        let first = self.ancestors(node).find(|&index| self.nodes[index].start.is_some()).unwrap_or(0);
        let mut round = self.begin(self.nodes[first].start.as_deref().unwrap_or_default())?;
        for played in self.moves_between(first, node) {
            round.act(round.to_move(), "", &Action::play(&played))?;
            self.replayed += 1;
        }
        Ok(round)
    }

    fn begin(&self, start: &str) -> Result<Box<dyn Round>> {
        GameStart { game: self.game, position: start.into(), face_up: TileSet::EMPTY, laws: false }.begin()
    }

    /// The position of `round`, joined to no other.
    fn node(&self, round: &dyn Round, origin: MoveSource) -> Node {
        let own = round.board(Visibility::Seat(round.to_move()));
        let outcome = round.outcome();
        Node {
            parent: None,
            children: Vec::new(),
            played: String::new(),
            origin,
            marks: Vec::new(),
            preface: Vec::new(),
            comments: Vec::new(),
            start: None,
            legal: own.legal().into_iter().map(String::from).collect(),
            // Only the mover's board has its moves, and in draughts it hides nothing.
            board: if matches!(own, Board::Draughts(_)) { own } else { round.board(Visibility::All) },
            seat: outcome.is_none().then(|| round.to_move()),
            result: outcome.map(|outcome| announce(outcome, &self.names, &round.ending(&self.names))),
        }
    }
}

/// A variation that repeats a move of another line may repeat its notes too.
fn add_new(texts: &mut Vec<String>, text: String) {
    if texts.last() != Some(&text) {
        texts.push(text);
    }
}
