//! Rows of results, each written as soon as it is known.

use std::{io::Write, time::Duration};

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use crate::output::Output;

#[derive(ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Text,
    Csv,
    Jsonl,
    Json,
}

pub struct Table {
    format: TableFormat,
    output: Output,
    pub is_empty: bool,
}

impl Table {
    pub fn new(format: TableFormat, output: Output) -> Table {
        Table { format, output, is_empty: true }
    }

    /// Writes the fields of `row`, or in the text format the line `text`.
    pub fn add(&mut self, row: &Value, text: &str) -> Result<()> {
        let lines = match self.format {
            TableFormat::Text => format!("{text}\n"),
            TableFormat::Csv => as_csv(row, self.is_empty)?,
            TableFormat::Jsonl => format!("{row}\n"),
            TableFormat::Json => format!("{}{row}\n", if self.is_empty { '[' } else { ',' }),
        };
        self.is_empty = false;
        Ok(self.output.write_all(lines.as_bytes())?)
    }

    /// To the microsecond.
    pub fn seconds(&self, time: Duration) -> Value {
        let seconds = time.as_micros() as f64 / 1e6;
        if self.format == TableFormat::Csv { format!("{seconds:.6}").into() } else { seconds.into() }
    }

    pub fn close(self) -> Result<()> {
        let end = self.end();
        self.output.commit_text(end)
    }

    /// Ends a table that was cut short, so that what was printed can be parsed. A file is left as it was.
    pub fn abandon(mut self) -> Result<()> {
        Ok(self.output.write_all(self.end().as_bytes())?)
    }

    fn end(&self) -> &'static str {
        match self.format {
            TableFormat::Json if self.is_empty => "[]\n",
            TableFormat::Json => "]\n",
            _ => "",
        }
    }
}

/// The line of a JSON object.
pub fn as_csv(row: &Value, with_header: bool) -> Result<String> {
    let (fields, mut writer) = (row.as_object().expect("a row is an object"), csv::Writer::from_writer(Vec::new()));
    if with_header {
        writer.write_record(fields.keys())?;
    }
    writer.write_record(fields.values().map(as_cell))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

pub fn as_cell(value: &Value) -> String {
    let is_formula = |text: &str| text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    match value {
        Value::Null => String::new(),
        // A spreadsheet then takes it as text.
        Value::String(text) if is_formula(text) => format!("'{text}"),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(as_cell)).join(" "),
        other => other.to_string(),
    }
}
