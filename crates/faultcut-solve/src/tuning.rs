use std::sync::LazyLock;
pub static VARS: LazyLock<Vec<(String, i64)>> = LazyLock::new(|| std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("FC_")?.to_owned(), v.parse().ok()?))).collect());
pub fn tune(name: &str, default: i64) -> i64 { VARS.iter().find(|v| v.0 == name).map_or(default, |v| v.1) }
macro_rules! trace { ($($t:tt)*) => { if crate::tune("TRACE", 0) > 0 { eprintln!($($t)*) } } }
pub(crate) use trace;
