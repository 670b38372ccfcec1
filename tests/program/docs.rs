//! The examples in the docs and in `--help` run as written.

use std::fs;

use crate::shell::{Shell, run};

/// `[...]` stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once("[...]") {
        None => pattern == text,
        Some((start, rest)) => text
            .strip_prefix(start)
            .is_some_and(|text| (0..=text.len()).filter_map(|at| text.get(at..)).any(|text| matches(rest, text))),
    }
}

/// In a `console` block, `$ ` starts a command and `> ` continues it. The rest is what it prints, on either stream.
/// It must exit with 0, unless its first line ends in a comment such as `# exits 3`.
#[test]
fn console_blocks_print_what_they_show() {
    let pages = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path()).chain(["README.md".into()]);
    let mut commands = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (text, shell) = (fs::read_to_string(&page).unwrap(), Shell::new());
        let blocks = text.split("```console").skip(1).map(|block| block.split_once("```").unwrap().0);
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (first, rest) = example.split_once('\n').unwrap_or((example, ""));
            let (more, shown): (Vec<_>, Vec<_>) = rest.lines().partition(|line| line.starts_with("> "));
            let command = more.iter().fold(first.to_owned(), |command, line| format!("{command}\n{}", &line[2..]));
            let absent = |tool: &&str| command.contains(tool) && run(&format!("command -v {tool}")).status != 0;
            if let Some(tool) = ["jq", "python3", "hyperfine"].into_iter().find(absent) {
                assert!(std::env::var_os("CI").is_none(), "CI must have {tool}");
                eprintln!("skipped, for want of {tool}: {first}");
                continue;
            }
            let status = first.rsplit_once("# exits ").map_or(0, |(_, status)| status.parse().unwrap());
            let printed = shell.run(&format!("set -e\nexec 2>&1\n{command}")).exits(status).out;
            assert!(matches(&shown.join("\n"), printed.trim_end()), "{}: {command}\n{printed}", page.display());
            commands += 1;
        }
    }
    assert!(commands > 20);
}

#[test]
fn every_help_has_examples_that_work() {
    let man = run("nqueens man").exits(0).out;
    let completions = run("nqueens completions fish").exits(0).out;
    let help = examples_work("nqueens --help");
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    // A description that wraps goes on after more spaces.
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"count") && commands.contains(&"man"), "{commands:?}");
    for command in commands {
        examples_work(&format!("nqueens {command} --help"));
        assert!(man.contains(&format!(".SH \"NQUEENS {}\"", command.to_uppercase())), "{command}");
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

/// Returns the help.
fn examples_work(line: &str) -> String {
    let help = run(line).exits(0).out;
    let shell = Shell::new();
    let examples = help.split_once("Examples:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    assert!(examples.clone().next().is_some(), "{line}");
    examples.for_each(|example| drop(shell.run(example).exits(0)));
    help
}
