//! An and-inverter graph with XOR gates: a circuit of two-input gates with inverted edges.
//!
//! Structural hashing makes equal gates once and constants fold away, so conditions that are plainly the same
//! are the same literal, and a condition that is plainly impossible is [`Lit::FALSE`].

use std::ops::Not;

use rustc_hash::FxHashMap;

/// A gate's output, plain or inverted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    /// Never true.
    pub const FALSE: Self = Self(0);
    /// Always true.
    pub const TRUE: Self = Self(1);

    /// The plain output of the gate at `gate`.
    #[inline]
    pub fn of_gate(gate: usize) -> Self {
        Self((gate as u32) << 1)
    }

    /// The constant `value`.
    pub fn constant(value: bool) -> Self {
        Self(value.into())
    }

    /// The gate's position in its circuit.
    #[inline]
    pub fn gate(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether the output is inverted.
    #[inline]
    pub fn is_inverted(self) -> bool {
        self.0 & 1 == 1
    }

    /// This literal, inverted if `invert` is true.
    #[inline]
    pub fn inverted_if(self, invert: bool) -> Self {
        Self(self.0 ^ u32::from(invert))
    }

    /// A dense number: twice the gate, and one more if inverted.
    #[inline]
    pub fn code(self) -> usize {
        self.0 as usize
    }

    /// The literal with this [`code`](Self::code).
    #[inline]
    pub fn from_code(code: usize) -> Self {
        Self(code as u32)
    }

    /// This literal in another circuit, given the literal there for each gate of its own.
    pub fn copied(self, copies: &[Self]) -> Self {
        copies[self.gate()].inverted_if(self.is_inverted())
    }

    /// What to XOR a word of the gate's values with to get this literal's.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::from(self.0 & 1).wrapping_neg()
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// One gate. Its operands are earlier gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    /// The constant at position 0.
    False,
    /// A free input.
    Input,
    /// Both operands.
    And(Lit, Lit),
    /// Exactly one operand. Neither is inverted.
    Xor(Lit, Lit),
}

/// Gates in an order in which one loop evaluates them.
#[derive(Clone, Debug)]
pub struct Circuit {
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Lit>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self { gates: vec![Gate::False], known: FxHashMap::default() }
    }
}

impl Circuit {
    /// A circuit of so many inputs, and no other gate.
    pub fn with_inputs(count: usize) -> Self {
        let mut circuit = Self::default();
        circuit.gates.resize(count + 1, Gate::Input);
        circuit
    }

    /// Every gate, operands first.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// A new free input.
    pub fn input(&mut self) -> Lit {
        self.gates.push(Gate::Input);
        Lit::of_gate(self.gates.len() - 1)
    }

    /// `a && b`.
    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == Lit::FALSE || a == !b {
            Lit::FALSE
        } else if a == Lit::TRUE || a == b {
            b
        } else {
            self.intern(Gate::And(a, b))
        }
    }

    /// `a || b`.
    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    /// `a ^ b`.
    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let invert = a.is_inverted() != b.is_inverted();
        let (a, b) = (Lit::of_gate(a.gate().min(b.gate())), Lit::of_gate(a.gate().max(b.gate())));
        let plain = if a == b {
            Lit::FALSE
        } else if a == Lit::FALSE {
            b
        } else {
            self.intern(Gate::Xor(a, b))
        };
        plain.inverted_if(invert)
    }

    /// `a ^ b`, in one gate over `a`'s operands where `b` depends on those alone.
    pub fn difference(&mut self, a: Lit, b: Lit) -> Lit {
        let (Gate::And(x, y) | Gate::Xor(x, y)) = self.gates[a.gate()] else {
            return self.xor(a, b);
        };
        let (x, y) = (Lit::of_gate(x.gate()), Lit::of_gate(y.gate()));
        let Some(table) = self.truth_table(a, x, y).zip(self.truth_table(b, x, y)).map(|(a, b)| a ^ b) else {
            return self.xor(a, b);
        };
        let invert = table.count_ones() > 2 || table.count_ones() == 2 && table & 1 == 1;
        let plain = match if invert { table ^ 0b1111 } else { table } {
            0b0000 => Lit::FALSE,
            0b1010 => x,
            0b1100 => y,
            0b0110 => self.xor(x, y),
            row => self.and(x.inverted_if(row & 0b1010 == 0), y.inverted_if(row & 0b1100 == 0)),
        };
        plain.inverted_if(invert)
    }

    /// The four values of `lit` over the gates `x` and `y`, if it is one of them or one gate over them.
    fn truth_table(&self, lit: Lit, x: Lit, y: Lit) -> Option<u64> {
        let leaves = [(x.gate(), 0b1010), (y.gate(), 0b1100)];
        let leaf = |lit: Lit| Some(leaves.iter().find(|leaf| leaf.0 == lit.gate())?.1 ^ lit.mask());
        let table = leaf(lit).or_else(|| match self.gates[lit.gate()] {
            Gate::And(a, b) => Some(leaf(a)? & leaf(b)? ^ lit.mask()),
            Gate::Xor(a, b) => Some(leaf(a)? ^ leaf(b)? ^ lit.mask()),
            Gate::False | Gate::Input => None,
        });
        table.map(|table| table & 0b1111)
    }

    /// `then` where `condition` holds, else `otherwise`.
    pub fn select(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        let (yes, no) = (self.and(condition, then), self.and(!condition, otherwise));
        self.or(yes, no)
    }

    /// Whether every one of `lits` holds.
    pub fn all(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        lits.into_iter().fold(Lit::TRUE, |all, lit| self.and(all, lit))
    }

    /// Whether any one of `lits` holds.
    pub fn any(&mut self, lits: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(lits.into_iter().map(Lit::not))
    }

    fn intern(&mut self, gate: Gate) -> Lit {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            Lit::of_gate(self.gates.len() - 1)
        })
    }
}
