//! Decisions out of source files.
