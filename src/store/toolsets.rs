//! The toolsets file: named groups of tools.
