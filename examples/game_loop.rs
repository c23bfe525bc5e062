//! A game's loop with no window. It steers a player, gives orders, walks a stroller by hand, puts up a stall, lets a
//! visitor in, throws a firecracker, and draws in text. The crowd runs on a thread of its own.
//!
//! The tests of C, Python, C# and Godot play the same game, and come to the same state hash.
//!
//! `cargo run --example game_loop`

use std::time::Duration;

use madding::{Crowd, Error, EventKind, Overrides, Scenario, Simulation, Table};

const TICKS: u32 = 200;
const COLUMNS: [&str; 5] = ["x", "y", "present", "group", "pleasantness"];
const STALL: [[f64; 2]; 4] = [[30.0, 5.0], [32.0, 5.0], [32.0, 7.0], [30.0, 7.0]];

fn main() -> Result<(), Error> {
    play().map(|hash| println!("The state hash is {hash}"))
}

/// Gives the state hash at the end.
pub fn play() -> Result<String, Error> {
    let mut crowd = Crowd::start(&COLUMNS, || {
        let changes = Overrides::new().set("seed", 7).set("embedded", true).set("world.editable", true);
        Simulation::new(&Scenario::parse(include_str!("plaza.toml"), &changes)?)
    });
    let mut rests = 0;
    loop {
        let Some(frame) = crowd.frame()? else {
            // The game's own work goes here, while the crowd starts or the GPU runs a tick.
            std::thread::sleep(Duration::from_millis(1));
            continue;
        };
        rests +=
            frame.events.iter().filter(|event| (event.kind, event.name) == (EventKind::Completed, "stroll")).count();
        let tick = frame.ticks;
        if tick == TICKS {
            println!("{}Strollers have rested {rests} times.", draw(&frame.table));
            return Ok(crowd.call(Simulation::summary).wait()?.state_hash);
        }
        act(&crowd, tick);
        crowd.advance(1);
    }
}

/// What the game does before a tick. It could keep each call's reply, and look at it in a later frame.
fn act(crowd: &Crowd, tick: u32) {
    match tick {
        0 => _ = crowd.call(|plaza| plaza.steer("player", [20.0, 15.0])),
        20 => {
            _ = crowd.call(|plaza| plaza.set("fright", [(1, 0.125)]).and_then(|()| plaza.order_agents(&[1], "cower")))
        }
        50..80 => crowd.move_agents(&[(5, [f64::from(tick) / 8.0, 10.0, 0.0])]),
        80 => _ = crowd.call(|plaza| plaza.give_back(&[5])),
        100 => _ = crowd.call(|plaza| plaza.add_agents("strollers", &[[1.0, 15.0]])),
        120 => _ = crowd.call(|plaza| plaza.add_obstacle(&STALL)),
        150 => _ = crowd.call(|plaza| plaza.inject_at("firecracker", [20.0, 15.0], 8.0)),
        _ => {}
    }
}

/// `@` is the player, `o` a stroller, and `!` an upset one.
fn draw(crowd: &Table) -> String {
    let mut screen = [[' '; 80]; 15];
    // Backwards, so that the player is drawn last.
    for row in crowd.rows().rev() {
        let &[x, y, present, group, pleasantness] = row else { unreachable!("a row has a value for each column") };
        if present == 1.0 {
            let sign = if group == 0.0 {
                '@'
            } else if pleasantness < -0.2 {
                '!'
            } else {
                'o'
            };
            screen[((y / 2.0) as usize).min(14)][((x * 2.0) as usize).min(79)] = sign;
        }
    }
    screen.map(|line| format!("|{}|\n", String::from_iter(line))).concat()
}
