codes! {
    subsystem: "store";
}
