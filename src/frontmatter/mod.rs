//! Finds, reads and splices the `tools:` entry of an agent file. No I/O.
