//! A snapshot as text.

use parlour_core::text::list;

use crate::evaluation::Evaluation;
use crate::snapshot::{Board, DominoesBoard, DraughtsBoard, Hand, PlayerInfo, Snapshot};

/// The tiles in one row of the line.
const ROW: usize = 12;

/// How the table is drawn as text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    /// Whether a person types at a screen. Then it prompts, hides hands between turns and offers another game.
    pub interactive: bool,
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// Whether the men stand on the dark squares, as today, or on the white ones, as in the books.
    pub dark_squares: bool,
}

impl Terminal {
    /// `text` in the colours that these ANSI codes select.
    pub(super) fn paint(&self, codes: &str, text: &str) -> String {
        if self.colour { format!("\x1b[{codes}m{text}\x1b[0m") } else { text.into() }
    }

    pub(super) fn draw(&self, snapshot: &Snapshot) -> String {
        match &snapshot.board {
            Board::Draughts(board) => self.draw_board(snapshot, board),
            Board::Dominoes(board) => self.draw_tiles(snapshot, board),
        }
    }

    /// The board as the first person sees it, with a piece and its square's number in each cell.
    fn draw_board(&self, snapshot: &Snapshot, board: &DraughtsBoard) -> String {
        let black_below =
            snapshot.players.iter().find(|player| player.person).is_some_and(|player| player.seat == 0);
        let marked = board.last.as_ref().filter(|_| !snapshot.laws).map_or(&[][..], |last| &last.path);
        let cell = |place: usize| {
            let place = if black_below { 63 - place } else { place };
            let number = (place / 8 + place % 8 % 2) % 2 * (place / 2 + 1);
            let letter = board.squares.chars().nth(number.wrapping_sub(1));
            self.draw_cell(number, letter, marked.contains(&(number as u8)))
        };
        let row = |row: usize, line: usize| {
            (0..8).map(|column| cell(8 * row + column)[line].clone()).collect::<String>()
        };
        let caption = |seat| {
            let player = snapshot.players.iter().find(|player| player.seat == seat);
            player.map_or(String::new(), |player| format!("  {}: {}", player.role, player.name))
        };
        let top = caption(usize::from(black_below));
        let bottom = caption(usize::from(!black_below));
        let edge = format!("  +{}+", "-".repeat(48));
        let rows = (0..8).map(|at| match self.colour {
            true => format!("  {}\n  {}", row(at, 0), row(at, 1)),
            false => format!("  |{}|", row(at, 0)),
        });
        let edge = (!self.colour).then_some(edge);
        let lines = [top].into_iter().chain(edge.clone()).chain(rows).chain(edge).chain([bottom]);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// One line of six columns, or in colour two, which look square. A square that is not played on has no letter.
    fn draw_cell(&self, number: usize, letter: Option<char>, marked: bool) -> Vec<String> {
        if !self.colour {
            return vec![match letter {
                None => "::::::".into(),
                Some('.') => format!("{number:>2}    "),
                Some(king @ ('B' | 'W')) => format!("{number:>2}[{king}] "),
                Some(man) => format!("{number:>2}({man}) "),
            }];
        }
        let (played_on, between) = if self.dark_squares { (137, 223) } else { (223, 94) };
        let Some(letter) = letter else { return vec![self.paint(&format!("48;5;{between}"), "      "); 2] };
        let ground = format!("48;5;{};38;5;236", if marked { 185 } else { played_on });
        let piece = match letter {
            'b' => self.paint("48;5;16;38;5;245", " () "),
            'B' => self.paint("1;48;5;16;38;5;220", "KING"),
            'w' => self.paint("48;5;231;38;5;245", " () "),
            'W' => self.paint("1;48;5;231;38;5;130", "KING"),
            _ => self.paint(&ground, "    "),
        };
        let margin = self.paint(&ground, " ");
        vec![self.paint(&ground, &format!("{number:<6}")), format!("{margin}{piece}{margin}")]
    }

    pub(super) fn tile(&self, name: &str) -> String {
        self.paint("48;5;230;38;5;16", &format!("[{}]", name.replace('-', "|")))
    }

    /// The tiles of a `line`, and its ends.
    pub(super) fn draw_line(&self, line: &[[u8; 2]]) -> String {
        let Some(([left, _], [_, right])) = line.first().zip(line.last()) else {
            return "  No tile is led yet.".into();
        };
        let row =
            |row: &[[u8; 2]]| row.iter().map(|[a, b]| self.tile(&format!("{a}-{b}"))).collect::<String>();
        let rows = line.chunks(ROW).map(row).collect::<Vec<_>>().join(" ...\n  ... ");
        format!("  {rows}\n  The ends are {left} and {right}.")
    }

    fn draw_tiles(&self, snapshot: &Snapshot, board: &DominoesBoard) -> String {
        let tile = |name: &str| self.tile(name);
        let hand = |hand: &Hand| {
            let star = |name| if hand.face_up.contains(name) { "*" } else { "" };
            let seen = hand.tiles.iter().map(|name| tile(name) + star(name));
            seen.chain((hand.tiles.len()..hand.count).map(|_| "[###]".into())).collect::<Vec<_>>().join(" ")
        };
        let width = snapshot.players.iter().map(|player| player.name.chars().count()).fold(11, usize::max);
        let labelled = |label: &str, text: String| format!("  {label:<width$}  {text}");
        let mut players: Vec<_> = snapshot.players.iter().enumerate().collect();
        players.sort_by_key(|&(index, player)| (Some(index) == snapshot.viewer, player.seat));
        let own_side = snapshot.viewer.map(|viewer| snapshot.players[viewer].side);
        let mut lines = Vec::new();
        for (index, player) in players {
            let is_partner = Some(index) != snapshot.viewer && Some(player.side) == own_side;
            let remark = if is_partner { "  your partner" } else { "" };
            lines.push(labelled(&player.name, hand(&board.hands[player.seat]) + remark));
        }
        let own = snapshot.viewer.and_then(|_| lines.pop());
        if let Some(boneyard) = &board.boneyard {
            let face_up = (1..)
                .zip(boneyard)
                .filter_map(|(place, name)| Some(format!(", number {place} is {}", tile(name.as_ref()?))));
            lines.push(labelled(
                "Boneyard",
                format!("{} left{}", boneyard.len(), face_up.collect::<String>()),
            ));
        } else if !board.aside.tiles.is_empty() {
            lines.push(labelled("Out of play", board.aside.tiles.iter().map(|name| tile(name)).collect()));
        }
        lines.push(String::new());
        lines.push(self.draw_line(&board.line));
        lines.extend(own.into_iter().flat_map(|own| [String::new(), own]));
        lines.extend(board.drawn.iter().map(|name| labelled("Just drawn", tile(name))));
        let any_face_up = board.hands.iter().any(|hand| !hand.face_up.is_empty());
        lines.extend(any_face_up.then(|| "  * face up".into()));
        lines.join("\n")
    }
}

pub(super) fn score(snapshot: &Snapshot) -> String {
    let standing = |PlayerInfo { name, score, gain, .. }: &PlayerInfo| match score - gain {
        before if before > 0.0 && *gain > 0.0 => format!("{name} {before} + {gain} = {score}"),
        _ => format!("{name} {score}"),
    };
    let scores = list(snapshot.players.iter().map(standing));
    match (&snapshot.series_result, snapshot.target) {
        (Some(result), _) => format!("Score: {scores}\n{result}"),
        (None, Some(target)) => format!("Score: {scores} (first to {target})"),
        (None, None) => format!("Score: {scores}"),
    }
}

pub(super) fn opinions(evaluation: &Evaluation, payoff_scale: Option<f32>) -> String {
    let meaning = match payoff_scale {
        Some(scale) => format!("A value of +1 stands for {scale} points won by the mover"),
        None => "A value runs from -1, a sure loss for the mover, to +1, a sure win".into(),
    };
    let rows = evaluation.moves.iter().map(|opinion| {
        let value =
            opinion.value.map_or("-".into(), |value| format!("{value:+.2}").replace("-0.00", "+0.00"));
        format!("\n  {:<14}{value:>6}{:>9}", opinion.text, opinion.visits)
    });
    let remarks = evaluation.remarks.iter().map(|remark| format!("\n{remark}"));
    format!("  {:<14}{:>6}{:>9}", "move", "value", "visits")
        + &rows.collect::<String>()
        + &format!("\n{meaning}. Visits are the search's effort.")
        + &remarks.collect::<String>()
}
