//! `nqueens completions` and `nqueens man`, both generated from the argument definitions.

use anyhow::Result;
use clap::{Args, Command};
use clap_mangen::Man;

use crate::{output::print, status::Status};

/// Print a completion script for a shell
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens completions bash > nqueens.bash
  nqueens completions zsh > _nqueens")]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut program: Command) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "nqueens", &mut script);
        print(String::from_utf8(script)?)?;
        Ok(Status::Done)
    }
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "Examples:
  nqueens man > nqueens.1")]
pub struct ManArgs {}

impl ManArgs {
    /// One page, with a section for each command.
    pub fn run(self, program: Command) -> Result<Status> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        let man = Man::new(program.clone());
        let mut head = Vec::new();
        man.render_title(&mut head)?;
        man.render_name_section(&mut head)?;
        man.render_synopsis_section(&mut head)?;
        man.render_options_section(&mut head)?;
        let mut page = String::from_utf8(head)? + &examples(&program);
        for command in program.get_subcommands() {
            let man = Man::new(command.clone());
            let mut body = Vec::new();
            man.render_synopsis_section(&mut body)?;
            man.render_description_section(&mut body)?;
            man.render_options_section(&mut body)?;
            page += &format!(".SH \"NQUEENS {}\"\n", command.get_name().to_uppercase());
            page += &(String::from_utf8(body)?.replace(".SH ", ".SS ") + &examples(command));
        }
        print(page)?;
        Ok(Status::Done)
    }
}

/// Kept line for line, where the generator would fill them into a paragraph.
fn examples(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    format!(".PP\n.nf\n{}\n.fi\n", text.replace('\\', "\\e").replace('-', "\\-"))
}
