codes! {
    subsystem: "intent";
}
