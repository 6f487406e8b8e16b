//! `explain`, which starts from a user's own failure.

use super::unwritable;
use crate::campaign::{Campaign, Limit, Source};
use crate::cli::arguments::Explain;
use crate::cli::progress::Bar;
use crate::cli::{Error, Verdict, input, print, print_json, provider};
use crate::engine::{EngineError, interrupt};
use crate::explain::{Evidence, Recording, Stories, diagnose, sufferings};
use crate::measure::quirks::prepare;
use crate::report::{self, Explanation, Folder, Trial};
use crate::results::{Ending, Plan, Results, describe};

pub fn explain(arguments: Explain) -> Result<Verdict, Error> {
    let (text, file) = (input::read_text(&arguments.file)?, input::file_name(&arguments.file));
    let explanation = match Evidence::read(&text).map_err(|problem| Error::Input(format!("{file}: {problem}")))? {
        Evidence::Text if text.trim().is_empty() => return Err(Error::Input(format!("{file}: it is empty"))),
        Evidence::Text => Explanation::of_text(&diagnose(&text)),
        Evidence::Log(recording) => try_out(&recording, false, &arguments)?,
        Evidence::Export(recording) => try_out(&recording, true, &arguments)?,
    };
    if arguments.json { print_json(&explanation) } else { print(explanation.text()) }?;
    Ok(Verdict::found_if(explanation.names_a_bug()))
}

fn try_out(recording: &Recording, is_export: bool, arguments: &Explain) -> Result<Explanation, Error> {
    let refuse = |cause: &str| Error::Input(format!("{}: {cause}", input::file_name(&arguments.file)));
    let audit = provider::audit(&arguments.provider, None)?.ok_or_else(|| {
        refuse("its resources need their provider's schema: give --schema the output of `tofu providers schema -json`")
    })?;
    let stories = Stories::of(recording, &audit.resources);
    if stories.told.is_empty() {
        let reasons = stories.left_out.iter().map(|(what, count)| format!("\n  {count} {}", report::printable(what)));
        return Err(refuse(&format!("it has no resource that can be run{}", reasons.collect::<String>())));
    }
    let folder = Folder::create(&arguments.out).map_err(|error| Error::Input(unwritable(&arguments.out, error)))?;

    interrupt::watch();
    let setup = prepare(arguments.lineup.clone().checked().map_err(Error::Input)?)?;
    let source = Source {
        stored: stories.told.iter().map(|story| story.case.clone()).collect(),
        from_state: (0..)
            .zip(&stories.told)
            .filter(|(_, story)| story.starts_from_state)
            .map(|(number, _)| number)
            .collect(),
        ..Source::default()
    };
    let (limit, jobs) = (Limit::Cases(0), arguments.jobs.count());
    let campaign = Campaign {
        source: &source,
        limit,
        shard: None,
        jobs,
        setup: &setup,
        confirm_on: None,
        court: None,
        guide: None,
    };
    let results = Results::from(describe(&campaign, &Plan::default(), campaign.run(&Bar::new())?));
    folder.write(&report::files(&results)).map_err(|error| EngineError(unwritable(folder.path(), error)))?;
    match (&results.course.ending, results.doubt()) {
        (Ending::Interrupted, _) => return Err(EngineError::interrupted().into()),
        (Ending::EngineFailed(cause), _) => return Err(EngineError(cause.clone()).into()),
        (_, Some(doubt)) => return Err(EngineError(doubt.to_lowercase()).into()),
        (Ending::Complete, None) => {}
    }
    let sufferings = &sufferings(&stories.told, &mut setup.start()?)?;
    let trial = Trial { is_export, stories: &stories, sufferings, results: &results, folder: folder.path() };
    Ok(Explanation::of_trial(&trial, &diagnose(&recording.errors)))
}
