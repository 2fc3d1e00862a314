//! Reads each name or string that is compared with an enum input as one of that enum's names.

use super::Expansion;
use crate::Type;
use crate::spec::ast::{Ast, Constant, ExprId, ExprKind, Infix};
use crate::spec::error::{Result, excerpt};

impl Expansion {
    pub fn resolve_members(&mut self, ast: &Ast) -> Result<()> {
        for at in 0..self.nodes.len() {
            if let ExprKind::Infix(Infix::Compare(_), left, right) = self.nodes[at].kind {
                self.resolve_member([left, right], ast)?;
                self.resolve_member([right, left], ast)?;
            }
        }
        Ok(())
    }

    fn resolve_member(&mut self, sides: [ExprId; 2], ast: &Ast) -> Result<()> {
        // An off-by-one is written `mode == ON + 1`, and there too the name may need its enum.
        let [input, other] = sides.map(|at| match self.nodes[at].kind {
            ExprKind::Infix(Infix::Arithmetic(_), left, _) => left,
            _ => at,
        });
        let ExprKind::Input(position) = self.nodes[input].kind else { return Ok(()) };
        let Some(Type::Enum(members, _)) = self.declared(position) else { return Ok(()) };
        let names = self.inputs.keys();
        let symbol = match self.nodes[other].kind {
            ExprKind::Member(symbol, None) | ExprKind::Constant(Constant::Text(symbol), ..) => symbol,
            _ if [input, other] != sides => return Ok(()),
            ExprKind::Member(symbol, _) => symbol,
            ExprKind::Input(at) if self.declared(at).is_none() && resembles(&ast[names[at]], members) => {
                names[at]
            }
            _ => return Ok(()),
        };
        let value = members.iter().position(|member| *member == ast[symbol]).ok_or_else(|| {
            let [name, input, all] = [&ast[symbol], &ast[names[position]], &members.join(", ")].map(excerpt);
            let error = self.nodes[other].span.error(format!("`{name}` is not a name of the enum `{input}`"));
            error.help(format!("its names are {all}; another input needs a `var` line"))
        })?;
        self.nodes[other].kind = ExprKind::Member(symbol, Some(value));
        Ok(())
    }
}

/// Whether `name` is more likely a slip for one of `members` than an input.
fn resembles(name: &str, members: &[String]) -> bool {
    let capital = |name: &str| name.starts_with(char::is_uppercase);
    members.iter().any(|member| capital(member) == capital(name) || member.eq_ignore_ascii_case(name))
}
