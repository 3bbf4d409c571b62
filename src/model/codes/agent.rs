codes! {
    subsystem: "agent";
}
