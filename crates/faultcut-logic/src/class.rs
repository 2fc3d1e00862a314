//! The fault classes, and sets of them.

/// A kind of single fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FaultClass {
    /// A clause negated.
    ClauseNegation,
    /// A clause replaced with `true` or `false`.
    StuckAt,
    /// A clause replaced with another atom, plain or negated.
    ClauseReference,
    /// A clause `c` replaced with `c && d`.
    ClauseConjunction,
    /// A clause `c` replaced with `c || d`.
    ClauseDisjunction,
    /// A comparison's operator replaced with another.
    RelationalOperator,
    /// A comparison's right side moved by one, or by one step.
    OffByOne,
    /// An operand that is a clause left out.
    MissingClause,
    /// Any other operand left out.
    MissingExpression,
    /// A compound expression negated.
    ExpressionNegation,
    /// A logical operator replaced with another.
    LogicalOperator,
    /// Operands grouped another way, or a pair of parentheses left out.
    AssociativeShift,
    /// A term of the DNF negated.
    TermNegation,
    /// A literal of the DNF negated.
    LiteralNegation,
    /// An operator of the DNF replaced with the other.
    TermOperator,
    /// A term of the DNF left out.
    TermOmission,
    /// A literal of the DNF left out.
    LiteralOmission,
    /// A literal added to a term of the DNF.
    LiteralInsertion,
    /// A literal of the DNF replaced with one that its term lacks.
    LiteralReference,
    /// An input inside a comparison replaced with another of its type.
    OperandReference,
    /// A mutant of the user's own.
    Custom,
}

/// A choice of fault classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FaultSet(u32);

impl FaultSet {
    /// No class.
    pub const NONE: Self = Self(0);
    /// The preset `general`: Okun's classes, on the decision as written.
    pub const GENERAL: Self = Self((1 << FaultClass::TermNegation as u32) - 1);
    /// The preset `dnf`: Kobayashi's classes, on the irredundant disjunctive normal form.
    pub const DNF: Self = Self((1 << FaultClass::OperandReference as u32) - 1 - Self::GENERAL.0);

    /// Whether `class` is chosen.
    pub fn contains(self, class: FaultClass) -> bool {
        self.0 >> class as u32 & 1 == 1
    }
}
