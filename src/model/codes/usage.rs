codes! {
    subsystem: "usage";
}
