codes! {
    subsystem: "change";
}
