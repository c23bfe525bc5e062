//! A game's loop with no window: it steers a player, throws a firecracker, lets visitors in, and draws in text.
//! Each frame shows what the last one asked for, so it never makes the GPU stand idle.
//!
//! `cargo run --example game_loop`

use madding::{Error, Overrides, Scenario, Simulation, Table};

/// A tick each.
const FRAMES: u32 = 300;
const COLUMNS: [&str; 5] = ["x", "y", "present", "group", "pleasantness"];

fn main() -> Result<(), Error> {
    let plaza = Scenario::parse(include_str!("plaza.toml"), &Overrides::new())?;
    let mut simulation = Simulation::new(&plaza)?;
    let mut asked = simulation.read(&COLUMNS)?;
    for frame in 0..FRAMES {
        match frame {
            0 => simulation.steer("player", [20.0, 15.0])?,
            150 => simulation.inject_at("firecracker", [20.0, 15.0], 8.0)?,
            200 => println!("Visitors {:?} came.", simulation.add_agents("strollers", &[[1.0, 14.0], [1.0, 16.0]])?),
            _ => {}
        }
        simulation.submit(1)?;
        let shown = std::mem::replace(&mut asked, simulation.read(&COLUMNS)?).wait()?;
        if frame % 80 == 0 {
            println!("Frame {frame}\n{}", draw(&shown));
        }
    }
    Ok(())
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

#[test]
fn it_runs() {
    main().unwrap();
}
