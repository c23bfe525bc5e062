//! Has Tint check shaders. It follows the WGSL specification more strictly than naga does.
//!
//! Tint comes with Chromium, so this serves `tint.html` on loopback and opens it in a headless browser.

use std::{
    collections::{BTreeMap, HashSet},
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use serde::Deserialize;

use crate::{
    Result,
    sources::{self, Shader},
};

/// naga accepts this, though the specification requires brackets. It goes last, and Tint must refuse it.
const CONTROL: &str = "fn mixed(a: bool, b: bool, c: bool) -> bool { return a && b || c; }";

const TIME_LIMIT: Duration = Duration::from_secs(900);

const BROWSER_FLAGS: [&str; 9] = [
    "--headless",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-webgpu",
    "--enable-unsafe-swiftshader",
    "--use-webgpu-adapter=swiftshader",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of .wgsl files to check in place of madding's shaders
    #[arg(value_name = "FOLDER")]
    folders: Vec<String>,
    /// Chromium or Chrome
    #[arg(long, default_value = "chromium")]
    browser: PathBuf,
    /// Start the browser without its sandbox, which it cannot have as root
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(Deserialize)]
struct Message {
    /// `error`, `warning` or `info`.
    kind: String,
    /// From 1, or 0 for none.
    line: usize,
    text: String,
}

/// What the page posts: the messages for each source, or why it has none.
type Outcome = std::result::Result<Vec<Vec<Message>>, String>;

/// Gives whether Tint has seen every shader and refused none.
pub fn check(arguments: &Arguments) -> Result<bool> {
    let (mut shaders, mut missing) = (Vec::new(), Vec::new());
    for folder in &arguments.folders {
        shaders.extend(sources::of_folder(folder)?);
    }
    if arguments.folders.is_empty() {
        shaders = sources::all()?;
        missing = sources::entry_points_missing_from(&shaders)?;
    }
    let mut seen = HashSet::new();
    let shaders = Vec::from_iter(shaders.iter().filter(|shader| seen.insert(&shader.source)));

    let sources = Vec::from_iter(shaders.iter().map(|shader| shader.source.as_str()).chain([CONTROL]));
    let results = compile(arguments, &sources)?;
    if results.len() != sources.len() || !is_refused(&results[shaders.len()]) {
        return Err("Tint did not run: the browser accepted a shader that is known to be invalid".into());
    }
    let results = &results[..shaders.len()];

    print_messages(&shaders, results);
    for entry in &missing {
        println!("error: {entry} is in none of the shaders that were checked");
    }
    let refused = results.iter().filter(|messages| is_refused(messages)).count();
    println!("Tint checked {} different shaders, and refused {refused}.", shaders.len());
    Ok(refused == 0 && missing.is_empty())
}

fn is_refused(messages: &[Message]) -> bool {
    messages.iter().any(|message| message.kind == "error")
}

/// One line of `shaders/` is in many shaders, so each message about it is printed once.
fn print_messages(shaders: &[&Shader], results: &[Vec<Message>]) {
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (shader, messages) in shaders.iter().zip(results) {
        for Message { kind, line, text } in messages {
            let code = line.checked_sub(1).and_then(|n| shader.source.lines().nth(n)).unwrap_or_default();
            let place = format!("line {line} of `{}` of {}", shader.entry, shader.origin);
            places.entry(format!("{kind}: {text}\n    {}", code.trim())).or_default().push(place);
        }
    }
    for (message, places) in places {
        let more = if places.len() > 1 { format!(", and {} more", places.len() - 1) } else { String::new() };
        println!("{message}\n  at {}{more}\n", places[0]);
    }
}

/// Gives Tint's messages for each source.
fn compile(arguments: &Arguments, sources: &[&str]) -> Result<Vec<Vec<Message>>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = format!("http://{}/", listener.local_addr()?);
    let posted = serve(listener, serde_json::to_string(sources)?);

    let folder = tempfile::tempdir()?;
    let log = folder.path().join("browser.log");
    let mut browser = Command::new(&arguments.browser)
        .args(BROWSER_FLAGS)
        .args(arguments.no_sandbox.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(address)
        .env("TMPDIR", folder.path())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?)
        .spawn()
        .map_err(|error| format!("Tint did not run: cannot start `{}`: {error}", arguments.browser.display()))?;
    let outcome = wait_for(&posted, &mut browser);
    browser.kill()?;
    browser.wait()?;
    outcome.map_err(|reason| format!("Tint did not run: {reason}\n{}", last_lines(&log)).into())
}

fn wait_for(posted: &mpsc::Receiver<Vec<u8>>, browser: &mut Child) -> Outcome {
    let began = Instant::now();
    while began.elapsed() < TIME_LIMIT {
        if let Ok(body) = posted.recv_timeout(Duration::from_millis(200)) {
            return serde_json::from_slice(&body).map_err(|error| format!("the page's answer is wrong: {error}"))?;
        }
        if let Ok(Some(status)) = browser.try_wait() {
            return Err(format!("the browser ended with {status}"));
        }
    }
    Err(format!("the browser gave no answer in {} s", TIME_LIMIT.as_secs()))
}

fn last_lines(log: &Path) -> String {
    let text = fs::read_to_string(log).unwrap_or_default();
    let lines = Vec::from_iter(text.lines());
    lines[lines.len().saturating_sub(10)..].join("\n")
}

/// Serves the page and the sources until the process ends, and passes on what the page posts.
fn serve(listener: TcpListener, sources: String) -> mpsc::Receiver<Vec<u8>> {
    let (post, posted) = mpsc::channel();
    let sources = Arc::new(sources);
    thread::spawn(move || {
        // A browser opens connections that it may never use, so each has its own thread.
        for stream in listener.incoming().flatten() {
            let (sources, post) = (Arc::clone(&sources), post.clone());
            thread::spawn(move || answer(&stream, &sources, &post));
        }
    });
    posted
}

fn answer(mut stream: &TcpStream, sources: &str, post: &mpsc::Sender<Vec<u8>>) -> Result<()> {
    let mut request = BufReader::new(stream);
    let head = Vec::from_iter(request.by_ref().lines().map_while(|line| line.ok().filter(|line| !line.is_empty())));
    let (status, kind, body) = match head.first().and_then(|line| line.split(' ').nth(1)) {
        Some("/") => ("200 OK", "text/html", include_str!("tint.html")),
        Some("/sources") => ("200 OK", "application/json", sources),
        Some("/outcome") => {
            let length =
                head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut outcome = Vec::new();
            request.take(length.unwrap_or(0)).read_to_end(&mut outcome)?;
            post.send(outcome)?;
            ("200 OK", "text/plain", "")
        }
        _ => ("404 Not Found", "text/plain", ""),
    };
    let headers = format!("Content-Type: {kind}\r\nContent-Length: {}\r\nConnection: close", body.len());
    Ok(write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}")?)
}
