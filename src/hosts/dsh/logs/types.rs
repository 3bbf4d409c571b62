//! The types of rows, as of `@deepseek-ai/dsh-session` 0.1.1-rc.2.

/// Whether the harness loads a row of this type.
pub fn is_known(kind: &str) -> bool {
    let Some((family, member)) = kind.split_once('/') else {
        return matches!(kind, "text-chunks" | "reasoning-chunks" | "tool-call-chunks");
    };
    let members: &[&str] = match family {
        "agent-preset" => &["selected"],
        "agent" => &["inbox/spliced"],
        "approval" => &["asked", "decided", "policy"],
        "assistant" => &["chunk", "message"],
        "command" => &["done", "run"],
        "compaction" => &["end", "prune", "start", "summary"],
        "feedback" => &["record"],
        "goal" => &["change"],
        "hook" => &["invoked", "result"],
        "llm" => &["retry", "retry-started"],
        "permission" => &["preset"],
        "plan" => &["mode"],
        "request" => &["context", "header"],
        "sandbox" => &["mode"],
        "schedule" => &["change"],
        "session" => &["end-seed", "title", "title-llm-request"],
        "step" => &["end", "start"],
        "subagent" => &["descriptor"],
        "team" => &["member", "message/delivered", "message/queued", "task"],
        "todo" => &["write"],
        "tool-workflow" => &["agent-end", "agent-start", "run-end", "run-start"],
        "tool" => &["call", "code-dispatch", "code-dispatch-start", "result"],
        "turn" => &["end", "start"],
        "user" => &["message"],
        "web" => &["deepseek-search-llm-request"],
        _ => &[],
    };
    members.contains(&member)
}

/// Whether an event comes only once every earlier call has its result. Approvals, hooks and the
/// results of other calls come while a call is in flight.
pub fn follows_results(kind: &str) -> bool {
    matches!(
        kind,
        "turn/start"
            | "turn/end"
            | "step/start"
            | "step/end"
            | "user/message"
            | "assistant/message"
            | "session/end-seed"
    )
}
