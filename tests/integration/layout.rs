//! The source follows the table of folders in docs/architecture.md: each imports only from the rows below its own.

use std::fs;

use walkdir::WalkDir;

/// The modules of each row, from the top.
fn rows() -> Vec<Vec<&'static str>> {
    let (_, table) = include_str!("../../docs/architecture.md").split_once("| folders of `src/` |").unwrap();
    let rows = table.lines().skip(2).map_while(|line| line.split('|').nth(1));
    let module = |name: &'static str| name.split(['/', '.']).next().unwrap();
    rows.map(|cell| cell.split('`').skip(1).step_by(2).map(module).collect()).collect()
}

/// The first names of the paths that begin with `crate::`, also those within braces.
fn imports(source: &str) -> Vec<&str> {
    let name = |path| str::split(str::trim_start(path), |letter: char| !letter.is_alphanumeric()).next().unwrap();
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(name).collect()
}

#[test]
fn imports_lead_downward() {
    let rows = rows();
    let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
    let (stages, mut upward, mut checked) = (row_of("select").unwrap(), Vec::new(), 0);
    for path in WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path()) {
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        if is_test || path.extension().is_none_or(|it| it != "rs") || path.ends_with("lib.rs") {
            continue;
        }
        let own = path.iter().nth(1).unwrap().to_str().unwrap().trim_end_matches(".rs");
        let row = row_of(own).unwrap_or_else(|| panic!("the table lacks `{own}`"));
        let source = fs::read_to_string(&path).unwrap();
        for other in imports(source.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
            if row_of(other).is_some_and(|its| its < row || its == stages && row == stages && other != own) {
                upward.push(format!("{} imports {other}", path.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 500 && upward.is_empty(), "{upward:#?}");
}
