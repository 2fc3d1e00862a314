//! Types as a `var` line declares them.

use std::fmt;

use crate::{FloatFormat, FloatType, IntKind, IntType, Type, quote_name};

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Int(ty) => write_integer(f, ty),
            Self::Float(ty) => write_float(f, ty),
            Self::Enum(names) => {
                write!(
                    f,
                    "enum {{ {} }}",
                    names.iter().map(|name| quote_name(name)).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Text(_) => f.write_str("string"),
        }
    }
}

fn write_integer(f: &mut fmt::Formatter<'_>, ty: &IntType) -> fmt::Result {
    match ty.kind {
        IntKind::INT => f.write_str("int")?,
        IntKind { signed, bits } => write!(f, "{}{bits}", if signed { 'i' } else { 'u' })?,
    }
    if ty.ranged { write!(f, " in {}..={}", ty.low, ty.high) } else { Ok(()) }
}

fn write_float(f: &mut fmt::Formatter<'_>, ty: &FloatType) -> fmt::Result {
    f.write_str(if ty.format == FloatFormat::F32 { "f32" } else { "f64" })?;
    if let Some((low, high)) = ty.range {
        write!(f, " in {}..={}", ty.format.shortest(low), ty.format.shortest(high))?;
    }
    if let Some(step) = ty.step {
        write!(f, " step {}", ty.format.shortest(step))?;
    }
    if ty.nan { f.write_str(" with nan") } else { Ok(()) }
}
