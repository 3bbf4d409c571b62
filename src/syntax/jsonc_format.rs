//! The canonical layout of a JSONC file.
