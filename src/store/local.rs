//! What this machine remembers about a store, outside its tracked files.
