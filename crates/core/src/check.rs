//! A test of a game's rules against the promises of its traits.

use std::collections::HashSet;

use crate::random::{Rng, below, stream};
use crate::{
    Encode, Encoded, Encoding, Error, InputSet, Inputs, MAX_SEATS, Outcome, Playing, Result, Seat, Symmetry,
    text,
};

/// A game that is still going after so many random plies is taken never to end.
const MAX_PLIES: usize = 100_000;

/// Plays so many random `games`, and checks at every ply what [`Game`](crate::Game) and [`Encode`] promise. The error
/// names the first broken promise, with the start and the moves that show it.
pub fn check_rules<G: Encode>(game: &G, games: u64) -> Result<()> {
    let (seats, sides) = (game.seats(), game.sides());
    demand(seats <= MAX_SEATS && (1..=seats).contains(&sides), "there are too many seats or sides")?;
    game.encoding().check()?;
    let symmetries = game.symmetries();
    symmetries.iter().try_for_each(|symmetry| symmetry.check(game.encoding()))?;
    (0..games).try_for_each(|number| {
        let rng = &mut stream(0, number, 0);
        let mut playing = Playing::new(game, game.start(rng));
        let checked = play_checked(game, &mut playing, rng)
            .and_then(|()| symmetries.iter().try_for_each(|symmetry| check_image(game, &playing, symmetry)));
        // A game that has failed breaks its promises for that reason alone.
        game.failure().map_or(checked, Err).map_err(|error| {
            let (start, moves) = (game.write_start(playing.start()), playing.history().iter().take(200));
            error.at(format_args!("{game}, from `{start}` after the moves [{}]", text::list(moves)))
        })
    })
}

fn demand(holds: bool, broken: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::failure(broken)) }
}

fn play_checked<G: Encode>(game: &G, playing: &mut Playing<G>, rng: &mut Rng) -> Result<()> {
    // The same moves are played from the start as it was written and read again.
    let mut twin = game.read_start(&game.write_start(playing.start()))?;
    loop {
        demand(game.outcome(&twin) == playing.outcome(), "`read_start` does not undo `write_start`")?;
        let has_choice = playing.outcome().is_none() && playing.legal().len() > 1;
        demand(
            has_choice || !game.has_plain_choice(playing.state()),
            "`has_plain_choice` holds where there is none",
        )?;
        if let Some(outcome) = playing.outcome() {
            let is_shared = |seat| outcome.verdict(seat) == outcome.verdict(game.side(seat));
            demand((0..game.seats()).all(is_shared), "the seats of one side have different results")?;
            return (0..game.seats()).try_for_each(|seat| check_payoff(game, playing.state(), outcome, seat));
        }
        demand(playing.history().len() < MAX_PLIES, "the game does not end")?;
        check_turn(game, playing, rng)?;
        let is_same = game.moves(&twin) == game.moves(playing.state());
        demand(is_same, "`read_start` does not undo `write_start`, or `play` uses chance")?;
        let chosen = playing.legal()[below(rng, playing.legal().len())];
        playing.play(chosen);
        game.play(&mut twin, chosen);
    }
}

fn check_payoff<G: Encode>(game: &G, state: &G::State, outcome: Outcome, seat: Seat) -> Result<()> {
    let payoff = game.payoff(state, seat);
    demand(payoff.is_finite(), "a payoff is not a finite number")?;
    demand(payoff == game.payoff(state, game.side(seat)), "the seats of one side have different payoffs")?;
    match game.payoff_scale() {
        Some(scale) => demand(scale > 0.0 && scale.is_finite(), "`payoff_scale` is not a positive number"),
        None => demand(
            payoff == f64::from(outcome.verdict(seat).value()),
            "a game for points needs a `payoff_scale`",
        ),
    }
}

fn check_turn<G: Encode>(game: &G, playing: &Playing<G>, rng: &mut Rng) -> Result<()> {
    let (seat, legal) = (playing.to_move(), playing.legal());
    demand(seat < game.seats(), "`to_move` names no seat")?;
    demand(!legal.is_empty(), "the game has not ended, and there is no legal move")?;
    let mut listed = legal.to_vec();
    game.legal_moves(playing.state(), &mut listed);
    demand(listed == legal, "`legal_moves` does not replace the list's contents, or varies")?;
    demand(legal.iter().collect::<HashSet<_>>().len() == legal.len(), "a move is listed twice")?;
    let reads_back = |&chosen: &G::Move| game.read_move(&chosen.to_string(), legal) == Ok(chosen);
    demand(legal.iter().all(reads_back), "a written move is not read as the same move")?;

    let encoded = |state: &G::State| {
        // With room to spare, so that an input past the last is reported.
        let (mut words, mut features) = (vec![0; 2 * Encoding::MAX_INPUTS / 64], Vec::new());
        game.encode(&game.view(state, seat), legal, &mut Inputs::cleared(&mut words), &mut features);
        (words, features)
    };
    let (inputs, features) = encoded(playing.state());
    let encoding = game.encoding();
    demand(InputSet(&inputs).iter().all(|input| input < encoding.inputs), "an input is past `inputs`")?;
    demand(
        features.len() == legal.len() * encoding.features_per_move,
        "a move has not `features_per_move` features",
    )?;
    let is_known = |&feature: &u16| usize::from(feature) < encoding.move_features;
    demand(features.iter().all(is_known), "a feature is past `move_features`")?;

    let sampled = game.sampler(&game.view(playing.state(), seat))(rng);
    demand(
        game.outcome(&sampled).is_none() && game.to_move(&sampled) == seat,
        "`sampler` gives another turn",
    )?;
    game.legal_moves(&sampled, &mut listed);
    demand(listed == legal, "the legal moves depend on what the seat cannot see")?;
    demand(
        game.private_knowledge(&sampled, seat) == game.private_knowledge(playing.state(), seat),
        "`private_knowledge` depends on what the seat cannot see",
    )?;
    demand(encoded(&sampled) == (inputs, features), "`sampler` gives a state with another view")?;

    let Some(inputs) = game.afterstate_inputs() else { return Ok(()) };
    let [seen, of_sample] = [playing.state(), &sampled].map(|state| {
        let mut found = Vec::new();
        game.afterstates(&game.view(state, seat), legal, |afterstate| {
            found.push(afterstate.inputs().to_vec())
        });
        found
    });
    demand(seen.len() == legal.len(), "`afterstates` does not give one for each move")?;
    let are_known = seen.iter().flatten().all(|&input| usize::from(input) < inputs);
    demand(are_known, "an input is past `afterstate_inputs`")?;
    demand(seen == of_sample, "an afterstate depends on what the seat cannot see")
}

/// Plays the image of a finished game beside it, if the start is its own image and as far as features tell moves apart.
fn check_image<G: Encode>(game: &G, finished: &Playing<G>, symmetry: &Symmetry) -> Result<()> {
    const BROKEN: &str = "a symmetry changes the play of the game";
    let [mut original, mut image] = [(); 2].map(|()| Playing::new(game, finished.start().clone()));
    let encoded =
        |playing: &Playing<G>| playing.with_turn(false, |turn| Encoded::new(game, turn.view, turn.legal));
    let per_move = game.encoding().features_per_move;
    for &chosen in finished.history() {
        demand(image.outcome().is_none(), BROKEN)?;
        let (seen, seen_in_image) = (encoded(&original), encoded(&image));
        let turned = sorted(InputSet(&seen.inputs).iter().map(|input| symmetry.inputs[input]));
        if turned != sorted(InputSet(&seen_in_image.inputs).iter()) {
            return demand(original.history().is_empty() || game.has_hidden_information(), BROKEN);
        }
        let place = original.legal().iter().position(|&legal| legal == chosen).unwrap_or_default();
        let features = &seen.features[place * per_move..][..per_move];
        let turned = sorted(features.iter().map(|&feature| symmetry.features[usize::from(feature)]));
        let candidates = image.legal().iter().zip(seen_in_image.features.chunks(per_move));
        let images: Vec<_> = candidates
            .filter(|(_, features)| sorted(features.iter().map(|&feature| feature.into())) == turned)
            .map(|(&legal, _)| legal)
            .collect();
        let [only] = images[..] else { return demand(!images.is_empty(), BROKEN) };
        original.play(chosen);
        image.play(only);
    }
    demand(image.outcome() == original.outcome(), BROKEN)
}

fn sorted(numbers: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable();
    numbers
}
