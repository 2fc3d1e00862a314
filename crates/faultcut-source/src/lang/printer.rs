//! How a language writes what a mutant changes.

use faultcut_logic::Connective;
use faultcut_logic::edit::{Form, Precedence};

use super::Language;

/// The printer table of a language. Precedence comes from its grammar table.
pub struct Printer {
    /// False and true.
    pub constants: [&'static str; 2],
    /// The negation, with its space, and the and and the or that stop early, with theirs.
    pub connectives: [&'static str; 3],
    /// What stands before two operands and after them, and between them if they are to differ or to agree,
    /// so that their truth values are compared. It binds as `==` does.
    pub equation: ([&'static str; 2], [&'static str; 2]),
    /// Whether the left operand of `equation` is evaluated before the right.
    pub is_sequenced: bool,
    /// What gives an operand the value that an and/or would have, if the operand does not have it already.
    pub truth_value: Option<&'static str>,
    /// How to move a bound by one in a type that is wide enough.
    pub widening: Option<Widening>,
    /// What follows the digits of a literal that is to be an `f32`.
    pub single_suffix: &'static str,
    /// The division of two integers that are not negative.
    pub whole_division: &'static str,
    /// Whether a line may end inside an expression with no brackets around it.
    pub spans_lines: bool,
}

#[derive(Clone, Copy)]
pub struct Widening {
    /// The width of the signed type.
    pub bits: u8,
    /// What follows each side of the comparison, and what follows the `1`.
    pub cast: &'static str,
    pub suffix: &'static str,
    /// What stands before an operand to convert it, if `cast` does not.
    pub prefix: &'static str,
}

impl Language {
    /// How tightly an operator binds. The odd numbers between are free for what must bind just tighter.
    pub fn precedence(&self, sign: &str) -> Precedence {
        2 * (self.grammar.tightness(sign.trim()).min(100) as Precedence + 1)
    }

    /// The least precedence of a side of a comparison. A cast that ends in a type has no more.
    pub fn side(&self) -> Precedence {
        self.precedence("<") + 1
    }

    pub fn negation(&self) -> Form {
        Form::unary(self.printer.connectives[0], "", self.precedence(self.printer.connectives[0]))
    }

    pub fn connective(&self, op: Connective) -> Form {
        let ([_, and, or], ([before, after], [differ, agree])) =
            (self.printer.connectives, self.printer.equation);
        let infix = |sign| Form::infix(sign, self.precedence(sign), [self.precedence(sign); 2]);
        let Form { before: not, precedence: negated, .. } = self.negation();
        match op {
            Connective::And => infix(and),
            Connective::Or => infix(or),
            Connective::Implies => {
                Form { before: not, operands: [negated, self.precedence(or)], ..infix(or) }
            }
            Connective::Xor | Connective::Iff => {
                let between = if op == Connective::Xor { differ } else { agree };
                let equation = Form::infix(between, self.precedence("=="), [negated; 2]);
                Form { before: before.into(), after: after.into(), ..equation }
            }
        }
    }
}
