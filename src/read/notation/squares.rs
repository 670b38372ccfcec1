//! The queens by their chess names: `b4 d3 a2 c1`.

use crate::{
    base::Setting,
    board::{Board, ChessName},
    read::{
        fault::{Fault, quoted},
        settings::Context,
        syntax::value::Value,
    },
};

pub fn parse(items: &[Value]) -> Result<Vec<ChessName>, Fault> {
    let tokens = items.iter().map(|item| item.token().unwrap_or("[...]")).filter(|token| !token.is_empty());
    tokens
        .map(|token| ChessName::parse(token).ok_or_else(|| format!("{} is no square name", quoted(token)).into()))
        .collect()
}

/// Unless a size is known, there is a name for each row.
pub fn board(names: &[ChessName], context: Context) -> Result<Board, Fault> {
    let filled = Some(names.len()).filter(|&n| names.iter().all(|name| name.on(n).is_some()));
    let size = context.size_of_squares(filled);
    let n = Board::new(size.unwrap_or(names.len())).map_err(|error| error.to_string())?.size();
    let off = |name: &ChessName| match (size, format!("{name} is off the {n} x {n} board")) {
        (None, cause) => Fault::open(cause + "; if that is not its size, put N on a line above", Setting::Size),
        (Some(_), cause) => (cause + "; that size was given, or stands alone on a line above").into(),
    };
    let queens = names.iter().map(|name| name.on(n).ok_or_else(|| off(name))).collect::<Result<_, _>>()?;
    Ok(Board::from_squares(n, queens, Vec::new()))
}
