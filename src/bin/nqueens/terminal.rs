//! Standard error: messages and progress.

use std::{
    fmt::Display,
    io::{IsTerminal, Write, stderr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use nqueens::{Options, Progress};

use crate::outbox;

const BAR_STEPS: u64 = 1000;
const LONG: Duration = Duration::from_secs(600);
/// Before that, the time left may rest on one odd task.
const SETTLED: Duration = Duration::from_secs(2);

/// It waits for a blocked standard error, so it is not for use while there is work to save.
pub fn say(message: impl Display) {
    let message = message.to_string();
    outbox::post_message(move || write_line(&message));
    outbox::deliver();
}

/// A closed standard error is no reason to stop.
fn write_line(line: &str) {
    let _ = stderr().write_all(format!("{line}\n").as_bytes());
}

/// A time, in the unit that suits it.
pub fn human(seconds: f64) -> String {
    let units = [("years", 365.25 * 86_400.0), ("days", 86_400.0), ("h", 3600.0), ("min", 60.0), ("s", 1.0)];
    let (unit, size) = units.into_iter().find(|&(_, size)| seconds >= size).unwrap_or(("ms", 1e-3));
    let value = seconds / size;
    format!("{value:.*} {unit}", usize::from(value < 10.0) + usize::from(value < 100.0))
}

/// Rounds down, so that unfinished work never reads as 100%.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", (1000.0 * share).floor() / 10.0)
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Reporting")]
pub struct Reporting {
    /// Report progress in plain lines, also where standard error is no terminal
    #[arg(long, global = true, overrides_with = "quiet")]
    progress: bool,
    /// Report no progress
    #[arg(long, short, global = true, overrides_with = "progress")]
    quiet: bool,
}

/// Shows the progress of one operation until it is dropped.
pub struct Reporter(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    label: String,
    lines: bool,
    wants_bar: bool,
    bar: Option<ProgressBar>,
    due: Duration,
    done: f64,
    has_advanced: bool,
    advice_if_long: Option<&'static str>,
}

impl Reporting {
    pub fn is_quiet(self) -> bool {
        self.quiet
    }

    /// A bar would tear through results that go to the same terminal.
    pub fn beside_results(self, on_terminal: bool) -> Reporting {
        Reporting { quiet: self.quiet || on_terminal, ..self }
    }

    pub fn attach(self, options: Options, label: String) -> (Options, Reporter) {
        let wants_bar = !self.progress && !self.quiet && stderr().is_terminal();
        // Quick work shows no bar at all.
        let due = if wants_bar { Duration::from_millis(300) } else { Duration::ZERO };
        let state = Arc::new(Mutex::new(State { label, lines: self.progress, wants_bar, due, ..State::default() }));
        let start = Instant::now();
        let for_progress = Arc::clone(&state);
        let for_notes = Arc::clone(&state);
        let options = options
            .on_progress(move |progress| lock(&for_progress).show(progress, start.elapsed()))
            .on_note(move |note| lock(&for_notes).note(note));
        (options, Reporter(state))
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn note(&self, note: &str) {
        let bar = self.bar.clone();
        let line = format!("note: {note}");
        outbox::post_message(move || match bar {
            Some(bar) => bar.suspend(|| write_line(&line)),
            None => write_line(&line),
        });
        outbox::settle();
    }

    fn show(&mut self, progress: &Progress, now: Duration) {
        let has_just_ended = progress.done >= 1.0 && self.done < 1.0;
        self.done = progress.done;
        self.has_advanced = progress.has_advanced;
        let long = progress.left.filter(|&left| left > LONG && now > SETTLED);
        if let Some((left, advice)) = long.and_then(|left| Some((left, self.advice_if_long.take()?))) {
            self.note(&format!("{} will take about {}; {advice}", self.label, human(left.as_secs_f64())));
        }
        if now < self.due && !(self.lines && has_just_ended) || outbox::is_blocked() {
            return;
        }
        let left = progress.left.filter(|left| !left.is_zero());
        let left = left.map_or(String::new(), |left| format!(", {} left", human(left.as_secs_f64())));
        let tasks = progress.tasks.map_or(String::new(), |(done, all)| format!(", {done} of {all} tasks"));
        let text = format!("{} done in {}{tasks}{left}", percent(progress.done), human(progress.elapsed.as_secs_f64()));
        if self.lines {
            // Often at first, and then so that weeks of work make a short log.
            self.due = now + (now / 10).clamp(Duration::from_secs(1), Duration::from_secs(600));
            let line = format!("{}: {text}", self.label);
            outbox::post(move || write_line(&line));
        } else if self.wants_bar {
            self.due = now + Duration::from_millis(100);
            let bar = self.bar.get_or_insert_with(|| new_bar(self.label.clone())).clone();
            let position = (progress.done * BAR_STEPS as f64) as u64;
            outbox::post(move || {
                bar.set_position(position);
                bar.set_message(text);
            });
        }
    }
}

/// It draws nothing until it is changed.
fn new_bar(label: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:16}] {wide_msg}").expect("the template is valid");
    ProgressBar::new(BAR_STEPS).with_style(style.progress_chars("=> ")).with_prefix(label)
}

impl Reporter {
    /// Clears the bar, and returns the share that was done.
    pub fn end(&self) -> f64 {
        let mut state = lock(&self.0);
        if let Some(bar) = state.bar.take() {
            outbox::post(move || bar.finish_and_clear());
        }
        outbox::settle();
        state.done
    }

    /// Gives `advice` once, as soon as the work proves to be long.
    pub fn advise_if_long(&self, advice: &'static str) {
        lock(&self.0).advice_if_long = Some(advice);
    }

    /// Whether any task has ended.
    pub fn has_advanced(&self) -> bool {
        lock(&self.0).has_advanced
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        self.end();
    }
}
