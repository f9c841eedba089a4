//! A small TableGen-like language.
