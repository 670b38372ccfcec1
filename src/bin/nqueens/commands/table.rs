//! Rows of results, each written as soon as it is known.

use std::io::Write;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use crate::output::Output;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Text,
    Csv,
    Jsonl,
    Json,
}

/// A field that CSV writes otherwise than JSON.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Cell<T> {
    Json(T),
    Csv(String),
}

/// Keeps a spreadsheet from taking the text for a formula.
pub fn as_csv_text(text: &str) -> String {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

pub struct Table {
    format: TableFormat,
    output: Output,
    is_empty: bool,
}

impl Table {
    pub fn new(format: TableFormat, output: Output) -> Table {
        Table { format, output, is_empty: true }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn cell<T>(&self, value: T, for_csv: impl FnOnce(T) -> String) -> Cell<T> {
        if self.format == TableFormat::Csv { Cell::Csv(for_csv(value)) } else { Cell::Json(value) }
    }

    /// For text that came from the user.
    pub fn text_cell(&self, text: &str) -> Cell<String> {
        self.cell(text.to_owned(), |text| as_csv_text(&text))
    }

    /// Writes the fields of `row`, or in the text format the line `text`.
    pub fn add(&mut self, row: &impl Serialize, text: &str) -> Result<()> {
        let bytes = match self.format {
            TableFormat::Text => format!("{text}\n").into_bytes(),
            TableFormat::Csv => {
                let mut writer = csv::WriterBuilder::new().has_headers(self.is_empty).from_writer(Vec::new());
                writer.serialize(row)?;
                writer.into_inner()?
            }
            TableFormat::Jsonl => format!("{}\n", serde_json::to_string(row)?).into_bytes(),
            TableFormat::Json => {
                format!("{}{}\n", if self.is_empty { '[' } else { ',' }, serde_json::to_string(row)?).into_bytes()
            }
        };
        self.is_empty = false;
        self.output.write_all(&bytes)?;
        Ok(self.output.flush()?)
    }

    pub fn close(self) -> Result<()> {
        let end = self.end();
        self.output.commit_text(end)
    }

    /// Ends a table that was cut short, so that what was printed can be parsed. A file is left as it was.
    pub fn abandon(self) -> Result<()> {
        let end = self.end();
        self.output.abandon(end)
    }

    fn end(&self) -> &'static str {
        match self.format {
            TableFormat::Json if self.is_empty => "[]\n",
            TableFormat::Json => "]\n",
            _ => "",
        }
    }
}
