//! Seeded mutation fuzzing of our parsers. `HANABI_FUZZ_CASES` sets the cases for each parser, and
//! `HANABI_FUZZ_SEED` picks other ones. Nothing may panic, and what is accepted must be usable.

mod mutate;
mod parsers;
