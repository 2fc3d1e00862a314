//! Disjoint sets of indexes, merged in near constant time.

pub(super) struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    /// Each of `0..len` in a set of its own.
    pub fn new(len: usize) -> Self {
        Self { parents: (0..len).collect() }
    }

    /// The least member of the set of `member`.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Merges two sets, and gives the least member of the result.
    pub fn merge(&mut self, one: usize, other: usize) -> usize {
        let (one, other) = (self.find(one), self.find(other));
        self.parents[one.max(other)] = one.min(other);
        one.min(other)
    }
}
