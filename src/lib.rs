//! Hanabi with agents that reason in epistemic modal logic.
