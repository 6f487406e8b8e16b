//! The apply of an `up` asks for the very Check and Diff that its preview did, unless an input was unknown. Neither
//! call changes anything, so the preview's answers are used again. A sample is asked twice all the same.

use std::hash::Hasher;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::engine::note;
use crate::pulumi::Reply;

/// One repeated call in this many is really made.
const SAMPLED_ONE_IN: u64 = 16;

/// Whether any bridge of this run has answered a repeated call differently.
static HAS_DIFFERED: AtomicBool = AtomicBool::new(false);

/// The answers to one kind of call in a step, by the JSON of their requests. Failures end the step, so none is kept.
pub(super) struct Answers<T>(Vec<(Vec<u8>, T)>);

impl<T: Clone + PartialEq> Answers<T> {
    pub(super) fn known(&self, request: &[u8]) -> Option<T> {
        let mut hasher = fnv::FnvHasher::default();
        let known = self.earlier(request).filter(|_| !HAS_DIFFERED.load(Ordering::Relaxed))?;
        hasher.write(request);
        (fastrand::Rng::with_seed(hasher.finish()).u64(..SAMPLED_ONE_IN) != 0).then(|| known.clone())
    }

    pub(super) fn learn(&mut self, request: Vec<u8>, reply: &Reply<T>) {
        let differs = self.earlier(&request).is_some_and(|earlier| reply.as_ref().ok() != Some(earlier));
        if differs && !HAS_DIFFERED.swap(true, Ordering::Relaxed) {
            note("note: the bridge answered a repeated call differently, so no call is skipped from here on");
        }
        self.0.extend(reply.as_ref().ok().map(|answer| (request, answer.clone())));
    }

    fn earlier(&self, request: &[u8]) -> Option<&T> {
        self.0.iter().find(|(earlier, _)| earlier == request).map(|(_, answer)| answer)
    }
}

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_repeats_are_skipped_until_a_sampled_one_differs() {
        let (requests, mut answers) =
            (Vec::from_iter((0..320).map(|n| format!("{{{n}}}").into_bytes())), Answers::default());
        assert_eq!(answers.known(&requests[0]), None);
        requests.iter().for_each(|request| answers.learn(request.clone(), &Ok(request.len())));
        let sampled = Vec::from_iter(requests.iter().filter(|request| answers.known(request).is_none()));
        assert!((5..60).contains(&sampled.len()), "{}", sampled.len());

        answers.learn(sampled[0].clone(), &Ok(0));
        assert!(requests.iter().all(|request| answers.known(request).is_none()));
        HAS_DIFFERED.store(false, Ordering::Relaxed);
    }
}
