//! Plans, and the transaction that applies them.
