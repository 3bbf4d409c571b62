//! What is kept of a chat: a few names and codes for each request and call, and none of its text.

use std::sync::LazyLock;

use regex::Regex;
use smol_str::SmolStr;

use super::slot::{List, Placed, Scalar, Slot, object};

object!(Chat {
    "sessionId" => id: Option<SmolStr>,
    "requests" => requests: Vec<Request>,
});

object!(Request {
    "modeInfo" => mode: Placed<Mode>,
    "modelState" => progress: Placed<Progress>,
    "response" => parts: Vec<Part>,
    "result" => outcome: RequestResult,
});

object!(Mode {
    "isBuiltin" => builtin: Option<u8>,
    "kind" => kind: Option<SmolStr>,
    "modeInstructions" => instructions: Instructions,
});
object!(Instructions { "name" => name: Option<SmolStr>, });
object!(Progress { "value" => code: Option<u8>, });
object!(RequestResult { "metadata" => metadata: Metadata, });
object!(Metadata { "toolCallResults" => results: Results, });

object!(Invocation {
    "toolId" => tool: Option<SmolStr>,
    "source" => source: Source,
    "isConfirmed" => confirmation: Confirmation,
    "resultDetails" => details: Details,
    "toolSpecificData" => specifics: Specifics,
    "toolCallId" => id: TextHash,
    /// The call that started the subagent which made this one.
    "subAgentInvocationId" => parent: TextHash,
});

object!(Source {
    "type" => kind: TextHash,
    "label" => label: Option<SmolStr>,
    /// What the server calls itself.
    "serverLabel" => title: Option<SmolStr>,
});
object!(Specifics {
    "kind" => kind: TextHash,
    "agentName" => agent: Option<SmolStr>,
    "terminalCommandState" => command: Command,
});
object!(Command { "exitCode" => exit_code: Option<u8>, });

impl Request {
    pub fn custom_agent(&self) -> Option<&str> {
        let mode = &self.mode.value;
        mode.instructions.name.as_deref().filter(|_| mode.builtin != Some(1))
    }

    pub fn is_pending(&self) -> bool {
        self.progress.value.code == Some(0)
    }

    pub fn invocations(&self) -> impl Iterator<Item = &Placed<Invocation>> {
        self.parts
            .iter()
            .filter_map(|part| part.call.as_deref())
            .filter(|it| it.value.tool.is_some())
    }

    pub fn has_results(&self) -> bool {
        !self.outcome.metadata.results.0.is_empty()
    }

    /// The tools that the model asked for without having them, each with its line.
    pub fn refusals(&self) -> impl Iterator<Item = (&str, usize)> {
        let results = self.outcome.metadata.results.0.iter();
        results.filter_map(|result| Some((result.refused.as_deref()?, result.line)))
    }
}

impl Invocation {
    /// The server's key in the configuration.
    pub fn server(&self) -> Option<&str> {
        self.source.label.as_deref().filter(|_| self.source.kind == TextHash::of("mcp"))
    }

    pub fn starts_subagent(&self) -> bool {
        self.specifics.kind == TextHash::of("subagent")
    }

    /// Denied or skipped: either way the user kept it from running.
    pub fn is_denied(&self) -> bool {
        matches!(self.confirmation.0, Some(0 | 5))
    }
}

/// A part of a response. Most are prose, so a call's fields are boxed.
#[derive(Default)]
pub struct Part {
    kind: TextHash,
    has_value: bool,
    call: Option<Box<Placed<Invocation>>>,
}

impl Part {
    pub fn is_reply(&self) -> bool {
        (self.has_value && !self.kind.is_some()) || self.kind == TextHash::of("markdownContent")
    }

    pub fn is_reasoning(&self) -> bool {
        self.has_value && self.kind == TextHash::of("thinking")
    }
}

impl Slot for Part {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn field(&mut self, key: &str, line: usize) -> Option<&mut dyn Slot> {
        if key == "kind" {
            return Some(&mut self.kind);
        }
        self.has_value |= key == "value";
        if self.call.is_none() {
            Invocation::default().field(key, line)?;
        }
        self.call.get_or_insert_default().field(key, line)
    }
}

/// What a call returned: an object for MCP tools, a list for some built-in ones.
#[derive(Default)]
pub struct Details {
    pub is_present: bool,
    pub error: Option<u8>,
}

impl Slot for Details {
    fn clear(&mut self) {
        *self = Self::default();
    }

    fn field(&mut self, key: &str, _line: usize) -> Option<&mut dyn Slot> {
        self.is_present = true;
        if key == "isError" { Some(&mut self.error) } else { None }
    }

    fn list(&mut self) -> Option<&mut dyn List> {
        self.is_present = true;
        None
    }
}

/// A flag in older logs, `{type}` in newer ones.
#[derive(Default)]
pub struct Confirmation(Option<u8>);

impl Slot for Confirmation {
    fn clear(&mut self) {
        self.0 = None;
    }

    fn field(&mut self, key: &str, _line: usize) -> Option<&mut dyn Slot> {
        if key == "type" { Some(&mut self.0) } else { None }
    }

    fn put(&mut self, value: Scalar<'_>) {
        self.0.put(value);
    }
}

/// The hash of a string that is only ever compared; 0 if there is none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TextHash(u64);

impl TextHash {
    fn of(text: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
    }

    pub fn is_some(self) -> bool {
        self.0 != 0
    }
}

impl Slot for TextHash {
    fn clear(&mut self) {
        self.0 = 0;
    }

    fn put(&mut self, value: Scalar<'_>) {
        if let Scalar::Text(text) = value {
            *self = Self::of(text);
        }
    }
}

/// What the model was told about its calls. Only refusals stay.
#[derive(Default)]
pub struct Results(Vec<ToolResult>);

impl Slot for Results {
    fn clear(&mut self) {
        self.0.clear();
    }

    fn field(&mut self, _call: &str, line: usize) -> Option<&mut dyn Slot> {
        self.0.pop_if(|last| last.refused.is_none());
        Some(self.0.push_mut(ToolResult { refused: None, line }))
    }
}

struct ToolResult {
    refused: Option<SmolStr>,
    line: usize,
}

impl Slot for ToolResult {
    fn clear(&mut self) {
        self.refused = None;
    }

    // Results are trees of any depth, and text that was cut short holds halves of surrogate pairs.
    fn is_verbatim(&self) -> bool {
        true
    }

    fn put(&mut self, value: Scalar<'_>) {
        if let Scalar::Text(json) = value {
            self.refused = refused_tool(json).map(SmolStr::from);
        }
    }
}

/// A refusal opens the result. Further on, the same words are part of what a tool has read.
fn refused_tool(json: &str) -> Option<&str> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r#"(?:^|"(?:value|text|content)"\s*:\s*\[?\s*)"[^"]"#,
            r#"^(?:ERROR(?: while calling tool)?: )*(?:Tool ([^\s"]{1,200}) is currently disabled by the user|The tool \\"([^\s"]{1,200})\\" does not exist)"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
    });
    let [first_text, refusal] = &*PATTERNS;
    let text = json.get(first_text.find(json)?.end() - 1..)?;
    let found = refusal.captures(text)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}
