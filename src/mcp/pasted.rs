//! Tool ids in pasted text.
