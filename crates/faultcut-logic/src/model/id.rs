//! Typed indexes, so that one arena's position cannot be used in another.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            /// The id of the item at `index`. The limits on a decision keep every index within 32 bits.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The item's position.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A position in [`Decision::inputs`](crate::Decision::inputs), and in each test.
    InputId;
    /// An operation of a [`Graph`](crate::Graph).
    OperationId;
    /// A term of an [`Atoms`](crate::Atoms) table.
    TermId;
    /// An atom of an [`Atoms`](crate::Atoms) table.
    AtomId;
    /// A node of a [`Formula`](crate::Formula) or of a [`Tree`](crate::Tree).
    NodeId;
    /// A mutant of a [`Catalogue`](crate::Catalogue). The ids have no gaps.
    MutantId;
}
