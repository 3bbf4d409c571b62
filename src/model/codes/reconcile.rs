codes! {
    subsystem: "reconcile";
}
