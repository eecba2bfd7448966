//! `countersign doctor`: what a new chat would find, and what to do about each problem.

use std::path::Path;
use std::process::ExitCode;

use clap::Args;
use countersign::{BoxError, safe_prose};
use countersign_app::{Home, Options, Problem, Readiness, ServerState, Source, Toolset};
use indicatif::DecimalBytes;
use serde::Serialize;

use crate::args::OptionArgs;
use crate::{first_run, output, problem, terminal};

#[derive(Args)]
#[command(after_help = "Exit status: 0 if nothing keeps a chat from working, and otherwise 1")]
pub(crate) struct DoctorOptions {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(Serialize)]
struct Check {
    part: &'static str,
    state: State,
    message: String,
}

#[derive(Serialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum State {
    Ok,
    /// A chat would work, but not as the person may expect.
    Warning,
    Problem,
}

#[derive(Default)]
struct Checks(Vec<Check>);

pub(crate) async fn run(
    DoctorOptions { json, options }: DoctorOptions,
) -> Result<ExitCode, BoxError> {
    let mut checks = Checks::default();
    if checks.all(options).await.is_none() {
        let advice = "not checked; fix the last problem, and run this again";
        checks.add("rest", State::Warning, advice.to_owned());
    }
    let printed = match json {
        true => output::json(&checks.0),
        false => checks.0.iter().try_for_each(|check| output::safe(&check.line())),
    };
    output::unless_closed(printed)?;
    let has_problem = checks.0.iter().any(|check| check.state == State::Problem);
    Ok(if has_problem { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Checks {
    /// The store holds `config.toml`, and that names the rest, so either can end the checks.
    async fn all(&mut self, options: OptionArgs) -> Option<()> {
        let home = self.or_problem("store", Home::open_default())?;
        self.store(&home).await;
        let options = options.over_defaults(&home).map_err(|error| problem::of(&*error));
        let options = self.or_problem("options", options)?;
        self.model(&home, &options).await;
        self.tools(&home, options).await
    }

    async fn store(&mut self, home: &Home) -> Option<()> {
        let store = home.store();
        let threads = self.or_problem("store", store.threads().await.map_err(Problem::from))?;
        let waiting =
            self.or_problem("store", store.waiting(output::now()).await.map_err(Problem::from))?;
        let open: usize = waiting.iter().flat_map(|it| &it.questions).map(Vec::len).sum();
        let advice = if open == 0 { "" } else { " (see `countersign pending`)" };
        let place = home.path().display();
        let message =
            format!("{place}; threads: {}; open questions: {open}{advice}", threads.len());
        self.add("store", State::Ok, message);
        for thread in waiting {
            if let Err(error) = thread.questions {
                self.add(
                    "store",
                    State::Warning,
                    Problem::in_thread(&thread.thread, &error).message,
                );
            }
        }
        Some(())
    }

    async fn model(&mut self, home: &Home, options: &Options) -> Option<()> {
        let label = self.or_problem("model", Source::open(options))?.label().to_owned();
        let (state, detail) = match self.or_problem("model", Readiness::of(options).await)? {
            Readiness::InProcess { file, engine, .. } => {
                self.in_process(home, options, &label, file.as_deref()).await;
                self.add("cpu", State::Ok, engine);
                return Some(());
            }
            Readiness::Served { takes_tools: Some(false), .. } => {
                (State::Warning, "; it takes no tools, so choose another with --model")
            }
            Readiness::Agent => (State::Ok, "; not contacted, so try `countersign check URL`"),
            _ => (State::Ok, ""),
        };
        self.add("model", state, label + detail);
        Some(())
    }

    async fn in_process(
        &mut self,
        home: &Home,
        options: &Options,
        label: &str,
        file: Option<&Path>,
    ) {
        match file {
            Some(file) => {
                let size = DecimalBytes(file.metadata().map_or(0, |it| it.len()));
                self.add("model", State::Ok, format!("{label}; {} ({size})", file.display()));
            }
            None => {
                let hint = first_run::ollama_hint(options).await.unwrap_or_default();
                let message =
                    format!("{label}; the first chat will download or quantise it. {hint}");
                self.add("model", State::Warning, message.trim_end().to_owned());
            }
        }
        let folder = home.kv_cache_folder();
        let files = walkdir::WalkDir::new(&folder).into_iter().flatten();
        let sizes =
            files.filter_map(|file| Some(file.metadata().ok().filter(|it| it.is_file())?.len()));
        let (folder, size) = (folder.display(), DecimalBytes(sizes.sum()));
        self.add("cache", State::Ok, format!("{folder} ({size}); it is safe to delete"));
    }

    async fn tools(&mut self, home: &Home, mut options: Options) -> Option<()> {
        // The model has had its own check, and its faults must not hide those of the tools.
        options.source = Default::default();
        let mut left_out = Vec::new();
        let toolset = loop {
            let problem = match Toolset::open(home, options.clone()).await {
                Ok(toolset) => break toolset,
                Err(problem) => problem,
            };
            let (part, path) = match &*problem.code {
                "invalid-policy" => ("policy", &mut options.policy),
                "invalid-mcp-file" => ("mcp", &mut options.mcp),
                _ => ("tools", &mut options.dir),
            };
            if left_out.contains(&part) {
                return None;
            }
            self.add(part, State::Problem, problem.message);
            left_out.push(part);
            *path = None;
        };
        if let Some(folder) = toolset.folder() {
            self.add("tools", State::Ok, format!("the file tools can reach {}", folder.display()));
        }
        let reports = terminal::start_servers(&toolset).await;
        let (statuses, tools) = (toolset.servers().statuses(), toolset.tools());
        toolset.servers().shutdown().await;

        let policy = toolset.policy();
        let message = match toolset.policy_path() {
            Some(path) => format!("{}; rules: {}", path.display(), policy.rules().len()),
            None => "none, so each tool asks by its own default".to_owned(),
        };
        if !left_out.contains(&"policy") {
            self.add("policy", State::Ok, message);
        }
        // With some tools left out, the rules for them would seem to be mistakes.
        if left_out.is_empty() {
            policy
                .warnings(&tools)
                .into_iter()
                .for_each(|it| self.add("policy", State::Warning, it));
        }

        let mut problems = Vec::new();
        for status in statuses {
            match status.state {
                ServerState::Ready { tools } => {
                    self.add("mcp", State::Ok, format!("{}; tools: {tools}", status.name));
                }
                ServerState::Stopped { problem }
                | ServerState::Failed { problem }
                | ServerState::NeedsSignIn { problem } => {
                    self.add("mcp", State::Problem, format!("{} {problem}", status.name));
                    problems.push(problem);
                }
                state => {
                    self.add("mcp", State::Problem, format!("{} is {}", status.name, state.name()))
                }
            }
        }
        // What is left is about a tool, or an entry that made no server.
        let is_new = |report: &String| !problems.iter().any(|problem| report.contains(problem));
        reports.into_iter().filter(is_new).for_each(|it| self.add("mcp", State::Warning, it));
        Some(())
    }

    fn or_problem<T>(&mut self, part: &'static str, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.add(part, State::Problem, problem.message)).ok()
    }

    fn add(&mut self, part: &'static str, state: State, message: String) {
        self.0.push(Check { part, state, message });
    }
}

impl Check {
    fn line(&self) -> String {
        let state = match self.state {
            State::Ok => console::style("ok     ").green(),
            State::Warning => console::style("warning").yellow(),
            State::Problem => console::style("problem").red().bold(),
        };
        // A server's words must not pass for a line of ours.
        let message = safe_prose(&self.message).replace('\n', &format!("\n{:18}", ""));
        format!("{state}  {:7}  {message}", self.part)
    }
}
