//! Where output goes, and what becomes of the user's text in it.

use std::fs;
use std::process::Stdio;

use calamine::{Data, Reader, Xlsx};

use crate::harness::command;
use crate::{Folder, Ran, faultcut};

#[test]
fn the_extension_picks_the_format() {
    let folder = Folder::new();
    for (name, start) in [
        ("t.CSV", "decision,id,a"),
        ("t.tsv", "decision\tid"),
        ("t.md", "## D1"),
        ("t.json", "{"),
        ("t", "D1: a"),
    ] {
        assert_eq!(folder.run(&["generate", "-e", "a", "-o", name]).says(0, &[]).stdout, "");
        assert!(folder.read(name).starts_with(start), "{name}");
    }
    folder.run(&["generate", "-e", "a", "-o", "t.xls"]).says(2, &["names no format"]);
}

#[test]
fn a_run_with_no_result_leaves_the_file_and_nothing_beside_it() {
    let folder = Folder::new();
    folder.write("t.csv", "before");
    folder.run(&["generate", "-e", "a &&", "-o", "t.csv"]).says(2, &[]);
    folder.run(&["generate", "-e", "assume a && !a; a", "-o", "t.csv"]).says(2, &[]);
    assert_eq!(
        (folder.read("t.csv").as_str(), fs::read_dir(folder.path("")).unwrap().count()),
        ("before", 1)
    );
}

#[test]
fn an_input_is_not_written_over() {
    let folder = Folder::new();
    folder.write("a.txt", "a && b").write("t.csv", "a,b\nT,T\n");
    folder.run(&["generate", "a.txt", "-o", "./a.txt"]).says(2, &["would replace the input"]);
    folder.run(&["score", "a.txt", "--tests", "t.csv", "-o", "t.csv"]).says(2, &["would replace the input"]);
    assert_eq!([folder.read("a.txt"), folder.read("t.csv")], ["a && b", "a,b\nT,T\n"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    folder.write("real/t.csv", "before");
    fs::set_permissions(folder.path("real/t.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/t.csv", folder.path("link.csv")).unwrap();
    folder.run(&["generate", "-e", "a", "-o", "link.csv"]).says(0, &[]);
    assert!(folder.path("link.csv").is_symlink() && folder.read("real/t.csv").starts_with("decision"));
    assert_eq!(folder.path("real/t.csv").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn what_is_no_file_is_written_to_and_not_replaced() {
    use std::os::unix::fs::FileTypeExt;
    let folder = Folder::new();
    let pipe = folder.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
    folder.run(&["generate", "-e", "a", "-o", "pipe"]).says(0, &[]);
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(reader.join().unwrap().starts_with("D1: a"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let spec = "a && b\n".repeat(2000);
    for format in ["table", "csv", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(
            command().args(["generate", "-e", &spec, "--format", format]).stdout(Stdio::from(writer)),
        );
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    }
}

#[test]
fn there_is_colour_only_where_it_is_wanted() {
    let has_colour = |variables: &[(&str, &str)]| {
        let ran = Ran::of(
            command()
                .args(["generate", "-e", "a\nb &&"])
                .env_remove("NO_COLOR")
                .envs(variables.iter().copied()),
        );
        [ran.stdout, ran.stderr].map(|text| text.contains('\x1b'))
    };
    assert_eq!(has_colour(&[]), [false; 2]);
    assert_eq!(has_colour(&[("CLICOLOR_FORCE", "1")]), [true; 2]);
    assert_eq!(has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]), [false; 2]);
}

#[test]
fn the_users_text_stays_text() {
    let spec = "`=1+1`: `<b>|x` && s == \"=SUM(A1)\"";
    faultcut(&["generate", "-e", spec, "--format", "csv"]).says(0, &["\n'=1+1,'=1+1-1,", ",'=SUM(A1),"]);
    faultcut(&["generate", "-e", spec, "--format", "markdown"]).says(0, &[r"| \<b\>\|x |"]);
    let folder = Folder::new();
    folder.run(&["generate", "-e", spec, "-o", "t.xlsx"]).says(0, &[]);
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path("t.xlsx")).unwrap();
    assert_eq!(book.worksheet_range("Tests").unwrap()[(1, 0)], Data::String("=1+1".into()));
    assert!(book.worksheet_formula("Tests").unwrap().is_empty());
}

#[test]
fn a_workbook_stores_numbers_only_where_it_keeps_them_exactly() {
    let folder = Folder::new();
    folder
        .run(&["generate", "-e", "var n: u64; n == 9007199254740993 || k == 7", "-o", "t.xlsx"])
        .says(0, &[]);
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path("t.xlsx")).unwrap();
    let tests = book.worksheet_range("Tests").unwrap();
    for cell in [Data::String("9007199254740993".into()), Data::Float(7.0), Data::Bool(true)] {
        assert!(tests.cells().any(|(.., it)| *it == cell), "{cell}");
    }
    assert_eq!(book.worksheet_range("About this workbook").unwrap()[(0, 1)], env!("CARGO_PKG_VERSION"));
}
