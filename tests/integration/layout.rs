//! The source follows the table of folders in docs/architecture.md: each imports only from the rows below its own,
//! nothing within a row forms a cycle, and no stage imports another.

use std::collections::BTreeSet;
use std::fs;

use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use walkdir::WalkDir;

/// The folders whose members are judged one by one.
const GROUPS: [&str; 3] = ["compiler", "forms", "stages"];

/// The modules of each row, from the top.
fn rows() -> Vec<Vec<&'static str>> {
    let (_, table) = include_str!("../../docs/architecture.md").split_once("| folders of `src/` |").unwrap();
    let rows = table.lines().skip(2).map_while(|line| line.split('|').nth(1));
    let module = |name: &'static str| name.split(['/', '.']).next().unwrap();
    rows.map(|cell| cell.split('`').skip(1).step_by(2).map(module).collect()).collect()
}

/// A module at the top, with its member if it is one of the groups.
type Part = (String, String);

fn first_name(path: &str) -> &str {
    path.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
}

/// What follows a `::`, or each item of a list in braces.
fn branches(rest: &str) -> Vec<&str> {
    rest.strip_prefix('{').map_or(vec![rest], |list| list.split('}').next().unwrap().split(',').collect())
}

/// The parts that a path from the crate's root leads into. The root itself offers only what `compiler` defines.
fn parts_of(path: &str) -> Vec<Part> {
    let (module, path) = (first_name(path), path.trim_start());
    match path.strip_prefix(module).and_then(|rest| rest.strip_prefix("::")) {
        _ if module.starts_with(char::is_uppercase) => vec![("compiler".into(), "mod".into())],
        Some(rest) if GROUPS.contains(&module) => {
            branches(rest).into_iter().map(|member| (module.into(), first_name(member).into())).collect()
        }
        _ => vec![(module.into(), String::new())],
    }
}

/// Each part, with a part that it imports.
fn imports() -> BTreeSet<(Part, Part)> {
    let mut imports = BTreeSet::new();
    for path in WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path()) {
        let is_test = path.iter().any(|part| part == "tests" || part == "tests.rs");
        if is_test
            || path.extension().is_none_or(|it| it != "rs")
            || path.ends_with("lib.rs")
            || path.starts_with("src/bin")
        {
            continue;
        }
        let names: Vec<_> = path.iter().skip(1).map(|name| name.to_str().unwrap().trim_end_matches(".rs")).collect();
        let own = parts_of(&names.join("::")).remove(0);
        let source = fs::read_to_string(&path).unwrap();
        let lines = source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let mut code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        if names.len() == 2 && GROUPS.contains(&names[0]) {
            code = code.replace("use super::", &format!("use crate::{}::", names[0]));
            code = code.replace("use self::", &format!("use crate::{}::", names[0]));
        }
        let used = code.split("crate::").skip(1).flat_map(branches).flat_map(parts_of);
        imports.extend(used.filter(|other| *other != own && !other.0.is_empty()).map(|other| (own.clone(), other)));
    }
    assert!(imports.len() > 100);
    imports
}

#[test]
fn imports_lead_downward() {
    let rows = rows();
    let row_of = |(module, _): &Part| {
        rows.iter()
            .position(|row| row.contains(&module.as_str()))
            .unwrap_or_else(|| panic!("the table lacks `{module}`"))
    };
    let is_other_stage = |own: &Part, other: &Part| own.0 == "stages" && other.0 == "stages" && other.1 != "rewrite";
    let mut upward = imports();
    upward.retain(|(own, other)| row_of(other) < row_of(own) || is_other_stage(own, other));
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_imports_form_a_cycle() {
    let imports = imports();
    let parts: Vec<_> = BTreeSet::from_iter(imports.iter().flat_map(|(own, other)| [own, other])).into_iter().collect();
    let number = |part| parts.binary_search(&part).unwrap() as u32;
    let graph = DiGraph::<(), ()>::from_edges(imports.iter().map(|(own, other)| (number(own), number(other))));
    for cycle in tarjan_scc(&graph) {
        assert_eq!(cycle.len(), 1, "{:?}", cycle.iter().map(|node| parts[node.index()]).collect::<Vec<_>>());
    }
}
