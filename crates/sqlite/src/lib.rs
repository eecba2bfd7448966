//! A Countersign journal on SQLite.
