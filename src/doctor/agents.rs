//! The `agents` stage: each file can be read, and edited safely.

use super::{Outcome, Target};
use crate::fleet::FileState;
use crate::model::{Finding, codes};

pub fn check(targets: &[Target<'_>]) -> Outcome {
    Outcome::over(targets.len(), targets.iter().filter_map(obstacle).collect())
}

fn obstacle(Target { agent, after, .. }: &Target<'_>) -> Option<Finding> {
    match &agent.file {
        FileState::Missing => None,
        FileState::Faulty(finding) => Some(finding.clone().named(&agent.id)),
        FileState::Read(file) => {
            let changes = after.as_ref().is_some_and(|tools| !file.header.is_settled_on(tools));
            let message = || format!("the file of `{}` is read-only", agent.id);
            (changes && file.read_only).then(|| agent.finding(codes::intent::READ_ONLY, message()))
        }
    }
}
