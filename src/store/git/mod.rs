//! The store's git repository. The only module that names git2.
