//! A tool is a struct of arguments, whose doc comments the client reads.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::Session;
use super::answer::Answer;
use crate::model::{Failure, Finding, codes};

pub trait Call: DeserializeOwned + JsonSchema {
    const WRITES: bool = false;

    fn call(self, session: &mut Session) -> Result<Answer, Failure>;
}

pub fn misuse(cause: impl ToString) -> Failure {
    Finding::new(codes::serve::BAD_ARGUMENTS, cause.to_string()).into()
}
