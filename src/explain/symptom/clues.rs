//! The circumstances of a failure, in the words that the CLI prints for them.

use crate::audit::pin::BRIDGE_MODULE;
use crate::case::{CallKind, Outcome, PulumiStep};
use crate::explain::words::{Words, words};

/// The bridge puts each of these around the errors of one kind of call.
const SETTINGS: &str = "could not validate provider configuration";
const UPDATE: &str = "updating urn pulumi";

/// `existed` is whether the resource did before the step.
pub fn clues(taken: &PulumiStep, existed: bool) -> Vec<String> {
    let error = taken.error.as_deref().unwrap_or_default();
    let (said, called) = (Words::of(error), |kind| taken.calls.get(kind).is_some());
    let moment = match taken.outcome {
        _ if said.has(SETTINGS) => Some(SETTINGS),
        _ if called(CallKind::Create) && existed => Some("creating replacement"),
        _ if called(CallKind::Create) => Some("creating failed"),
        _ if called(CallKind::Update) || said.has(UPDATE) => Some("updating failed"),
        Outcome::Rejected => Some("previewing update"),
        _ => None,
    };
    // Such as `tftypes.Number`, for the value that the framework complains of.
    let quoted_type = words(error).skip_while(|word| word != "tftypes").nth(1).map(|ty| format!("of tftypes {ty}"));
    let quoted_type = quoted_type.filter(|clue| said.has(clue));
    let mut own = taken.view.stack.iter().filter_map(|frame| frame.function.strip_prefix(BRIDGE_MODULE));
    let call = own.rfind(|function| function.contains("/tfbridge.")).and_then(|function| function.rsplit('/').next());
    moment.into_iter().chain(call).map(String::from).chain(quoted_type).collect()
}
