//! Kits in several files.

use std::fs;

use plane_mcp::kit::Kit;

/// The descriptions of the tools of a kit with these files, or its report.
fn load(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    match Kit::load(&folder.path().join("kit.yaml")) {
        Ok(kit) => kit.tools().map(|tool| &*tool.description).collect(),
        Err(report) => report.to_string(),
    }
}

const TOOL: &str = "tools: {t: {description: Included., output: x}}";

#[test]
fn a_file_is_read_once_and_laid_under_those_that_include_it() {
    let files = [
        (
            "kit.yaml",
            "{extends: none, include: [parts/a.yaml, parts/b.yaml]}",
        ),
        ("parts/a.yaml", "include: [../common.yaml]"),
        (
            "parts/b.yaml",
            "{include: [../common.yaml], tools: {t: {description: Changed.}}}",
        ),
        ("common.yaml", TOOL),
    ];
    assert_eq!(load(&files), "Changed.");
}

#[test]
fn mistakes_name_the_file_and_the_cause() {
    for (other, expected) in [
        (TOOL, "`t` is in "),
        ("include: [kit.yaml]", "this file includes itself"),
        ("include: [missing.yaml]", "missing.yaml"),
        (
            "extends: none",
            "only the kit's first file can have `extends`",
        ),
        (
            "tools: {u: {description: U., output: '{{ nothing }}'}}",
            "unknown variable `nothing`",
        ),
    ] {
        let report = load(&[
            ("kit.yaml", "include: [a.yaml, b.yaml]"),
            ("a.yaml", TOOL),
            ("b.yaml", other),
        ]);
        assert!(
            report.contains(expected) && report.contains("b.yaml:1:"),
            "{report}"
        );
    }
}
