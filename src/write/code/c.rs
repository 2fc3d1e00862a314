//! A C program with a function for each decision. It is C99, and also compiles as C++.

use faultcut_logic::{FloatFormat, Type};

use super::{Case, Harness, Syntax, has_word, is_path};
use crate::report::Spelling;

/// The names in lower case that a function cannot have, less their `VARIANTS`.
const RESERVED: &str = include_str!("c_reserved.txt");

/// The endings that make one library function of another, as `logf` is made of `log`.
const VARIANTS: &str = "f l f16 f32 f32x f64 f64x f128 d32 d64 d128 64 _r f_r l_r _unlocked";

pub(super) struct C;

impl Syntax for C {
    fn is_reserved(&self, name: &str) -> bool {
        let mut words =
            RESERVED.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let is_variant = |ending: &str| ending.is_empty() || has_word(VARIANTS, ending);
        // POSIX keeps every name that ends in `_t` for its types.
        name.ends_with("_t") || words.any(|word| name.strip_prefix(word).is_some_and(is_variant))
    }

    fn comment(&self, text: &str) -> String {
        format!("/* {} */", text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?"))
    }

    fn prelude(&self, harness: &Harness, _functions: &[&str]) -> String {
        let standard =
            ["math", "stdbool", "stddef", "stdint", "stdio"].map(|name| format!("#include <{name}.h>\n"));
        let own = harness.imports.iter().map(|header| format!("#include \"{header}\"\n"));
        ["\n".to_owned()].into_iter().chain(standard).chain(own).collect()
    }

    fn test(&self, case: &Case) -> String {
        let Case { report, call, name, variables, .. } = case;
        let [cases, i, actual, failures] = ["cases", "i", "actual", "failures"].map(|it| case.local(it));
        let has_header = !case.harness.imports.is_empty();
        let types = call.arguments.iter().map(|at| type_name(&report.head.inputs[*at].ty));
        let declarations: Vec<String> =
            types.zip(variables).map(|(ty, variable)| format!("{ty} {variable}")).collect();
        let parameters = if declarations.is_empty() { "void".to_owned() } else { declarations.join(", ") };
        let prototype =
            if has_header { String::new() } else { format!("bool {}({parameters});\n\n", call.function) };
        let fields: String = declarations.iter().map(|it| format!("        {it};\n")).collect();
        let rows = case.rows(
            |position, value| literal(position, value, has_header),
            |id, cells, expected| format!("        {{{}, {cells}{expected}}},\n", string(id)),
        );
        let arguments: Vec<String> = variables.iter().map(|it| format!("{cases}[{i}].{it}")).collect();
        let call = format!("{}({})", call.function, arguments.join(", "));
        format!(
            "{prototype}static int {name}(void)
{{
    static const struct {{
        const char *id;
{fields}        bool expected;
    }} {cases}[] = {{
{rows}    }};
    int {failures} = 0;
    for (size_t {i} = 0; {i} < sizeof {cases} / sizeof {cases}[0]; {i}++) {{
        const bool {actual} = {call};
        if ({actual} != {cases}[{i}].expected) {{
            printf(\"FAILED %s: expected %s\\n\", {cases}[{i}].id, {cases}[{i}].expected ? \"true\" : \"false\");
            {failures}++;
        }}
    }}
    return {failures};
}}
"
        )
    }

    fn ending(&self, names: &[String]) -> String {
        let calls: String = names.iter().map(|name| format!("    failures += {name}();\n")).collect();
        format!(
            "\nint main(void)\n{{\n    int failures = 0;\n{calls}    printf(\"%d failed\\n\", failures);\n    return failures != 0;\n}}\n"
        )
    }
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::Bool => "bool".to_owned(),
        Type::Int(ty) => format!("{}int{}_t", if ty.kind.signed { "" } else { "u" }, ty.kind.bits),
        Type::Float(ty) => if ty.format == FloatFormat::F32 { "float" } else { "double" }.to_owned(),
        Type::Enum(..) => "int".to_owned(),
        Type::Text(_) => "const char *".to_owned(),
    }
}

/// With a header, an enum's member is written by name, and the header gives it its value.
fn literal(position: i128, value: Spelling, has_header: bool) -> String {
    match value {
        Spelling::Int(number) if number == i64::MIN.into() => "INT64_MIN".to_owned(),
        Spelling::Int(number) if number > i64::MAX.into() => format!("UINT64_C({number})"),
        Spelling::F32(number) if number.is_finite() => format!("{value}f"),
        Spelling::F32(number) => literal(position, Spelling::F64(number.into()), has_header),
        Spelling::F64(f64::INFINITY) => "INFINITY".to_owned(),
        Spelling::F64(f64::NEG_INFINITY) => "-INFINITY".to_owned(),
        Spelling::F64(number) if number.is_nan() => "NAN".to_owned(),
        Spelling::Name(name) if has_header && is_path(name, "::") => name.to_owned(),
        Spelling::Name(name) => {
            format!("{position} {}", C.comment(&name.escape_default().to_string()))
        }
        Spelling::Text(text) => string(text),
        _ => value.to_string(),
    }
}

fn string(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}
