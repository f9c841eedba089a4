//! The library and the user's files each have names of their own, so that a new name in the library breaks no file.
//! Text sees the names of its own side first, and then those of the other.

use std::collections::HashMap;
use std::rc::Rc;

/// Where a name is defined or used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Library,
    User,
}

impl Side {
    /// The sides in the order in which text on this one searches them.
    pub fn search_order(self) -> [Self; 2] {
        match self {
            Self::Library => [Self::Library, Self::User],
            Self::User => [Self::User, Self::Library],
        }
    }
}

pub(crate) struct Namespace<T>([HashMap<Rc<str>, T>; 2]);

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self([HashMap::new(), HashMap::new()])
    }
}

impl<T> Namespace<T> {
    pub fn of(&self, side: Side) -> &HashMap<Rc<str>, T> {
        &self.0[side as usize]
    }

    pub fn of_mut(&mut self, side: Side) -> &mut HashMap<Rc<str>, T> {
        &mut self.0[side as usize]
    }

    /// What `name` means to text on `side`.
    pub fn find(&self, name: &str, side: Side) -> Option<&T> {
        side.search_order().into_iter().find_map(|side| self.of(side).get(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(HashMap::keys).map(|name| &**name)
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(HashMap::values)
    }
}
