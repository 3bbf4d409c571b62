//! Reads logs made of rows written here.
