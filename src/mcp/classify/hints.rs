//! Weighs a tool's annotations against its text. They can raise a tier, and never lower one.

use super::words::Act;
use super::{Assessment, Doubt, Judgement};
use crate::model::{Hints, Tier};

/// Text and annotations that agree on whether the tool changes anything need no review.
pub fn weigh(assessment: Assessment, hints: Hints) -> Judgement {
    let Assessment { act, tier, basis, doubt } = assessment;
    let against =
        |tier, hint| Judgement::doubtful(tier, format!("{basis}, but it is marked {hint}"));
    let confirmed = |tier, hint| Judgement {
        tier,
        basis: format!("{basis}, and it is marked {hint}"),
        review: doubt == Doubt::Lasting,
    };
    match (tier, hints.read_only, hints.destructive) {
        (Tier::Read, Some(true), Some(true)) => against(Tier::WriteSafe, "destructive"),
        (Tier::Read, Some(true), _) => confirmed(Tier::Read, "read-only"),
        (Tier::Read, _, Some(true)) => against(Tier::Write, "destructive"),
        (Tier::Read, Some(false), _) => against(Tier::WriteSafe, "as not read-only"),
        // Authors call a tool read-only that scrolls, or that can save its answer to a file.
        (Tier::WriteSafe, Some(true), None | Some(false)) if act == Act::Adjust => {
            Judgement { tier, basis, review: doubt == Doubt::Lasting }
        }
        // The basis already mentions the read-only claim.
        (Tier::Write, Some(true), _) if doubt == Doubt::Lasting => Judgement::doubtful(tier, basis),
        (_, Some(true), _) => against(tier, "read-only"),
        (Tier::WriteSafe, _, Some(true)) => confirmed(Tier::Write, "destructive"),
        (Tier::Write, _, Some(true)) if act == Act::Add => confirmed(Tier::Write, "destructive"),
        (Tier::Write, _, Some(true)) => confirmed(Tier::Delete, "destructive"),
        (Tier::Delete, _, Some(false)) => against(Tier::Delete, "as not destructive"),
        (Tier::Delete, _, Some(true)) | (Tier::WriteSafe | Tier::Write, Some(false), _) => {
            Judgement { tier, basis, review: doubt == Doubt::Lasting }
        }
        _ => Judgement { tier, basis, review: doubt != Doubt::None },
    }
}

/// Judges by annotations alone, for a tool whose text gives no signal.
pub fn alone(hints: Hints) -> Judgement {
    let (tier, basis) = match (hints.read_only, hints.destructive) {
        (_, Some(true)) => (Tier::Delete, "it is marked destructive, and nothing else tells"),
        (Some(true), _) => (Tier::WriteSafe, "it is marked read-only, and nothing confirms that"),
        (Some(false), _) => (Tier::Write, "it is marked as not read-only, and nothing else tells"),
        (None, _) => (Tier::Write, "nothing tells what it does"),
    };
    // No review if both hints are set and admit a change: a false claim only raises the tier.
    let is_stated = hints.read_only == Some(false) && hints.destructive.is_some();
    Judgement { tier, basis: basis.to_owned(), review: !is_stated }
}
