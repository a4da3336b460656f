//! What only a screen gets: colour, and a curtain between the turns of several people.

use parlour_jobs::Context;
use parlour_table::{PlayOptions, Terminal};

fn screen(terminal: Terminal, typed: &str) -> String {
    let options = PlayOptions {
        game: Some("dominoes:hand=2".into()),
        against: vec!["person".into()],
        position: Some("6-6,1-0/6-5,4-3".into()),
        ..PlayOptions::default()
    };
    let mut shown = Vec::new();
    terminal.play(&options, typed.as_bytes(), &mut shown, &Context::default()).unwrap();
    String::from_utf8(shown).unwrap()
}

#[test]
fn the_screen_is_cleared_between_two_peoples_hands() {
    let shown = screen(Terminal { interactive: true, ..Terminal::default() }, "\n6-6\n\n");
    let [_, first, second] = shown.split("\x1b[2J").collect::<Vec<_>>()[..] else { panic!("{shown}") };
    assert!(first.contains("[1|0]") && !first.contains("[4|3]"), "{first}");
    let (before, after) = second.split_once("press Enter").unwrap();
    assert!(!before.contains("[4|3]") && after.contains("[4|3]") && !second.contains("[1|0]"), "{second}");
}

#[test]
fn colour_is_used_only_when_it_is_wanted() {
    for colour in [true, false] {
        assert_eq!(screen(Terminal { colour, ..Terminal::default() }, "6-6\n").contains('\x1b'), colour);
    }
}
