//! What has been announced around each node of a formula. After `[! f]`, knowledge ranges over the worlds where `f` held.

use super::{Formula, Node, NodeId};

/// Follows a formula's nodes in order. `T` stands for the worlds that the announcements leave.
pub struct Announced<T> {
    is_announcement: Vec<bool>,
    everywhere: T,
    scopes: Vec<T>,
}

impl<T> Announced<T> {
    pub fn new(formula: &Formula<'_>, everywhere: T) -> Announced<T> {
        let mut is_announcement = vec![false; formula.nodes().len()];
        for node in formula.nodes() {
            if let Node::After(announcement, _) = *node {
                is_announcement[announcement] = true;
            }
        }
        Announced { is_announcement, everywhere, scopes: Vec::new() }
    }

    /// The worlds that are left at the next node. An announcement's body is the nodes between it and its `After`.
    pub fn enter(&mut self, node: &Node<'_>) -> &T {
        if let Node::After(..) = node {
            self.scopes.pop();
        }
        self.scopes.last().unwrap_or(&self.everywhere)
    }

    /// If the node just done is announced, `narrow` gives what it leaves of the worlds so far.
    pub fn leave(&mut self, id: NodeId, narrow: impl FnOnce(&T) -> T) {
        if self.is_announcement[id] {
            self.scopes.push(narrow(self.scopes.last().unwrap_or(&self.everywhere)));
        }
    }
}
