//! The three walks of the tree check each other, and the known value of the two-tile game checks them all.

use std::sync::Arc;

use flate2::Compression;
use parlour_core::dominoes::{Account, Dominoes, Tile, TileSet};
use parlour_core::{Game, Playing, Result, random};
use parlour_jobs::{Cluster, Context, Task};
use parlour_net::{Net, Shape};

use crate::packing::compress;
use crate::response::{Responses, respond_after_lead, respond_with_hand};
use crate::table::Precision;
use crate::{Equilibrium, Play, Strategy, Table, hands_from, older, teach};

pub(crate) fn game(options: &str) -> Dominoes {
    Dominoes::from_spec(&format!("dominoes:{options}").parse().unwrap()).unwrap()
}

fn solved(game: &Dominoes, precision: Precision, iterations: u64) -> Table {
    let mut table = Table::with_precision(game, precision);
    (0..iterations).for_each(|done| table.iterate(done, &Context::default()).unwrap());
    table
}

fn agent(file: &[u8], game: &Dominoes) -> Equilibrium {
    Equilibrium::new(Arc::new(Strategy::from_bytes(file, game).unwrap()), None)
}

fn untrained(game: &Dominoes) -> Net {
    Net::random(game, Shape::of_afterstates(game, 32, 1).unwrap(), &mut random::stream(5, 0, 0))
}

fn responses(game: &Dominoes, agent: &mut Equilibrium) -> Responses {
    let part = |lead: Tile| respond_after_lead(game, agent, lead, &Context::default()).unwrap();
    Responses::of(game, &TileSet::ALL.iter().map(part).collect::<Vec<_>>())
}

fn scores(table: &mut Table, play: Play) -> [f64; 2] {
    [0, 1].map(|seat| table.scores(seat, play, &Context::default()).unwrap().mean())
}

fn gap(best: [f64; 2]) -> f64 {
    best[0] + best[1] - 1.0
}

#[test]
fn the_bounds_close_on_the_known_value_of_two_tiles() {
    for (precision, most) in [(Precision::FINE, 1e-5), (Precision::COMPACT, 1e-4)] {
        let best = scores(&mut solved(&game("hand=2"), precision, 100), Play::Best);
        assert!(1.0 - best[1] <= 0.771_142_7 && best[0] >= 0.771_142_4 && gap(best) < most, "{best:?}");
    }
}

#[test]
fn a_tables_own_walks_agree_with_the_response_to_its_agent() {
    let cases = [
        ("hand=1,lead=double", Precision::FINE),
        ("hand=2", Precision::FINE),
        ("hand=3", Precision::COMPACT),
        ("hand=3,lead=double", Precision::FINE),
    ];
    for (options, precision) in cases {
        let game = game(options);
        let mut table = solved(&game, precision, 3);
        let asked = responses(&game, &mut agent(&Strategy::file_of_table(&table).unwrap(), &game));
        let own = [scores(&mut table, Play::Best), scores(&mut table, Play::AsTable)].concat();
        let errors = own.iter().zip([asked.best, asked.own].concat()).map(|(own, asked)| (own - asked).abs());
        assert!(errors.fold(0.0, f64::max) < 1e-6, "{game}: {own:?} {asked:?}");
    }
}

#[test]
fn a_new_table_plays_at_random_and_a_solved_one_needs_to_mix() {
    let game = game("hand=2");
    let random = gap(scores(&mut Table::new(&game), Play::Best));
    assert!((0.5 + random / 2.0 - 0.533_694).abs() < 2e-6, "{random}");
    let table = &mut solved(&game, Precision::FINE, 32);
    let [mixed, unmixed] = [Play::Best, Play::BestAgainstUnmixed].map(|play| gap(scores(table, play)));
    assert!((10.0 * mixed..0.001).contains(&unmixed), "{mixed} {unmixed}");
}

#[test]
fn the_responses_of_single_hands_add_up_to_that_of_the_public_tree() {
    for game in [game("hand=2"), game("hand=2,lead=double")] {
        let mut table = solved(&game, Precision::FINE, 1);
        let agent = &mut agent(&Strategy::file_of_table(&table).unwrap(), &game);
        for seat in 0..2 {
            let [best, own] = [Play::Best, Play::AsTable]
                .map(|play| table.scores(seat, play, &Context::default()).unwrap());
            for (place, hand) in hands_from(TileSet::ALL, 2).enumerate() {
                if Account::new(&game, seat, hand, "").is_err() {
                    assert_eq!(best.of(place), None);
                    continue;
                }
                let single = respond_with_hand(&game, agent, seat, hand, &Context::default()).unwrap();
                let errors = [single.best - best.of(place).unwrap(), single.own - own.of(place).unwrap()];
                assert_eq!(single.deals as usize, best.deals(place));
                assert!(errors.iter().all(|error| error.abs() < 1e-6), "{game}, {hand}: {errors:?}");
            }
        }
    }
}

struct Workers(Dominoes);

impl Cluster for Workers {
    fn slots(&self) -> usize {
        5
    }

    fn run(&self, tasks: Vec<Task>) -> Result<Vec<Vec<u8>>> {
        tasks.iter().map(|task| crate::serve(&self.0, task)).collect()
    }
}

#[test]
fn a_table_does_not_depend_on_threads_on_a_cluster_or_on_being_resumed() {
    let (game, folder) = (game("hand=3"), tempfile::tempdir().unwrap());
    let [first, resumed, whole] = ["first", "resumed", "whole"].map(|name| folder.path().join(name));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| solved(&game, Precision::FINE, 1)).save(&first, 1).unwrap();
    assert!(Table::load(&first, &game, 2).is_err() && Table::load(&first, &self::game("hand=2"), 1).is_err());
    let (mut table, mut context) = (Table::load(&first, &game, 1).unwrap(), Context::default());
    context.cluster = Some(Arc::new(Workers(game)));
    table.iterate(1, &context).unwrap();
    table.save(&resumed, 2).unwrap();
    solved(&game, Precision::FINE, 2).save(&whole, 2).unwrap();
    assert!(std::fs::read(resumed).unwrap() == std::fs::read(whole).unwrap());
}

#[test]
fn teaching_fills_its_room_and_more_room_leaves_less_to_exploit() {
    let (game, context) = (game("hand=2"), Context::default());
    let (mut table, net) = (solved(&game, Precision::FINE, 32), untrained(&game));
    let bare = Strategy::file_of_net(&net).unwrap().len();
    assert!(teach(&mut table, &net, bare / 2, &context).is_err());
    let [small, large] =
        [bare + 300, bare + 5000].map(|bytes| teach(&mut table, &net, bytes, &context).unwrap());
    assert!((bare + 200..=bare + 300).contains(&small.file.len()), "{} {bare}", small.file.len());
    let [small, large] =
        [small, large].map(|taught| gap(responses(&game, &mut agent(&taught.file, &game)).best));
    let unmixed = gap(scores(&mut table, Play::BestAgainstUnmixed));
    assert!(large < 2.0 * unmixed && small > 1.5 * large, "{small} {large} {unmixed}");
}

#[test]
fn a_net_plays_legal_moves_with_hands_of_any_size() {
    let (rng, two) = (&mut random::stream(1, 0, 0), game("hand=2"));
    let taught = teach(&mut solved(&two, Precision::FINE, 1), &untrained(&two), 1 << 20, &Context::default());
    let file = taught.unwrap().file;
    for game in (1..=14).map(|size| game(&format!("hand={size}"))) {
        let agent = &mut agent(&file, &game);
        for _ in 0..50 {
            let mut playing = Playing::new(&game, game.start(rng));
            while playing.outcome().is_none() {
                playing.play(playing.legal()[playing.ask_place(agent, rng).unwrap()]);
            }
        }
    }
}

#[test]
fn a_damaged_or_foreign_file_is_refused_by_its_cause() {
    let two = game("hand=2");
    let bytes = Strategy::file_of_table(&solved(&two, Precision::FINE, 4)).unwrap();
    let refusal = |bytes: &[u8], game| Strategy::from_bytes(bytes, game).err().unwrap().to_string();
    let changed = |place: usize| [&bytes[..place], &[bytes[place] ^ 3], &bytes[place + 1..]].concat();
    let three = game("hand=3");
    assert!(refusal(&bytes, &three).contains("is for `dominoes:hand=2`"));
    assert!(refusal(&changed(0), &two).contains("no strategy of parlour"));
    assert!(refusal(&changed(17), &two).contains("version 1"));
    assert!(refusal(&changed(bytes.len() / 2), &two).contains("damaged"));
    assert!(refusal(&bytes[..bytes.len() - 3], &two).contains("damaged"));
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_table_of_version_1_serves_only_its_own_game_and_plays_as_it_did() {
    let games = ["hand=2", "hand=2,lead=double", "hand=3", "hand=3,lead=double", "hand=1"].map(game);
    for (name, made_for) in ["equilibrium-1", "equilibrium-1-double"].into_iter().zip(&games) {
        let read = |game| older::checkpoint::<()>(&sample(&format!("{name}/checkpoint.bin")), game, 0, false);
        games.iter().for_each(|asked| assert_eq!(read(asked).is_ok(), asked == made_for, "{name}: {asked}"));
        let file = sample(&format!("{name}/strategy.bin"));
        let played = gap(responses(made_for, &mut agent(&file, made_for)).best);
        let older::Method::Table(resumed) = read(made_for).unwrap().method else {
            panic!("{name} has a table")
        };
        let converted = Strategy::from_bytes(&file, made_for).unwrap().into_table(made_for).unwrap();
        for mut table in [*resumed, converted] {
            let found = gap(scores(&mut table, Play::Best));
            assert!((found - played).abs() < 1e-6, "{name}: {found} {played}");
        }
    }
}

/// A real one has 7 MB, so this one is made from the net of a strategy.
#[test]
fn a_nets_checkpoint_of_version_1_goes_on_from_the_net_that_played() {
    let (game, strategy) = (game("hand=5"), sample("net-strategy-1.bin"));
    let (_, _, rows, head): (String, u8, Vec<i16>, Vec<f32>) =
        crate::packing::unpack(&strategy[17..], 1 << 30).unwrap();
    let mean: Vec<_> = rows.into_iter().map(|weight| f32::from(weight) / 1024.0).chain(head).collect();
    let (iterations, net_variant, seed, head_start, moments) =
        (9_u64, 1_u8, 4_u64, 0_u64, [[0.0_f32].as_slice(); 3]);
    let state =
        parlour_jobs::encode(&(iterations, net_variant, seed, head_start, moments, mean, "notes")).unwrap();
    let file = [b"parlour-solver\x01", &compress(&state, Compression::fast())[..]].concat();
    let read = |seed, has_start| older::checkpoint::<String>(&file, &game, seed, has_start);
    assert!(read(5, false).is_err() && read(4, true).is_err());
    let older::Checkpoint { iterations: 9, method: older::Method::Net(net), notes } = read(4, false).unwrap()
    else {
        panic!("it has a net");
    };
    assert!(
        notes == "notes"
            && net.has_weights_of(Strategy::from_bytes(&strategy, &game).unwrap().net().unwrap())
    );
}
