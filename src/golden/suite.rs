//! Finding cases, running them side by side, and comparing each output with its `.out` file.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, stream};

use super::GoldenError;
use super::case::{Case, KitSource, is_yaml, read_text};
use super::diff::diff;
use super::folder::files;
use super::play::{Played, play};
use super::record::{Recorder, Recording};
use super::transcript::without_reads;
use crate::demo::Variant;
use crate::kit::Kit;

/// More than there are cores, because some cases spend their time waiting. Each needs a thread of its
/// own, or on a slow machine its requests would time out behind the other cases' work.
pub const CASES_AT_ONCE: usize = 8;

/// The cases of a folder.
pub struct Suite {
    /// Each case's name and file.
    cases: Vec<(String, PathBuf)>,
    /// The kit of the cases that name none.
    kit: KitSource,
    /// Whether the run ends at the first case that fails.
    pub fail_fast: bool,
}

/// What to do with each case's output.
pub enum Mode {
    /// Compare it with the `.out` file.
    Compare,
    /// Run the case on these variants of Plane, unless it names its own, and compare all but its reads.
    Agree(Vec<Variant>),
    /// Write it there.
    Update,
    /// Record the case's replies first, then write it there.
    Record(Box<Recorder>),
}

/// How a case went.
pub enum Verdict {
    /// Its output is as in its `.out` file.
    Passed,
    /// Its `.out` file was changed, as this diff shows.
    Updated(String),
    /// A diff, or why it could not be run.
    Failed(String),
}

impl Suite {
    /// The cases at or under `place` whose name contains `filter`. Finding none is an error.
    pub fn find(place: &Path, filter: &str, kit_file: Option<&Path>) -> Result<Self, GoldenError> {
        let absolute = |path: &Path| path::absolute(path).map_err(GoldenError::file(path));
        let root = absolute(place)?;
        let (root, paths) = match root.parent() {
            Some(folder) if root.is_file() => (folder, vec![root.clone()]),
            _ => {
                let found = files(&root).map_err(GoldenError::file(place))?;
                (
                    root.as_path(),
                    found.into_iter().map(|(path, _)| path).collect(),
                )
            }
        };
        let cases: Vec<_> = paths
            .into_iter()
            .filter(|path| is_case(path))
            .map(|path| {
                (
                    path.strip_prefix(root).unwrap_or(&path).with_extension(""),
                    path,
                )
            })
            .map(|(name, path)| (name.to_string_lossy().replace('\\', "/"), path))
            .filter(|(name, _)| name.contains(filter))
            .collect();
        if cases.is_empty() {
            let filter = if filter.is_empty() {
                String::new()
            } else {
                format!(" named like `{filter}`")
            };
            return Err(GoldenError::NoCases {
                folder: place.to_owned(),
                filter,
            });
        }
        let file = kit_file.map(absolute).transpose()?;
        let kit = file.as_deref().map_or_else(Kit::builtin, Kit::load)?;
        let kit = KitSource::Usual(Arc::new(kit), file);
        Ok(Self {
            cases,
            kit,
            fail_fast: false,
        })
    }

    /// Each case's name and verdict, in the order of their names.
    pub async fn run(self, mode: Mode) -> Vec<(String, Verdict)> {
        // Recordings share one rate budget, and may see each other's writes.
        let at_once = if matches!(mode, Mode::Record(_)) {
            1
        } else {
            CASES_AT_ONCE
        };
        let fail_fast = self.fail_fast;
        let (cases, shared) = (self.cases.clone(), Arc::new((self, mode)));
        let runs = stream::iter(cases).map(|(name, path)| {
            let shared = shared.clone();
            let task = tokio::spawn(async move { shared.0.run_case(&path, &shared.1).await });
            async move {
                let verdict = task
                    .await
                    .unwrap_or_else(|panic| Err(GoldenError::case(panic)));
                (
                    name,
                    verdict.unwrap_or_else(|error| Verdict::Failed(error.to_string())),
                )
            }
        });
        let (mut runs, mut verdicts) = (runs.buffer_unordered(at_once), Vec::new());
        while let Some((name, verdict)) = runs.next().await {
            let is_last = fail_fast && matches!(verdict, Verdict::Failed(_));
            verdicts.push((name, verdict));
            if is_last {
                break;
            }
        }
        verdicts.sort_by(|(a, _), (b, _)| a.cmp(b));
        verdicts
    }

    async fn run_case(&self, path: &Path, mode: &Mode) -> Result<Verdict, GoldenError> {
        let played = self.play(path, mode).await?;
        let file = path.with_extension("out");
        let stored = file.exists().then(|| read_text(&file)).transpose()?;
        let [expected, actual] =
            [stored.as_deref().unwrap_or_default(), &played.output].map(|text| {
                let named = played.demo.with_names(text);
                match mode {
                    Mode::Agree(_) => without_reads(&named),
                    _ => named,
                }
            });
        // Editors add and strip line ends at the end of a file.
        if expected.trim_end() == actual.trim_end() {
            return Ok(Verdict::Passed);
        }
        if let Some(surprise) = played.surprise.filter(|it| !expected.contains(&it.sign)) {
            return Ok(Verdict::Failed(format!(
                "{}\nIf the case is about that error, add `broken: true` to it.",
                surprise.cause
            )));
        }
        Ok(match mode {
            Mode::Update | Mode::Record(_) => {
                fs::write(&file, &actual).map_err(GoldenError::file(&file))?;
                Verdict::Updated(diff(&expected, &actual))
            }
            _ if stored.is_some() => Verdict::Failed(diff(&expected, &actual)),
            _ => Verdict::Failed(format!(
                "It has no .out file. --update writes this one:\n{actual}"
            )),
        })
    }

    async fn play(&self, path: &Path, mode: &Mode) -> Result<Played, GoldenError> {
        let mut case = Case::read(path, &self.kit)?;
        if let Mode::Agree(variants) = mode {
            case.demo.variants.get_or_insert_with(|| variants.clone());
        }
        let file = path.with_extension("recording.json");
        if let Mode::Record(recorder) = mode {
            let recording = recorder.record(&case).await?;
            let text = serde_json::to_string_pretty(&recording).map_err(GoldenError::case)?;
            fs::write(&file, text + "\n").map_err(GoldenError::file(&file))?;
        }
        if file.exists() {
            let recording = serde_json::from_str::<Recording>(&read_text(&file)?);
            recording
                .map_err(|error| GoldenError::file(&file)(error.into()))?
                .apply(&mut case)?;
        }
        play(case).await
    }
}

/// Kits may stand among the cases, as `kit.yaml` or `NAME.kit.yaml`.
fn is_case(path: &Path) -> bool {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    is_yaml(path) && stem != "kit" && !stem.ends_with(".kit")
}
