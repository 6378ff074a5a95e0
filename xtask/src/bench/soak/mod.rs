//! Mixed calls from 64 clients, while a file is edited and the browser and Storybook are killed. Linux only.

mod family;
mod questions;

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use clap::Args;
use itertools::Itertools;
use xshell::{Shell, cmd};

use self::{
    family::{Process, descendants},
    questions::{Answer, EditedComponent, Question},
};
use super::{
    example::installed_example,
    generated::FOR_A_HUNDRED,
    process::{Server, memory, milliseconds},
};

const CLIENTS: usize = 64;
/// Of those, so many use the browser.
const BROWSER_CLIENTS: usize = 4;
const BETWEEN_CALLS: Duration = Duration::from_millis(100);
const BETWEEN_SAVES: Duration = Duration::from_secs(3);
const BETWEEN_KILLS: Duration = Duration::from_secs(30);

#[derive(Args)]
pub(crate) struct Arguments {
    /// How long the load lasts
    #[arg(long, default_value_t = 10)]
    minutes: u64,
}

struct Load {
    server: Server,
    edited: EditedComponent,
    end: Instant,
}

/// A tool's answer, and its time in milliseconds.
type Record = (&'static str, (Answer, f64));

impl Load {
    fn goes_on_after(&self, pause: Duration) -> bool {
        sleep(pause.min(self.end.saturating_duration_since(Instant::now())));
        Instant::now() < self.end
    }

    fn client(&self, questions: &[Question], first: usize) -> Vec<Record> {
        let turns = questions.iter().cycle().skip(first);
        let ask = |question: &Question| {
            let started = Instant::now();
            let (answer, text) = question.ask(&self.server, &self.edited);
            if answer != Answer::Right {
                eprintln!("{}: {text:.400}", question.tool);
            }
            (question.tool, (answer, milliseconds(started)))
        };
        turns.take_while(|_| self.goes_on_after(BETWEEN_CALLS)).map(ask).collect()
    }

    fn editor(&self) -> Result<()> {
        while self.goes_on_after(BETWEEN_SAVES) {
            self.edited.save()?;
        }
        Ok(())
    }

    /// Kills the browser and Storybook in turn, prints the server's size each time, and gives every process it saw.
    fn killer(&self) -> Result<HashSet<Process>> {
        let (server, started, mut seen) =
            (self.server.process_id(), Instant::now(), HashSet::new());
        println!(
            "| Seconds | Memory, MB | Open files | Processes | Killed |\n|--:|--:|--:|--:|---|"
        );
        for (name, part) in [("browser", " --headless"), ("Storybook", " dev --ci")].iter().cycle()
        {
            if !self.goes_on_after(BETWEEN_KILLS) {
                break;
            }
            let family = descendants(server)?;
            let victim = family.iter().find(|process| process.command.contains(part));
            victim.map(Process::kill).transpose()?;
            println!(
                "| {} | {:.0} | {} | {} | {} |",
                started.elapsed().as_secs(),
                memory(server, "VmRSS:")?,
                std::fs::read_dir(format!("/proc/{server}/fd"))?.count(),
                family.len(),
                victim.map_or("nothing", |_| name),
            );
            seen.extend(family);
        }
        seen.extend(descendants(server)?);
        Ok(seen)
    }
}

pub(super) fn run(sh: &Shell, binary: &Path, Arguments { minutes }: Arguments) -> Result<()> {
    let project = installed_example(sh, FOR_A_HUNDRED)?;
    let edited = EditedComponent::create(project.path().to_owned())?;
    let toolsets = "docs,dev,test,catalog,scenarios";
    let serve = |port: &str| cmd!(sh, "{binary} serve --toolsets {toolsets} --port {port}").into();
    let server = Server::start(serve)?.listening()?;
    let (heavy, light) =
        (questions::with_a_browser(&server)?, questions::without_a_browser(&server)?);
    let load = Load { server, edited, end: Instant::now() + Duration::from_mins(minutes) };

    let (records, started) = thread::scope(|scope| {
        let client = |number| {
            let (load, questions) = (&load, if number < BROWSER_CLIENTS { &heavy } else { &light });
            scope.spawn(move || load.client(questions, number))
        };
        let clients = (0..CLIENTS).map(client).collect_vec();
        let editor = scope.spawn(|| load.editor());
        let started = load.killer()?;
        editor.join().expect("the editor does not panic")?;
        let records = clients.into_iter().flat_map(|it| it.join().expect("clients do not panic"));
        anyhow::Ok((records.collect_vec(), started))
    })?;
    let saves = load.edited.edition();
    drop(load);
    sleep(Duration::from_secs(5));
    let orphans = started.iter().filter(|process| process.is_alive()).collect_vec();

    print_answers(&records);
    println!(
        "\n{saves} saves. Of {} processes, {} outlived the server.",
        started.len(),
        orphans.len()
    );
    let is_fault = |(_, (answer, _)): &Record| matches!(answer, Answer::Wrong | Answer::Missing);
    ensure!(!records.iter().any(is_fault), "some answers were wrong or missing");
    ensure!(
        orphans.is_empty(),
        "left running: {}",
        orphans.iter().map(|it| &it.command).join("\n")
    );
    Ok(())
}

fn print_answers(records: &[Record]) {
    println!("\n| Tool | Right | Refused | Wrong | Missing | Median, ms | Slowest, ms |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (tool, answers) in BTreeMap::from_iter(records.iter().copied().into_group_map()) {
        let counts = answers.iter().map(|(answer, _)| *answer).counts();
        let counts = [Answer::Right, Answer::Refused, Answer::Wrong, Answer::Missing]
            .map(|answer| counts.get(&answer).copied().unwrap_or_default());
        let times = answers.iter().map(|(_, time)| *time).sorted_by(f64::total_cmp).collect_vec();
        let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
        println!("| `{tool}` | {} | {median:.1} | {slowest:.0} |", counts.iter().format(" | "));
    }
}
